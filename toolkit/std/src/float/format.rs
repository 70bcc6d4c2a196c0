//! What lets one algorithm serve both `f32` and `f64`: constants, bits, polynomials and quotients.

use core::ops::{Add, Div, Mul, Neg, Rem, Sub};

use super::GpuFloat;
use crate::target;

/// Numbers for each format: a polynomial from its lowest term, or the parts of a constant.
pub struct Table {
    pub single: &'static [f32],
    pub double: &'static [f64],
}

/// `f32` or `f64`.
pub trait Format:
    GpuFloat
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + Neg<Output = Self>
    + 'static
{
    const IS_SINGLE: bool = size_of::<Self>() == size_of::<f32>();
    const FRACTION_BITS: i32;
    const BIAS: i32;
    /// Where the exponent starts in the [`high`](Self::high) word.
    const EXPONENT_SHIFT: i32 = Self::FRACTION_BITS % 32;
    const ZERO: Self;
    const HALF: Self;
    const ONE: Self;
    const TWO: Self;
    const EPSILON: Self;
    const MIN_POSITIVE: Self;
    const INFINITY: Self;
    const NAN: Self;

    fn of(value: f64) -> Self;
    fn of_int(value: i32) -> Self;
    fn to_f64(self) -> f64;
    fn numbers(table: &Table) -> &'static [Self];
    fn abs(self) -> Self;
    fn copysign(self, sign: Self) -> Self;
    /// The 32 bits that hold the sign and the exponent. A GPU's integers are no wider.
    fn high(self) -> i32;
    /// The last 32 bits.
    fn low(self) -> i32;
    fn with_high(self, high: i32) -> Self;
    /// `1 / self` to about an ulp, if both are normal numbers.
    fn reciprocal(self) -> Self;

    #[inline(always)]
    fn either(single: f64, double: f64) -> Self {
        Self::of(if Self::IS_SINGLE { single } else { double })
    }

    /// `exponent` must be that of a normal number.
    #[inline(always)]
    fn two_to(exponent: i32) -> Self {
        Self::ZERO.with_high(exponent.wrapping_add(Self::BIAS) << Self::EXPONENT_SHIFT)
    }

    /// That of a positive normal number.
    #[inline(always)]
    fn exponent(self) -> i32 {
        (self.high() >> Self::EXPONENT_SHIFT) - Self::BIAS
    }

    /// Times `2^exponent`, if it is a normal number before and after.
    #[inline(always)]
    fn shifted(self, exponent: i32) -> Self {
        self.with_high(self.high().wrapping_add(exponent << Self::EXPONENT_SHIFT))
    }

    /// A normal number in place of a positive subnormal one, and the power of two that undoes that.
    #[inline(always)]
    fn normalised(self) -> (Self, i32) {
        let lifted = self * Self::two_to(Self::FRACTION_BITS);
        if self < Self::MIN_POSITIVE { (lifted, -Self::FRACTION_BITS) } else { (self, 0) }
    }

    /// Unlike `min`, it keeps a NaN.
    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        if self > limit { limit } else { self }
    }

    #[inline(always)]
    fn at_least(self, limit: Self) -> Self {
        if self < limit { limit } else { self }
    }

    /// `self / divisor` to little more than half an ulp, without the branch of a full division. The
    /// quotient must be finite, and the divisor must have a [`reciprocal`](Self::reciprocal).
    #[inline(always)]
    fn over(self, divisor: Self) -> Self {
        let reciprocal = divisor.reciprocal();
        let guess = self * reciprocal;
        guess.mul_add(-divisor, self).mul_add(reciprocal, guess)
    }

    #[inline(always)]
    fn polynomial(self, table: &Table) -> Self {
        self.horner(Self::numbers(table))
    }

    #[inline(always)]
    fn horner(self, coefficients: &[Self]) -> Self {
        let mut next = coefficients.len() - 1;
        let mut sum = coefficients[next];
        while next > 0 {
            next -= 1;
            sum = sum.mul_add(self, coefficients[next]);
        }
        sum
    }

    /// `x + x^3 P(x^2)`.
    #[inline(always)]
    fn odd_polynomial(self, table: &Table) -> Self {
        let square = self * self;
        (square.polynomial(table) * square).mul_add(self, self)
    }
}

