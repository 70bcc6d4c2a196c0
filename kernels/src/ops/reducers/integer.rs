//! Sums and products of integers: wrapped at 64 bits, and whether that lost anything.

use core::marker::PhantomData;

use super::{Batch, Reducer};
use crate::ops::exponent::two_to;
use crate::{Scalar, Value};

#[derive(Clone, Copy, Debug)]
pub struct Total {
    /// That of signed elements has the bits of an `i64`.
    pub wrapped: u64,
    pub is_exact: bool,
    /// Of a sum's terms.
    pub mean: f64,
}

/// A signed integer of 192 bits, the lowest word first. It holds any sum of products of elements.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Wide([u64; 3]);

impl Wide {
    #[inline]
    fn new(low: u128, high: u64) -> Self {
        Self([low as u64, (low >> 64) as u64, high])
    }

    #[inline]
    fn signed(value: i128) -> Self {
        Self::new(value as u128, (value >> 127) as u64)
    }

    #[inline]
    fn low(self) -> u128 {
        u128::from(self.0[1]) << 64 | u128::from(self.0[0])
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        let (low, carries) = self.low().overflowing_add(other.low());
        Self::new(low, self.0[2].wrapping_add(other.0[2]).wrapping_add(carries.into()))
    }

    #[inline]
    fn to_f64(self) -> f64 {
        let is_negative = (self.0[2] as i64) < 0;
        let negated = Self(self.0.map(|word| !word)).plus(Self::signed(1));
        let word = |i: usize| if is_negative { negated.0[i] } else { self.0[i] } as f64;
        let magnitude = (word(2) * two_to(64) + word(1)) * two_to(64) + word(0);
        if is_negative { -magnitude } else { magnitude }
    }
}

/// What an exact sum adds up: an integer, or a pair that stands for its product.
pub trait Term: Copy + Send + Sync + 'static {
    type Integer: Scalar;

    fn sum<const N: usize>(batch: Batch<Self, N>) -> Wide;
}

#[inline]
fn widened<T: Scalar>(value: T) -> i128 {
    if T::IS_SIGNED_INTEGER { value.cast::<i64>().into() } else { value.cast::<u64>().into() }
}

impl<T: Scalar> Term for T {
    type Integer = T;

    #[inline]
    fn sum<const N: usize>(batch: Batch<T, N>) -> Wide {
        // In the narrowest type that holds the total of a batch.
        Wide::signed(if size_of::<T>() < size_of::<i32>() {
            batch.sum(T::cast::<i32>).into()
        } else if size_of::<T>() < size_of::<i64>() {
            batch.sum(T::cast::<i64>).into()
        } else {
            batch.tree(0, widened, i128::wrapping_add)
        })
    }
}

impl<T: Scalar> Term for [T; 2] {
    type Integer = T;

    #[inline]
    fn sum<const N: usize>(batch: Batch<Self, N>) -> Wide {
        let product = |[a, b]: Self| widened(a).wrapping_mul(widened(b));
        if size_of::<T>() < size_of::<i64>() {
            return Wide::signed(batch.tree(0, product, i128::wrapping_add));
        }
        let wide = |pair| match T::IS_SIGNED_INTEGER {
            true => Wide::signed(product(pair)),
            false => Wide::new(product(pair) as u128, 0),
        };
        batch.tree(Wide::default(), wide, Wide::plus)
    }
}

/// The sum and the mean.
#[derive(Clone, Copy, Debug)]
pub struct ExactSum<T>(PhantomData<T>);

impl<T> ExactSum<T> {
    pub const NEW: Self = Self(PhantomData);
}

impl<T: Term> Reducer for ExactSum<T> {
    type Item = T;
    type State = Wide;
    type Output = Total;
    const MIN_BLOCKS: u32 = if size_of::<T::Integer>() < 4 { 3 } else { super::MIN_BLOCKS };

    #[inline]
    fn identity(&self) -> Wide {
        Wide::default()
    }

    #[inline]
    fn fold<const N: usize>(&self, sum: Wide, batch: Batch<T, N>, _: impl Fn(u32) -> u64) -> Wide {
        sum.plus(T::sum(batch))
    }

    #[inline]
    fn merge(&self, earlier: Wide, later: Wide) -> Wide {
        earlier.plus(later)
    }

    #[inline]
    fn finish(&self, sum: Wide, count: u64) -> Total {
        let [wrapped, middle, high] = sum.0;
        let sign = if T::Integer::IS_SIGNED_INTEGER { (wrapped as i64 >> 63) as u64 } else { 0 };
        let is_exact = middle == sign && high == sign;
        Total { wrapped, is_exact, mean: sum.to_f64() / count as f64 }
    }
}

/// Only the wrapped sum, for kernels that merge very often.
#[derive(Clone, Copy, Debug, Default)]
pub struct WrappingSum<T>(PhantomData<T>);

impl<T: Scalar> Reducer for WrappingSum<T> {
    type Item = T;
    type State = u64;
    type Output = u64;

    #[inline]
    fn identity(&self) -> u64 {
        0
    }

    #[inline]
    fn fold<const N: usize>(&self, sum: u64, batch: Batch<T, N>, _: impl Fn(u32) -> u64) -> u64 {
        sum.plus(batch.sum(T::cast))
    }

    #[inline]
    fn merge(&self, earlier: u64, later: u64) -> u64 {
        earlier.plus(later)
    }

    #[inline]
    fn finish(&self, sum: u64, _: u64) -> u64 {
        sum
    }
}

/// The product.
#[derive(Clone, Copy, Debug, Default)]
pub struct IntegerProduct<T>(PhantomData<T>);

/// A product that has wrapped is off by a multiple of 2^64, which even a rough estimate shows.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Estimated {
    wrapped: u64,
    /// NaN if it overflowed and then met a zero.
    estimate: f32,
}

impl<T: Scalar> Reducer for IntegerProduct<T> {
    type Item = T;
    type State = Estimated;
    type Output = Total;
    const MIN_BLOCKS: u32 = if size_of::<T>() < 4 { 2 } else { 3 };

    #[inline]
    fn identity(&self) -> Estimated {
        Estimated { wrapped: 1, estimate: 1.0 }
    }

    #[inline]
    fn fold<const N: usize>(
        &self,
        state: Estimated,
        batch: Batch<T, N>,
        _: impl Fn(u32) -> u64,
    ) -> Estimated {
        let factor = |item: T| Estimated { wrapped: item.cast(), estimate: item.cast() };
        self.merge(state, batch.tree(self.identity(), factor, |a, b| self.merge(a, b)))
    }

    #[inline]
    fn merge(&self, a: Estimated, b: Estimated) -> Estimated {
        Estimated { wrapped: a.wrapped.times(b.wrapped), estimate: a.estimate * b.estimate }
    }

    #[inline]
    fn finish(&self, Estimated { wrapped, estimate }: Estimated, _: u64) -> Total {
        const HALF_A_WRAP: f32 = two_to(63) as f32;
        let found = if T::IS_SIGNED_INTEGER { wrapped as i64 as f32 } else { wrapped as f32 };
        let is_exact = estimate.is_nan() || (estimate - found).abs() < HALF_A_WRAP;
        Total { wrapped, is_exact, mean: f64::NAN }
    }
}
