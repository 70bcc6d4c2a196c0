//! Rounding, and remainders that are exact however large the quotient.
//!
//! The GPU's own `%` rounds the quotient. Here multiples of the divisor are taken off nearly a
//! float's worth of bits at a time, each by one fused multiply-add whose result is exact.

use super::format::Format;

pub fn round<F: Format>(x: F) -> F {
    // A whole half would carry the float just below it up to one.
    let nearly_half = F::HALF - F::EPSILON * F::of(0.25);
    (x + nearly_half.copysign(x)).trunc()
}

pub fn fmod<F: Format>(x: F, divisor: F) -> F {
    let (rest, divisor) = (x.abs(), divisor.abs());
    let mut rest = if rest < F::INFINITY && divisor > F::ZERO { rest } else { F::NAN };
    let normal = divisor.normalised().0;
    // The divisor's digits, as far below one as a step may lie below the rest.
    let digits = normal.shifted(1 - F::FRACTION_BITS - normal.exponent());
    while rest >= divisor {
        let step = (digits * F::two_to(rest.exponent())).at_least(divisor);
        rest = (rest / step).trunc().mul_add(-step, rest);
        // The quotient may have been rounded up.
        rest = if rest < F::ZERO { rest + step } else { rest };
    }
    rest.copysign(x)
}

pub fn rem_euclid<F: Format>(x: F, divisor: F) -> F {
    let rest = fmod(x, divisor);
    if rest < F::ZERO { rest + divisor.abs() } else { rest }
}

pub fn div_euclid<F: Format>(x: F, divisor: F) -> F {
    let quotient = (x / divisor).trunc();
    if fmod(x, divisor) < F::ZERO { quotient - F::ONE.copysign(divisor) } else { quotient }
}
