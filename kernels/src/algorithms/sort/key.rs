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

/// The bits of an element.
pub trait Key: Scalar {
    const DIGITS: u32 = 8 * size_of::<Self>() as u32 / DIGIT_BITS;

    /// Keys sort as their ranks do. Both zeros share a rank, and all NaNs share the highest.
    fn rank(self, encoding: Encoding<Self>) -> Self;
    /// A key of the highest rank.
    fn last(encoding: Encoding<Self>) -> Self;
    /// A digit of a rank, counted from the lowest.
    fn digit(self, place: u32) -> u32;
}

macro_rules! keys {
    ($($word:ty),*) => {$(
        impl Key for $word {
            #[inline]
            fn rank(self, Encoding { flip, sign, greatest }: Encoding<Self>) -> Self {
                let (is_negative, magnitude) = ((self ^ flip) & sign != 0, (self ^ flip) & !sign);
                let signed = if is_negative { magnitude.wrapping_neg() } else { magnitude };
                select_unpredictable(magnitude > greatest, Self::MAX, sign.wrapping_add(signed))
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
