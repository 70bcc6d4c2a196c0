//! Addition, as the operator of a scan.

use core::cmp::Ordering;
use core::marker::PhantomData;

use warpmat_std::{GpuFloat, bf16, f16};

use super::{Scanner, run_with};
use crate::ops::exponent::two_to;
use crate::ops::paired::Paired;
use crate::{Scalar, Value};

/// A sum on its way, in parts that are added up apart.
pub trait Carry: Copy + 'static {
    type Part: Summand<Sum = Self::Part>;
    const PARTS: usize;
    const ZERO: Self;

    #[must_use]
    fn plus(self, other: Self) -> Self;
    fn first(self) -> Self::Part;
    fn only(first: Self::Part) -> Self;
}

macro_rules! carries {
    ($($part:ty: $zero:literal),*) => {$(
        impl<const N: usize> Carry for [$part; N] {
            type Part = $part;
            const PARTS: usize = N;
            const ZERO: Self = [$zero; N];

            fn plus(self, other: Self) -> Self {
                core::array::from_fn(|part| self[part].plus(other[part]))
            }

            fn first(self) -> $part {
                self[0]
            }

            fn only(first: $part) -> Self {
                core::array::from_fn(|part| if part == 0 { first } else { $zero })
            }
        }
    )*};
}
// Adding plus zero would lose the sign of a minus zero.
carries!(f64: -0.0, u64: 0);

/// An element that can be summed. Sums of integers wrap, so a `u64` serves both signs.
pub trait Summand: Scalar {
    type Sum: Scalar;
    type Carry: Carry;
    /// Whether a thread's own run is summed as a [`Paired`]. Its carry is then one `f64`.
    const IS_PAIRED: bool = Self::IS_FLOAT && size_of::<Self>() == size_of::<f32>();

    fn carry(value: Self::Sum) -> Self::Carry;
    fn sum(carry: Self::Carry) -> Self::Sum;
}

macro_rules! summands {
    ($($element:ty),*) => {
        summands!($($element),* => u64, u64);
    };
    ($($element:ty),* => $sum:ty, $part:ty) => {$(
        impl Summand for $element {
            type Sum = $sum;
            type Carry = [$part; 1];

            fn carry(value: $sum) -> [$part; 1] {
                [value.cast()]
            }

            fn sum([carry]: [$part; 1]) -> $sum {
                carry.cast()
            }
        }
    )*};
}
crate::element::for_types!(integers, summands);

/// Sums of these go from thread to thread as `f64`.
macro_rules! carried_in_f64 {
    ($($float:ty),*) => { $(summands!($float => $float, f64);)* };
}
carried_in_f64!(f32);
crate::element::for_types!(narrow, carried_in_f64);

/// No array is long enough for values to add up to 2 to this power times the largest of them.
const HEADROOM: i32 = 64;

/// Huge values are carried apart, scaled down. Otherwise the total of some stretch could overflow
/// although no prefix does.
impl Summand for f64 {
    type Sum = f64;
    type Carry = [f64; 2];

    fn carry(value: f64) -> [f64; 2] {
        const HUGE: f64 = two_to(f64::MAX_EXP - HEADROOM);
        let is_huge = value.abs() >= HUGE;
        let part = |is_own, value| if is_own { value } else { -0.0 };
        [part(!is_huge, value), part(is_huge, value * two_to(-HEADROOM))]
    }

    fn sum([plain, huge]: [f64; 2]) -> f64 {
        GpuFloat::mul_add(huge, two_to(HEADROOM), plain)
    }
}

pub struct RunningSum<T>(PhantomData<T>);

impl<T: Summand> Scanner for RunningSum<T> {
    type Input = T;
    type Value = T::Sum;
    type State = T::Carry;
    const IS_ROUNDED: bool = T::IS_FLOAT;

    fn identity() -> T::Carry {
        Carry::ZERO
    }

    fn read(input: T) -> T::Sum {
        input.cast()
    }

    fn lift(value: T::Sum) -> T::Carry {
        T::carry(value)
    }

    fn combine(earlier: T::Carry, later: T::Carry) -> T::Carry {
        earlier.plus(later)
    }

    fn finish(state: T::Carry) -> T::Sum {
        T::sum(state)
    }

    fn compare(value: T::Sum, other: T::Sum) -> Option<Ordering> {
        value.partial_cmp(&other)
    }

    #[inline(always)]
    fn run(
        state: T::Carry,
        extent: (u32, u32),
        load: impl Fn(u32) -> T::Sum,
        visit: impl FnMut(u32, T::Sum, T::Sum),
    ) -> T::Carry {
        if const { !T::IS_PAIRED } {
            let push = |sum: T::Carry, value| sum.plus(T::carry(value));
            return run_with((state, Carry::ZERO), (push, T::sum), extent, load, visit);
        }
        let steps = (
            |sum: Paired, value: T::Sum| sum.plus(value.cast()),
            |sum: Paired| sum.rounded().cast(),
        );
        let start = Paired::new(state.first().cast());
        Carry::only(run_with((start, Paired::EMPTY), steps, extent, load, visit).widened().cast())
    }
}
