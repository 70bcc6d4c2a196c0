//! The error function and the normal distribution.
//!
//! A tail is a Gaussian over a nearly straight line, whose bend is a polynomial in `x / (x + pole)`.
//! The Gaussian takes its square unrounded, as an error there would grow with the square.

use core::hint::select_unpredictable;

use super::coefficients::{
    ERF_FAR, ERF_NEAR, ERFC_BEND, ERFC_POLE, ERFC_SLOPE, NORMAL_BEND, NORMAL_POLE, NORMAL_SLOPE,
    TAIL_LIFT,
};
use super::exp::{doublings, modest_exp_m1, near_zero};
use super::format::{Format, Table};
use crate::target;

/// ln(2) to so few bits that its product with an exponent is exact.
const SHORT_LN_2: f64 = 45426.0 / 65536.0;
const SHORT_LN_2_REST: f64 = 1.428_606_820_309_417_3e-6;

/// `exp(-rate x^2)` over the line with this slope, pole and bend, for a modest `x >= 0`.
#[inline(always)]
fn tail<F: Format>(x: F, rate: F, [slope, pole, bend]: [&Table; 3]) -> F {
    let (slope, pole) = (F::numbers(slope)[0], F::numbers(pole)[0]);
    let line = x.mul_add(slope, (x * (x + pole).reciprocal()).polynomial(bend));
    let n = doublings(x * -rate * x);
    let rest = (x * -rate).mul_add(x, n.float() * F::of(-SHORT_LN_2));
    let gaussian = near_zero(n.float().mul_add(F::of(-SHORT_LN_2_REST), rest));
    // The line is lifted as much, so that the power is normal where the result is not.
    gaussian.over(line) * F::two_to(n.int().wrapping_add(TAIL_LIFT))
}

pub fn erfc<F: Format>(x: F) -> F {
    let size = x.abs().at_most(F::either(10.1, 27.3));
    let tail = tail(size, F::ONE, [&ERFC_SLOPE, &ERFC_POLE, &ERFC_BEND]);
    if x < F::ZERO { F::TWO - tail } else { tail }
}

pub fn normal_cdf<F: Format>(x: F) -> F {
    let size = x.abs().at_most(F::either(14.25, 38.6));
    let tail = tail(size, F::HALF, [&NORMAL_SLOPE, &NORMAL_POLE, &NORMAL_BEND]);
    if x > F::ZERO { F::ONE - tail } else { tail }
}

/// `1 - exp(-P(x))`.
pub fn erf_f64(x: f64) -> f64 {
    const ROUNDS_TO_ONE: f64 = 6.0;
    let size = x.abs().at_most(ROUNDS_TO_ONE);
    modest_exp_m1(-target::fma_f64(size, size.polynomial(&ERF_FAR), size)).copysign(x)
}

/// A polynomial up to 1. Beyond it the tail is small enough for the hardware's `2^P(x)`.
pub fn erf_f32(x: f32) -> f32 {
    const ROUNDS_TO_ONE: f32 = 4.0;
    let near = target::fma_f32(x, (x * x).polynomial(&ERF_NEAR), x);
    let tail = target::exp2_approx(x.abs().min(ROUNDS_TO_ONE).polynomial(&ERF_FAR));
    select_unpredictable(x.abs() > 1.0, (1.0 - tail).copysign(x), near)
}
