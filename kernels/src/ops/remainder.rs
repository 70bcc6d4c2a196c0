//! Floored division of floats, whose remainder is exact however large the quotient.
//!
//! The GPU's own `%` rounds the quotient. Here multiples of the divisor are taken off some forty bits at
//! a time, each by one fused multiply-add whose result is exact.

use warpmat_std::GpuFloat;

use crate::Real;
use crate::ops::exponent::{split, times_two_to};

/// The most bits of the quotient that one step finds.
const STEP_BITS: i32 = 40;

/// What is left of `x` by whole multiples of `divisor`. Neither is negative.
fn left_over(mut x: f64, divisor: f64) -> f64 {
    if x == f64::INFINITY || divisor == 0.0 || divisor.is_nan() {
        return f64::NAN;
    }
    while x >= divisor {
        let shift = (split(x).1 - split(divisor).1 - STEP_BITS).max(0);
        let step = times_two_to(divisor, shift.into());
        x = GpuFloat::mul_add(-GpuFloat::trunc(x / step), step, x);
        // The quotient may have been rounded up.
        x += if x < 0.0 { step } else { 0.0 };
    }
    x
}

/// The floor of `x / y`, and the remainder, which has the sign of `y`.
pub fn floored_division<T: Real>(x: T, y: T) -> (T, T) {
    let (x, y): (f64, f64) = (x.cast(), y.cast());
    let truncated = left_over(x.abs(), y.abs()).copysign(x);
    let is_below = truncated != 0.0 && (truncated < 0.0) != (y < 0.0);
    let remainder = if is_below { truncated + y } else { truncated.copysign(y) };
    let whole = GpuFloat::round_ties_even((x - truncated) / y) - if is_below { 1.0 } else { 0.0 };
    let floor = if truncated.is_nan() { x / y } else { whole.copysign(x / y) };
    (T::from_f64(floor), T::from_f64(remainder))
}
