//! Exponentials, and the functions that are quotients of them.
//!
//! An argument is split as `n ln(2) + r`, so that `exp(x) = 2^n exp(r)` with a short polynomial in
//! `r`. Only a plain `exp` of `f32` can afford the 2 ulp of the hardware's `2^r`.

use super::coefficients::{EXP, EXP2, LN_2, LOG2_E};
use super::format::{Format, Whole, parts};
use crate::target;

/// The `n` nearest to `x / ln(2)`.
#[inline(always)]
pub fn doublings<F: Format>(x: F) -> Whole<F> {
    Whole::nearest(x, parts::<F, 2>(&LOG2_E)[0])
}

/// The `n` and `r` of a modest `x`.
#[inline(always)]
fn reduce<F: Format>(x: F) -> (i32, F) {
    let (n, [ln_2, ln_2_rest]) = (doublings(x), parts::<F, 2>(&LN_2));
    (n.int(), n.float().mul_add(-ln_2_rest, n.float().mul_add(-ln_2, x)))
}

/// `exp(r)`, within ln(2)/2 of zero.
#[inline(always)]
pub fn near_zero<F: Format>(r: F) -> F {
    r.polynomial(&EXP).mul_add(r, F::ONE).mul_add(r, F::ONE)
}

/// `exp(x)` as `2^n (1 + excess)`.
#[inline(always)]
fn power_and_excess<F: Format>(x: F) -> (i32, F) {
    let (n, r) = reduce(x);
    (n, r.polynomial(&EXP).mul_add(r * r, r))
}

/// `exp(x) - 1`, where `exp(x)` is a normal number. A zero may lose its sign.
#[inline(always)]
pub fn modest_exp_m1<F: Format>(x: F) -> F {
    let (n, excess) = power_and_excess(x);
    let power = F::two_to(n);
    power.mul_add(excess, power - F::ONE)
}

/// `value * 2^n` in two steps, as the power itself may not fit.
#[inline(always)]
pub fn times_two_to<F: Format>(value: F, n: i32) -> F {
    value * F::two_to(n >> 1) * F::two_to(n - (n >> 1))
}

/// Beyond this either way, `exp` and `exp2` are zero or infinite.
#[inline(always)]
pub fn saturated<F: Format>() -> F {
    F::either(160.0, 1100.0)
}

/// Brings `x` to within about `limit` of zero.
#[inline(always)]
fn limited<F: Format>(x: F, limit: F) -> F {
    x.with_high(if x.abs() > limit { limit.copysign(x).high() } else { x.high() })
}

pub fn exp<F: Format>(x: F) -> F {
    let (n, r) = reduce(limited(x, saturated()));
    times_two_to(near_zero(r), n)
}

pub fn exp_f32(x: f32) -> f32 {
    // Where `n` is cut short, the hardware overflows or vanishes by itself.
    let (n, [log2_e, log2_e_rest]) = (doublings(x).as_exponent(), parts(&LOG2_E));
    let rest = target::fma_f32(x, log2_e_rest, target::fma_f32(x, log2_e, -n.float()));
    target::exp2_approx(rest) * f32::two_to(n.int())
}

pub fn exp2<F: Format>(x: F) -> F {
    let x = limited(x, saturated());
    let n = Whole::nearest(x, F::ONE);
    times_two_to((x - n.float()).polynomial(&EXP2), n.int())
}

pub fn exp_m1<F: Format>(x: F) -> F {
    let (minus_one, infinite) = (F::of(-40.0), F::either(89.0, 710.0));
    let (n, excess) = power_and_excess(x.at_least(minus_one).at_most(infinite));
    // By halves, as 2^n overflows before the result does.
    let power = F::two_to(n.wrapping_sub(1));
    let half = power.mul_add(excess, power - F::HALF);
    if x.abs() < F::EPSILON * F::HALF { x } else { half + half }
}

/// A quarter each of `exp(|x|) - 1` and `exp(|x|)`: these are finite where `cosh` just overflows.
#[inline(always)]
fn quarters<F: Format>(x: F) -> (F, F) {
    let (n, excess) = power_and_excess(x.abs().at_most(F::either(89.5, 710.5)));
    let power = F::two_to(n.wrapping_sub(2));
    (power.mul_add(excess, power - F::of(0.25)), power.mul_add(excess, power))
}

pub fn sinh<F: Format>(x: F) -> F {
    let (less_one, whole) = quarters(x);
    let magnitude = less_one.mul_add(F::TWO, less_one.over(whole) * F::HALF);
    if x.abs() < F::EPSILON { x } else { magnitude.copysign(x) }
}

pub fn cosh<F: Format>(x: F) -> F {
    let whole = quarters(x).1;
    whole.mul_add(F::TWO, F::of(0.125).over(whole))
}

pub fn tanh<F: Format>(x: F) -> F {
    const ROUNDS_TO_ONE: f64 = 20.0;
    let excess = modest_exp_m1(x.abs().at_most(F::of(ROUNDS_TO_ONE)) * F::TWO);
    excess.over(excess + F::TWO).copysign(x)
}

pub fn sigmoid<F: Format>(x: F) -> F {
    let (n, r) = reduce(-x.abs().at_most(saturated()));
    let odds = times_two_to(near_zero(r), n);
    (if x < F::ZERO { odds } else { F::ONE }).over(F::ONE + odds)
}
