//! Elements of any type as unsigned integers in the same order, so that kernels go by size alone.

use core::hint::select_unpredictable;

use crate::Scalar;

pub const DIGIT_BITS: u32 = 8;
/// The values of a digit.
pub const RADIX: u32 = 1 << DIGIT_BITS;

/// How the bits of an element give its rank.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Encoding<K> {
    /// The bits to invert first.
    pub flip: K,
    /// A float's sign bit; else zero.
    pub sign: K,
    /// Any greater magnitude is a NaN.
    pub greatest: K,
}

impl<K: Key> Encoding<K> {
    /// For keys that are ranks already.
    pub fn of_ranks() -> Self {
        Self { flip: K::ZERO, sign: K::ZERO, greatest: K::HIGHEST }
    }

    /// If so, the highest rank is that of NaN.
    #[inline]
    pub fn is_of_floats(self) -> bool {
        self.sign != K::ZERO
    }

    /// Whether several keys have this rank.
    #[inline]
    pub fn is_shared(self, rank: K) -> bool {
        self.is_of_floats() & ((rank == self.sign) | (rank == K::HIGHEST))
    }
}

/// The bits of an element.
pub trait Key: Scalar {
    const DIGITS: u32 = 8 * size_of::<Self>() as u32 / DIGIT_BITS;
    const NEXT_TO_HIGHEST: Self;

    /// Keys sort as their ranks do. Both zeros share a rank, and all NaNs share the highest.
    fn rank(self, encoding: Encoding<Self>) -> Self;
    /// A key that has this rank.
    fn unranked(self, encoding: Encoding<Self>) -> Self;
    /// Between two ranks, rounded down.
    fn halfway(self, other: Self) -> Self;
    /// A key of the highest rank.
    fn last(encoding: Encoding<Self>) -> Self;
    /// A digit of a rank, counted from the lowest.
    fn digit(self, place: u32) -> u32;
}

macro_rules! keys {
    ($($word:ty),*) => {$(
        impl Key for $word {
            const NEXT_TO_HIGHEST: Self = Self::MAX - 1;

            #[inline]
            fn rank(self, Encoding { flip, sign, greatest }: Encoding<Self>) -> Self {
                let (is_negative, magnitude) = ((self ^ flip) & sign != 0, (self ^ flip) & !sign);
                let signed = if is_negative { magnitude.wrapping_neg() } else { magnitude };
                select_unpredictable(magnitude > greatest, Self::MAX, sign.wrapping_add(signed))
            }

            #[inline]
            fn unranked(self, Encoding { flip, sign, .. }: Encoding<Self>) -> Self {
                flip ^ if self < sign { sign | (sign - self) } else { self - sign }
            }

            #[inline]
            fn halfway(self, other: Self) -> Self {
                (self & other) + (self ^ other) / 2
            }

            #[inline]
            fn last(encoding: Encoding<Self>) -> Self {
                !encoding.flip
            }

            #[inline]
            fn digit(self, place: u32) -> u32 {
                (self >> (place * DIGIT_BITS)) as u32 % RADIX
            }
        }
    )*};
}
crate::element::for_types!(words, keys);
