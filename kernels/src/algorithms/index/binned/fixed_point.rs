//! Floats as a few long digits, whose sums are exact in any order.
//!
//! The digits count down from a peak: the exponent of the largest term. Each has the sign of its float, and
//! leaves enough of its 64 bits unused that no sum of them overflows, so nothing is ever carried.

use warpmat_std::GpuFloat;

use crate::Real;
use crate::array::from_fn;
use crate::ops::exponent::{times_two_to, two_to};
use crate::ops::ratio::{quotient, reciprocal};

pub const MAX_DIGITS: usize = 3;
/// Those past a type's [`Binary::DIGITS`] are zero.
pub type Digits = [i64; MAX_DIGITS];

pub trait Binary: Real {
    const DIGITS: usize;
    const FRACTION_BITS: u32;
    /// The exponent field of infinity and NaN.
    const NOT_FINITE: u32;

    fn bits(self) -> u64;

    /// The exponent field, which for zeros and subnormal numbers is that of the least normal one.
    #[inline]
    fn exponent(self) -> u32 {
        ((self.bits() >> Self::FRACTION_BITS) as u32 & Self::NOT_FINITE).max(1)
    }

    #[inline]
    fn is_negative(self) -> bool {
        self.bits() >> Self::FRACTION_BITS > Self::NOT_FINITE.into()
    }

    /// Tests bits, as most cards are slow to compare `f64`.
    #[inline]
    fn is_zero(self) -> bool {
        self.bits() << (u64::BITS + 1 - 8 * size_of::<Self>() as u32) == 0
    }
}

macro_rules! binary {
    ($($float:ty: $digits:literal),*) => {$(
        impl Binary for $float {
            const DIGITS: usize = $digits;
            const FRACTION_BITS: u32 = Self::MANTISSA_DIGITS - 1;
            const NOT_FINITE: u32 = 2 * Self::MAX_EXP as u32 - 1;

            #[inline]
            fn bits(self) -> u64 {
                self.to_bits().into()
            }
        }
    )*};
}
binary!(f32: 2, f64: 3);

#[derive(Clone, Copy)]
pub struct FixedPoint {
    digit_bits: u32,
}

impl FixedPoint {
    /// Keeps every shift within a word.
    const WIDEST: u32 = 40;

    pub fn for_sums_of(terms: u32) -> Self {
        Self { digit_bits: (i64::BITS - 1 - (u32::BITS - terms.leading_zeros())).min(Self::WIDEST) }
    }

    /// How far below the peak an exponent may lie with no bit of its float being lost.
    pub fn reach<T: Binary>(self) -> u32 {
        T::DIGITS as u32 * self.digit_bits - T::FRACTION_BITS - 1
    }

    /// Under a peak that is not finite, the first two digits count the infinities of each sign, and NaN is both.
    #[inline]
    pub fn digits<T: Binary>(self, value: T, peak: u32) -> Digits {
        let fraction = value.bits() << (u64::BITS - T::FRACTION_BITS) >> 1;
        if peak == T::NOT_FINITE {
            let counts = |as_negative: bool| {
                i64::from(
                    value.exponent() == peak
                        && (fraction != 0 || value.is_negative() == as_negative),
                )
            };
            return [counts(false), counts(true), 0];
        }
        let is_normal = (value.bits() >> T::FRACTION_BITS) as u32 & T::NOT_FINITE != 0;
        let mantissa = u64::from(is_normal) << (u64::BITS - 1) | fraction;
        from_fn(|place| {
            let right = (u64::BITS + peak) as i32
                - (value.exponent() + self.digit_bits * (place as u32 + 1)) as i32;
            let shifted = if right < 0 {
                mantissa.unbounded_shl(right.unsigned_abs())
            } else {
                mantissa.unbounded_shr(right as u32)
            };
            let digit =
                if place < T::DIGITS { (shifted & ((1 << self.digit_bits) - 1)) as i64 } else { 0 };
            if value.is_negative() { -digit } else { digit }
        })
    }

    /// What brings an `f32` under this finite peak to the size of its first digit. It may be out of range, and so is two factors.
    pub fn scale(self, peak: u32) -> [f32; 2] {
        let exponent = self.digit_bits + f32::NOT_FINITE / 2 - 1 + 2 * (f32::NOT_FINITE / 2) - peak;
        [exponent / 2, exponent - exponent / 2]
            .map(|field| f32::from_bits(field << f32::FRACTION_BITS))
    }

    /// The [`digits`](Self::digits) of an `f32` that loses no bit, in a quarter of the instructions.
    #[inline]
    pub fn scaled_digits(self, value: f32, [first, second]: [f32; 2]) -> Digits {
        const LIMIT: f32 = (1u64 << FixedPoint::WIDEST) as f32;
        #[allow(clippy::manual_clamp, reason = "that would keep NaN")]
        let scaled = (value * first * second).max(-LIMIT).min(LIMIT);
        let rest = (scaled - GpuFloat::trunc(scaled))
            * f32::from_bits((self.digit_bits + f32::NOT_FINITE / 2) << f32::FRACTION_BITS);
        // SAFETY: both lie within the limit.
        unsafe { [scaled.to_int_unchecked(), rest.to_int_unchecked(), 0] }
    }

    /// The sum, or with a `count` the mean, which is right even where the sum would overflow.
    pub fn value<T: Binary>(self, sums: Digits, peak: u32, count: Option<u64>) -> f64 {
        if peak == T::NOT_FINITE {
            let infinity = |count: i64| if count == 0 { 0.0 } else { f64::INFINITY };
            return infinity(sums[0]) - infinity(sums[1]);
        }
        let (bits, bias) = (self.digit_bits as i32, T::NOT_FINITE as i32 / 2);
        let total =
            (0..T::DIGITS).rfold(0.0, |lower, place| sums[place] as f64 + lower * two_to(-bits));
        let total = count.map_or(total, |count| quotient(total, count, reciprocal(count as f64)));
        times_two_to(total, (peak as i32 - bias + 1 - bits).into())
    }
}

pub fn plus(a: Digits, b: Digits) -> Digits {
    from_fn(|place| a[place] + b[place])
}
