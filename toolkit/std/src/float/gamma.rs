//! The logarithm of the gamma function, and its derivative.
//!
//! Large arguments take Stirling's form. Modest ones take a polynomial times the factors that hold
//! the function's zeros, and those near zero first step up by one. Negative ones are reflected, in
//! a branch.

use core::f64::consts::PI;
use core::hint::cold_path;

use super::coefficients::{
    DIGAMMA_FAR, DIGAMMA_NEAR, DIGAMMA_ROOT, GAMMA_END, GAMMA_POLE, GAMMA_START, LGAMMA_FAR,
    LGAMMA_NEAR,
};
use super::format::{Format, parts};
use super::log::{Split, ln};
use super::trig::modest_sin_cos;

/// `(ln(2 pi) - 1) / 2`.
const STIRLING_OFFSET: f64 = 0.418_938_533_204_672_7;

/// An argument on its way to the polynomials.
struct Argument<F> {
    is_reflected: bool,
    /// After any reflection.
    x: F,
    is_stepped: bool,
    /// After any step, less one: unlike the sum, this is exact.
    less_one: F,
}

impl<F: Format> Argument<F> {
    #[inline(always)]
    fn of(x: F) -> Self {
        let is_reflected = x < F::of(GAMMA_START - 1.0);
        let x = if is_reflected { -x } else { x };
        let is_stepped = x < F::of(GAMMA_START);
        Self { is_reflected, x, is_stepped, less_one: if is_stepped { x } else { x - F::ONE } }
    }

    /// What the polynomials for modest arguments take.
    #[inline(always)]
    fn mapped(&self) -> F {
        (self.less_one - F::ONE).over(self.less_one + F::of(1.0 + GAMMA_POLE))
    }
}

/// The sine and cosine of `pi x`, up to a common sign.
#[inline(always)]
fn of_half_turns<F: Format>(x: F) -> (F, F) {
    modest_sin_cos((x - x.round_ties_even()) * F::of(PI))
}

pub fn lgamma<F: Format>(x: F) -> F {
    let argument = Argument::of(x);
    let Argument { x, less_one, .. } = argument;
    let near = less_one.mul_add(less_one, -less_one) * argument.mapped().polynomial(&LGAMMA_NEAR);
    let (split, inverse) = (Split::of(x.abs()), x.at_most(F::ONE / F::EPSILON).reciprocal());
    let rest = (inverse * inverse).polynomial(&LGAMMA_FAR).mul_add(inverse, F::of(STIRLING_OFFSET));
    let far = (x - F::HALF).mul_add(split.ln_plus(-F::ONE), rest);
    let near = if argument.is_stepped { near - split.ln() } else { near };
    let value = if x < F::of(GAMMA_END) { near } else { far };
    if !argument.is_reflected {
        return value;
    }
    cold_path();
    let sine = of_half_turns(x).0.abs();
    if sine > F::ZERO { -ln(sine * x * F::of(1.0 / PI)) - value } else { F::INFINITY }
}

pub fn digamma<F: Format>(x: F) -> F {
    let argument = Argument::of(x);
    let (x, inverse) = (argument.x, F::ONE / argument.x);
    let [root, root_rest] = parts::<F, 2>(&DIGAMMA_ROOT);
    let from_root = argument.less_one - (root - F::ONE) - root_rest;
    let step = if argument.is_stepped { -inverse } else { F::ZERO };
    let near = from_root.mul_add(argument.mapped().polynomial(&DIGAMMA_NEAR), step);
    let rest = (inverse * inverse).polynomial(&DIGAMMA_FAR).mul_add(inverse, -F::HALF);
    let far = rest.mul_add(inverse, ln(x));
    let value = if x < F::of(GAMMA_END) { near } else { far };
    if !argument.is_reflected {
        return value;
    }
    cold_path();
    let (sine, cosine) = of_half_turns(x);
    if sine == F::ZERO { F::NAN } else { cosine.over(sine).mul_add(F::of(PI), value + inverse) }
}
