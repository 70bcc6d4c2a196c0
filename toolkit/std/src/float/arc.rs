//! The inverse trigonometric functions.
//!
//! Symmetries bring a tangent to at most 1 and a sine to at most 1/2, where an odd polynomial serves.

use core::f64::consts::{FRAC_PI_2, PI};

use super::coefficients::{ASIN, ATAN};
use super::format::Format;

pub fn atan<F: Format>(x: F) -> F {
    const ROUNDS_TO_RIGHT_ANGLE: f64 = 1e18;
    let size = x.abs().at_most(F::of(ROUNDS_TO_RIGHT_ANGLE));
    let (is_steep, inverse) = (size > F::ONE, F::ONE.over(size));
    let angle = (if is_steep { inverse } else { size }).odd_polynomial(&ATAN);
    (if is_steep { F::of(FRAC_PI_2) - angle } else { angle }).copysign(x)
}

pub fn atan2<F: Format>(y: F, x: F) -> F {
    let is_steep = y.abs() > x.abs();
    let (rise, run) = if is_steep { (x.abs(), y.abs()) } else { (y.abs(), x.abs()) };
    // Two zeros have no quotient, nor have two infinities.
    let (quotient, of_equals) = (rise / run, if run == F::ZERO { run } else { F::ONE });
    let angle = (if rise == run { of_equals } else { quotient }).odd_polynomial(&ATAN);
    let angle = if is_steep { F::of(FRAC_PI_2) - angle } else { angle };
    (if x.high() < 0 { F::of(PI) - angle } else { angle }).copysign(y)
}

/// Whether `|x|` is above 1/2; and if so `acos(|x|)`, if not `asin(|x|)`.
#[inline(always)]
fn smaller_angle<F: Format>(x: F) -> (bool, F) {
    let is_large = x.abs() > F::HALF;
    let square = if is_large { x.abs().mul_add(-F::HALF, F::HALF) } else { x * x };
    let root = square.sqrt();
    let chord = if is_large { root + root } else { x.abs() };
    (is_large, (square.polynomial(&ASIN) * square).mul_add(chord, chord))
}

pub fn asin<F: Format>(x: F) -> F {
    let (is_large, angle) = smaller_angle(x);
    (if is_large { F::of(FRAC_PI_2) - angle } else { angle }).copysign(x)
}

pub fn acos<F: Format>(x: F) -> F {
    let (is_large, angle) = smaller_angle(x);
    let near_ends = if x < F::ZERO { F::of(PI) - angle } else { angle };
    if is_large { near_ends } else { F::of(FRAC_PI_2) - angle.copysign(x) }
}