macro_rules! common {
    ($float:ident, $numbers:ident) => {
        const FRACTION_BITS: i32 = $float::MANTISSA_DIGITS as i32 - 1;
        const BIAS: i32 = $float::MAX_EXP - 1;
        const ZERO: Self = 0.0;
        const HALF: Self = 0.5;
        const ONE: Self = 1.0;
        const TWO: Self = 2.0;
        const EPSILON: Self = $float::EPSILON;
        const MIN_POSITIVE: Self = $float::MIN_POSITIVE;
        const INFINITY: Self = $float::INFINITY;
        const NAN: Self = $float::NAN;

        #[inline(always)]
        fn of(value: f64) -> Self {
            value as Self
        }

        #[inline(always)]
        fn of_int(value: i32) -> Self {
            value as Self
        }

        #[inline(always)]
        fn to_f64(self) -> f64 {
            self.into()
        }

        #[inline(always)]
        fn numbers(table: &Table) -> &'static [Self] {
            table.$numbers
        }

        #[inline(always)]
        fn abs(self) -> Self {
            $float::abs(self)
        }

        #[inline(always)]
        fn copysign(self, sign: Self) -> Self {
            $float::copysign(self, sign)
        }

        #[inline(always)]
        fn low(self) -> i32 {
            self.to_bits() as i32
        }
    };
}

impl Format for f32 {
    common!(f32, single);

    #[inline(always)]
    fn high(self) -> i32 {
        self.low()
    }

    #[inline(always)]
    fn with_high(self, high: i32) -> Self {
        Self::from_bits(high as u32)
    }

    #[inline(always)]
    fn reciprocal(self) -> Self {
        target::reciprocal_approx(self)
    }
}

impl Format for f64 {
    common!(f64, double);

    #[inline(always)]
    fn high(self) -> i32 {
        (self.to_bits() >> 32) as i32
    }

    #[inline(always)]
    fn with_high(self, high: i32) -> Self {
        Self::from_bits(u64::from(high as u32) << 32 | u64::from(self.low() as u32))
    }

    #[inline(always)]
    fn reciprocal(self) -> Self {
        // The hardware gives about 20 bits, and this step triples them.
        let guess = target::reciprocal_high_word(self);
        let error = target::fma_f64(-self, guess, 1.0);
        target::fma_f64(target::fma_f64(error, error, error), guess, guess)
    }
}

/// An integer of less than 2^22, held in the last bits of a float. Adding a large number puts it
/// there, which is quicker than rounding and converting.
#[derive(Clone, Copy)]
pub struct Whole<F>(F);

impl<F: Format> Whole<F> {
    #[inline(always)]
    fn origin() -> F {
        F::of(1.5) / F::EPSILON
    }

    /// The integer nearest to `x * factor`.
    #[inline(always)]
    pub fn nearest(x: F, factor: F) -> Self {
        Self(x.mul_add(factor, Self::origin()))
    }

    /// It stays infinite or NaN, if it was made from such.
    #[inline(always)]
    pub fn float(self) -> F {
        self.plus(F::ZERO)
    }

    /// As a float, with another integer added for free.
    #[inline(always)]
    pub fn plus(self, other: F) -> F {
        self.0 - (Self::origin() - other)
    }

    #[inline(always)]
    pub fn int(self) -> i32 {
        self.0.low().wrapping_sub(Self::origin().low())
    }
}

impl Whole<f32> {
    /// Within the exponents of normal numbers, whatever it was made from.
    #[inline(always)]
    #[allow(clippy::manual_clamp, reason = "`clamp` keeps a NaN, which takes twice as long")]
    pub fn as_exponent(self) -> Self {
        let greatest = f32::BIAS as f32;
        Self(self.0.max(Self::origin() + 1.0 - greatest).min(Self::origin() + greatest))
    }
}

/// The parts of a constant, the largest first.
#[inline(always)]
pub fn parts<F: Format, const N: usize>(constant: &Table) -> [F; N] {
    let mut parts = [F::ZERO; N];
    parts.copy_from_slice(F::numbers(constant));
    parts
}

/// `a * b + c`, and what its rounding lost. `c` must be zero, or no smaller than the product.
#[inline(always)]
pub fn mul_add_exactly<F: Format>(a: F, b: F, c: F) -> (F, F) {
    let sum = a.mul_add(b, c);
    (sum, a.mul_add(b, c - sum))
}
