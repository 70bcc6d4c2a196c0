//! Floored division of floats, whose remainder is exact however large the quotient.

use warpmat_std::GpuFloat;

use crate::Real;

/// The floor of `x / y`, and the remainder, which has the sign of `y`.
pub fn floored_division<T: Real>(x: T, y: T) -> (T, T) {
    let (x, y): (f64, f64) = (x.cast(), y.cast());
    let truncated = x % y;
    let is_below = truncated != 0.0 && (truncated < 0.0) != (y < 0.0);
    let remainder = if is_below { truncated + y } else { truncated.copysign(y) };
    let whole = GpuFloat::round_ties_even((x - truncated) / y) - if is_below { 1.0 } else { 0.0 };
    let floor = if truncated.is_nan() { x / y } else { whole.copysign(x / y) };
    (T::from_f64(floor), T::from_f64(remainder))
}
