//! The least and the greatest element, and where they are.
//!
//! All of them look for the greatest *key*: the element with some bits flipped. One mask reverses
//! the order, and another lets signed integers use the kernels of unsigned ones.

use warpmat_std::{bf16, f16};

use super::{Batch, MIN_BLOCKS, Reducer};
use crate::Scalar;
use crate::array::from_fn;

/// An element whose order can be changed by flipping bits.
pub trait Ordered: Scalar {
    /// The mask that reverses the order.
    const REVERSE: Self;
    const SIGN_BIT: Self;
    /// What loses against every other element when NaN is skipped.
    const NAN_OR_LOWEST: Self;

    fn flipped(self, mask: Self) -> Self;
    /// The absolute value of a float.
    fn magnitude(self) -> Self;
    /// The larger, and NaN only if both are.
    fn greatest_number(self, other: Self) -> Self;
}

macro_rules! ordered {
    ($($element:ty: $reverse:expr, $sign:expr, $lowest:expr;)* => $flipped:expr, $magnitude:expr, $greatest:expr) => {$(
        impl Ordered for $element {
            const REVERSE: Self = $reverse;
            const SIGN_BIT: Self = $sign;
            const NAN_OR_LOWEST: Self = $lowest;

            #[inline]
            fn flipped(self, mask: Self) -> Self {
                $flipped(self, mask)
            }

            #[inline]
            fn magnitude(self) -> Self {
                $magnitude(self)
            }

            #[inline]
            fn greatest_number(self, other: Self) -> Self {
                $greatest(self, other)
            }
        }
    )*};
}
ordered! {
    f32: -0.0, -0.0, f32::NAN;
    f64: -0.0, -0.0, f64::NAN;
    => |a: Self, b: Self| Self::from_bits(a.to_bits() ^ b.to_bits()), Self::abs, Self::max
}
macro_rules! narrow_floats {
    ($($narrow:ty),*) => {
        ordered! {
            $($narrow: Self::NEG_ZERO, Self::NEG_ZERO, Self::NAN;)*
            => |a: Self, b: Self| Self::from_bits(a.to_bits() ^ b.to_bits()),
            |a: Self| Self::from_bits(a.to_bits() & !Self::SIGN_BIT.to_bits()),
            |a: Self, b: Self| if b > a || a.is_nan() { b } else { a }
        }
    };
}
crate::element::for_types!(narrow, narrow_floats);
macro_rules! words {
    ($($word:ty),*) => {
        ordered! {
            $($word: !0, !(!0 >> 1), 0;)*
            => core::ops::BitXor::bitxor, core::convert::identity, Self::max
        }
    };
}
crate::element::for_types!(words, words);

/// The least or the greatest element; NaN if there is one. Of no elements it is zero.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Extreme<T> {
    mask: T,
    skips_nan: bool,
    of_magnitudes: bool,
}

impl<T: Ordered> Extreme<T> {
    pub const MAX: Self = Self { mask: T::ZERO, skips_nan: false, of_magnitudes: false };
    pub const MIN: Self = Self { mask: T::REVERSE, ..Self::MAX };
    /// For floats.
    pub const MAX_MAGNITUDE: Self = Self { of_magnitudes: true, ..Self::MAX };

    /// The result is NaN only if all elements are.
    pub fn skipping_nan(self) -> Self {
        Self { skips_nan: true, ..self }
    }

    /// For elements that hold the bits of a `U`.
    pub fn of<U: Scalar>(self) -> Self {
        let sign = if U::IS_SIGNED_INTEGER { T::SIGN_BIT } else { T::ZERO };
        Self { mask: self.mask.flipped(sign), ..self }
    }

    /// Finds the place of this extreme too.
    pub fn position(self) -> ArgExtreme<T> {
        ArgExtreme { mask: self.mask }
    }
}

/// Such are compared as `f32`, and so had better be widened only once.
const fn is_narrow_float<T: Scalar>() -> bool {
    T::IS_FLOAT && size_of::<T>() < size_of::<f32>()
}

/// The greatest number, and whether there is a NaN.
#[inline]
fn greatest_and_nan<T: Ordered, const N: usize>(first: T, keys: Batch<T, N>) -> (T, bool) {
    (keys.fold(first, T::greatest_number), keys.fold(first.is_nan(), |saw, key| saw | key.is_nan()))
}

