//! Quotients of `f64` with no division, whose slow path would take a kernel's spare registers.

use warpmat_std::GpuFloat;

/// Of a number in the range of `f32`, such as a count. It is NaN for zero.
#[inline]
pub fn reciprocal(divisor: f64) -> f64 {
    let refined =
        |guess: f64| GpuFloat::mul_add(GpuFloat::mul_add(-divisor, guess, 1.0), guess, guess);
    let root = GpuFloat::rsqrt(divisor as f32);
    refined(refined((root * root).into()))
}

/// `total` over `count`, given the reciprocal of that. It is exact if the true quotient is an `f64`.
#[inline]
pub fn quotient(total: f64, count: u64, reciprocal: f64) -> f64 {
    let guess = total * reciprocal;
    let mended =
        GpuFloat::mul_add(GpuFloat::mul_add(-guess, count as f64, total), reciprocal, guess);
    if guess.is_finite() { mended } else { guess }
}
