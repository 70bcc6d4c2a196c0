//! Powers and roots.
//!
//! `x^y` is `2^(y log2(x))`. A large product magnifies the logarithm's error, so that is worked out
//! as a sum of two floats. One branch mends the result for a base that is not positive, and where
//! it is no normal number.

use core::hint::cold_path;

use super::coefficients::{EXP2, LOG2, LOG2_E};
use super::exp::{saturated, times_two_to};
use super::format::{Format, Whole, mul_add_exactly, parts};
use super::log::Split;
use crate::target;

/// `f / (2 + f)` in two parts.
#[inline(always)]
fn ratio<F: Format>(f: F) -> (F, F) {
    let reciprocal = (f + F::TWO).reciprocal();
    let s = f * reciprocal;
    (s, s.mul_add(-f, s.mul_add(-F::TWO, f)) * reciprocal)
}

/// `log2((1 + s) / (1 - s)) / s` in two parts.
#[inline(always)]
fn series<F: Format>(s: F) -> (F, F) {
    let ([log2_e, log2_e_rest], coefficients) = (parts::<F, 2>(&LOG2_E), F::numbers(&LOG2));
    let square = s * s;
    let (slope, slope_rest) =
        mul_add_exactly(square, square.horner(&coefficients[1..]), coefficients[0]);
    let (sum, lost) = mul_add_exactly(square, slope, log2_e * F::TWO);
    let rest = lost + log2_e_rest * F::TWO;
    if F::IS_SINGLE {
        // Its exponents are an eighth as large, so the smaller roundings do not show.
        return (sum, rest);
    }
    (sum, s.mul_add(s, -square).mul_add(slope, square.mul_add(slope_rest, rest)))
}

/// The logarithm to base 2, in two parts.
#[inline(always)]
fn long_log2<F: Format>(split: &Split<F>) -> (F, F) {
    let (s, s_rest) = ratio(split.excess);
    let (factor, factor_rest) = series(s);
    let (sum, lost) = mul_add_exactly(s, factor, split.exponent);
    let at_zero = parts::<F, 2>(&LOG2_E)[0] * F::TWO;
    let derivative = (s * s).horner(&[at_zero; 3]);
    (sum, s_rest.mul_add(derivative, s.mul_add(factor_rest, lost)))
}

/// What the sign of a negative `x`, or of -0, makes of `magnitude = |x|^y`.
#[inline(always)]
fn of_negative<F: Format>(magnitude: F, x: F, y: F) -> F {
    let has_no_root = y.trunc() != y && x < F::ZERO && x > -F::INFINITY;
    let is_odd = (y * F::HALF).trunc().mul_add(-F::TWO, y).abs() == F::ONE;
    let signed = if is_odd { -magnitude } else { magnitude };
    if has_no_root { F::NAN } else { signed }
}

pub fn powf<F: Format>(x: F, y: F) -> F {
    let split = Split::of(x.abs());
    let (log, log_rest) = long_log2(&split);
    let n = Whole::nearest(y, log);
    let fraction = y.mul_add(log_rest, y.mul_add(log, -n.float())).polynomial(&EXP2);
    if n.float().abs() < F::of_int(F::BIAS - 1) && x > F::ZERO {
        return fraction.shifted(n.int());
    }
    cold_path();
    let doublings = y * if split.exponent.abs() < F::INFINITY { log } else { split.exponent };
    let beyond = (doublings * F::INFINITY).at_least(F::ZERO);
    let within = times_two_to(fraction, n.int());
    let magnitude = if doublings.abs() < saturated() { within } else { beyond };
    let magnitude = if y == F::ZERO || x.abs() == F::ONE { F::ONE } else { magnitude };
    if x.high() < 0 { of_negative(magnitude, x, y) } else { magnitude }
}

/// By squaring, in the order of `std`. A constant exponent leaves only the multiplications.
#[inline(always)]
pub fn powi<F: Format>(x: F, exponent: i32) -> F {
    let (mut power, mut square, mut bits) = (F::ONE, x, exponent.unsigned_abs());
    while bits != 0 {
        power = if bits & 1 == 1 { power * square } else { power };
        (square, bits) = (square * square, bits >> 1);
    }
    if exponent < 0 { F::ONE / power } else { power }
}

/// Newton's method, from the hardware's guess for a number near one.
pub fn cbrt<F: Format>(x: F) -> F {
    const THIRD: f64 = 1.0 / 3.0;
    let (normal, shift) = x.abs().normalised();
    let thirds = (normal.exponent() + shift) / 3;
    let cube = normal.shifted(shift - 3 * thirds);
    let log2 = target::log2_approx(cube.to_f64() as f32);
    let improved = |root: F| {
        let square = root * root;
        square.mul_add(-root, cube).mul_add(square.reciprocal() * F::of(THIRD), root)
    };
    let root = improved(F::of(target::exp2_approx(log2 * THIRD as f32).into()));
    let root = if F::IS_SINGLE { root } else { improved(root) };
    if x != F::ZERO && x.abs() < F::INFINITY { root.shifted(thirds).copysign(x) } else { x }
}

/// Both are scaled by a power of two, so that the larger is near one.
pub fn hypot<F: Format>(x: F, y: F) -> F {
    let (x, y) = (x.abs(), y.abs());
    let exponent = x.exponent().max(y.exponent()).clamp(1 - F::BIAS, F::BIAS - 1);
    let (a, b) = (x * F::two_to(-exponent), y * F::two_to(-exponent));
    let length = a.mul_add(a, b * b).sqrt() * F::two_to(exponent);
    if x == F::INFINITY || y == F::INFINITY { F::INFINITY } else { length }
}
