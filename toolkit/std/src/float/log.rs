//! Logarithms, and the inverse hyperbolic functions.
//!
//! A number is split as `2^n (1 + f)`, with `1 + f` within a factor of sqrt(2) of one. For `f32`,
//! `ln(1 + f)` is a polynomial in `f`; for `f64`, a far shorter one in `f / (2 + f)`. The hardware's
//! logarithm is too coarse for more than finding `n`.

use core::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use super::coefficients::{LN, LOG10_2, LOG10_E};
use super::format::{Format, Whole, parts};
use crate::target;

/// A number as `2^exponent (1 + excess)`.
pub struct Split<F> {
    /// For zero, infinity, NaN and negative numbers, this is the logarithm itself.
    pub exponent: F,
    pub excess: F,
    /// The exponent of a normal number.
    int: i32,
}

impl<F: Format> Split<F> {
    #[inline(always)]
    pub fn of(x: F) -> Self {
        let (normal, shift) = x.normalised();
        let (int, exponent) = if F::IS_SINGLE {
            let log2 = target::log2_approx(normal.to_f64() as f32);
            let whole = Whole::nearest(F::of(log2.into()), F::ONE);
            (whole.int(), whole.plus(F::of_int(shift)))
        } else {
            let int = normal.high().wrapping_sub(F::of(FRAC_1_SQRT_2).high()) >> F::EXPONENT_SHIFT;
            let special = if x == F::ZERO { -F::INFINITY } else { F::NAN };
            let ordinary = if x == F::INFINITY { x } else { F::of_int(int + shift) };
            (int, if x > F::ZERO { ordinary } else { special })
        };
        Self { exponent, excess: normal.shifted(int.wrapping_neg()) - F::ONE, int }
    }

    /// `ln(1 + excess)`. It cannot cancel an infinite exponent: the top coefficient is positive.
    #[inline(always)]
    fn ln_of_fraction(&self) -> F {
        let f = self.excess;
        if F::IS_SINGLE {
            return (f.polynomial(&LN) * f).mul_add(f, f);
        }
        // As 2s = f - sf, the error of s touches only a correction.
        let s = f * (f + F::TWO).reciprocal();
        let square = s * s;
        square.polynomial(&LN).mul_add(square, -f).mul_add(s, f)
    }

    /// `ln(x) + offset`, without rounding the logarithm first.
    #[inline(always)]
    pub fn ln_plus(&self, offset: F) -> F {
        self.exponent.mul_add(F::of(LN_2), offset) + self.ln_of_fraction()
    }

    #[inline(always)]
    pub fn ln(&self) -> F {
        self.exponent.mul_add(F::of(LN_2), self.ln_of_fraction())
    }
}

pub fn ln<F: Format>(x: F) -> F {
    Split::of(x).ln()
}

pub fn log2<F: Format>(x: F) -> F {
    let split = Split::of(x);
    split.ln_of_fraction().mul_add(F::of(LOG2_E), split.exponent)
}

pub fn log10<F: Format>(x: F) -> F {
    let split = Split::of(x);
    let ([log_2, log_2_rest], [log_e, log_e_rest]) = (parts(&LOG10_2), parts(&LOG10_E));
    let ln = split.ln_of_fraction();
    let small = ln.mul_add(log_e, ln.mul_add(log_e_rest, split.exponent * log_2_rest));
    let is_finite = split.exponent.abs() < F::INFINITY;
    if is_finite { split.exponent.mul_add(log_2, small) } else { split.exponent }
}

pub fn ln_1p<F: Format>(x: F) -> F {
    let mut split = Split::of(x + F::ONE);
    // The excess once more, from the digits that the sum has dropped too.
    let scale = F::two_to(split.int.wrapping_neg());
    if split.exponent.abs() < F::of_int(F::FRACTION_BITS) {
        split.excess = x.mul_add(scale, scale - F::ONE);
    }
    split.ln().copysign(x)
}

/// `ln(1 + excess)`, or `ln(2x)` where `x` is so large that the excess may have overflowed.
#[inline(always)]
fn ln_1p_or_of_twice<F: Format>(excess: F, x: F) -> F {
    let is_large = x > F::ONE / F::EPSILON;
    let (excess, offset) = if is_large { (x, F::of(LN_2)) } else { (excess, F::ZERO) };
    ln_1p(excess) + offset
}

pub fn asinh<F: Format>(x: F) -> F {
    let size = x.abs();
    let slope = size.over(F::ONE + size.mul_add(size, F::ONE).sqrt());
    ln_1p_or_of_twice(size.mul_add(slope, size), size).copysign(x)
}

pub fn acosh<F: Format>(x: F) -> F {
    let above = if x < F::ONE { F::NAN } else { x - F::ONE };
    ln_1p_or_of_twice(above + above.mul_add(above, above + above).sqrt(), x)
}

pub fn atanh<F: Format>(x: F) -> F {
    let size = x.abs();
    (ln_1p((size + size) / (F::ONE - size)) * F::HALF).copysign(x)
}
