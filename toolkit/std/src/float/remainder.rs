//! Rounding, and Euclid's division.

use super::format::Format;

pub fn round<F: Format>(x: F) -> F {
    // A whole half would carry the float just below it up to one.
    let nearly_half = F::HALF - F::EPSILON * F::of(0.25);
    (x + nearly_half.copysign(x)).trunc()
}

pub fn rem_euclid<F: Format>(x: F, divisor: F) -> F {
    let rest = x % divisor;
    if rest < F::ZERO { rest + divisor.abs() } else { rest }
}

pub fn div_euclid<F: Format>(x: F, divisor: F) -> F {
    let quotient = (x / divisor).trunc();
    if x % divisor < F::ZERO { quotient - F::ONE.copysign(divisor) } else { quotient }
}