impl<T: Ordered> Reducer for Extreme<T> {
    type Item = T;
    type State = T;
    type Output = T;
    const MIN_BLOCKS: u32 = match size_of::<T>() {
        4.. => MIN_BLOCKS,
        _ if T::IS_FLOAT => 2,
        _ => 3,
    };

    #[inline]
    fn identity(&self) -> T {
        match (self.of_magnitudes, self.skips_nan) {
            (true, _) => T::ZERO,
            (_, true) => T::NAN_OR_LOWEST,
            _ => T::LOWEST,
        }
    }

    #[inline]
    fn fold<const N: usize>(&self, state: T, batch: Batch<T, N>, _: impl Fn(u32) -> u64) -> T {
        let mut keys = batch.map(|item| item.flipped(self.mask)).padded(state);
        if T::IS_FLOAT && self.of_magnitudes {
            keys = keys.map(T::magnitude);
        }
        let (best, saw_nan) = match const { is_narrow_float::<T>() } {
            true => {
                let (best, saw_nan) = greatest_and_nan(state.cast::<f32>(), keys.map(T::cast));
                (best.cast(), saw_nan)
            }
            false => greatest_and_nan(state, keys),
        };
        if saw_nan && !self.skips_nan { T::NAN_OR_LOWEST } else { best }
    }

    #[inline]
    fn merge(&self, earlier: T, later: T) -> T {
        if self.skips_nan { earlier.greatest_number(later) } else { earlier.greatest(later) }
    }

    #[inline]
    fn finish(&self, key: T, count: u64) -> T {
        if count == 0 { T::ZERO } else { key.flipped(self.mask) }
    }
}

/// The first least or greatest element, or the first NaN. From [`Extreme::position`].
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct ArgExtreme<T> {
    mask: T,
}

/// An element and its place, which is `u64::MAX` if there are no elements.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Candidate<T> {
    pub position: u64,
    pub value: T,
}

#[inline]
fn beats<T: Scalar>(key: T, other: T) -> bool {
    (key > other) | (key.is_nan() & !other.is_nan())
}

impl<T: Ordered> ArgExtreme<T> {
    /// The first best key of a batch, and its slot.
    #[inline]
    fn best_of<const N: usize>(&self, batch: Batch<T, N>) -> (T, u32) {
        let mut best = (T::LOWEST, 0);
        for slot in (0..N).rev() {
            let key = batch.items[slot].flipped(self.mask);
            if batch.has(slot) & ((key >= best.0) | key.is_nan()) {
                best = (key, slot as u32);
            }
        }
        best
    }

    /// The same in half the instructions, for integers that leave a word room for the slot.
    #[inline]
    fn best_of_narrow<const N: usize>(&self, batch: Batch<T, N>) -> (T, u32) {
        let widened = |bits: T| bits.cast::<u32>() << u8::BITS;
        let tagged =
            |slot: usize| (widened(batch.items[slot]) | (N - slot) as u32) ^ widened(self.mask);
        let tags = Batch::<u32, N> { items: from_fn(tagged), present: batch.present };
        let best = tags.fold(0, u32::max);
        ((best >> u8::BITS).cast(), N as u32 - u32::from(best as u8))
    }
}

impl<T: Ordered> Reducer for ArgExtreme<T> {
    type Item = T;
    type State = Candidate<T>;
    type Output = Candidate<T>;
    const MIN_BLOCKS: u32 = if size_of::<T>() < 4 { 3 } else { MIN_BLOCKS };

    #[inline]
    fn identity(&self) -> Candidate<T> {
        Candidate { position: u64::MAX, value: T::LOWEST }
    }

    #[inline]
    fn fold<const N: usize>(
        &self,
        state: Candidate<T>,
        batch: Batch<T, N>,
        position: impl Fn(u32) -> u64,
    ) -> Candidate<T> {
        let (value, slot) = match const { !T::IS_FLOAT && size_of::<T>() < size_of::<u32>() } {
            true => self.best_of_narrow(batch),
            false => self.best_of(batch),
        };
        if batch.present == 0 {
            return state;
        }
        self.merge(state, Candidate { position: position(slot), value })
    }

    #[inline]
    fn merge(&self, a: Candidate<T>, b: Candidate<T>) -> Candidate<T> {
        let b_wins =
            beats(b.value, a.value) | (!beats(a.value, b.value) & (b.position < a.position));
        if b_wins { b } else { a }
    }

    #[inline]
    fn finish(&self, state: Candidate<T>, _: u64) -> Candidate<T> {
        Candidate { value: state.value.flipped(self.mask), ..state }
    }
}
