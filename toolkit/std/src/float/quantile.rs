//! The inverses of the error function and of the normal distribution.
//!
//! Both go by the depth `w = -ln(1 - x^2)`, as Giles proposed. In the centre, `erfinv(x) / x` is a
//! polynomial in `w`. The tails, a third of a percent of the range, take a branch: there the result
//! is nearly `sqrt(w)`.

use core::f64::consts::SQRT_2;
use core::hint::cold_path;

use super::coefficients::{
    CENTRE_END, CENTRE_ORIGIN, ERFINV_CENTRE, ERFINV_FAR_TAIL, ERFINV_TAIL, TAIL_END, TAIL_ORIGIN,
};
use super::format::Format;
use super::log::Split;

/// `sqrt(factor) erfinv(x)`, from `scaled = sqrt(factor) x` and `room = 1 - x^2`.
#[inline(always)]
fn inverse<F: Format>(scaled: F, room: F, factor: F) -> F {
    let from_origin = -Split::of(room).ln_plus(F::of(CENTRE_ORIGIN));
    if from_origin < F::of(CENTRE_END - CENTRE_ORIGIN) {
        return scaled * from_origin.polynomial(&ERFINV_CENTRE);
    }
    cold_path();
    let depth = from_origin + F::of(CENTRE_ORIGIN);
    let t = depth.sqrt().rsqrt() - F::of(TAIL_ORIGIN);
    let is_far = !F::IS_SINGLE && depth > F::of(TAIL_END);
    let excess = if is_far { t.polynomial(&ERFINV_FAR_TAIL) } else { t.polynomial(&ERFINV_TAIL) };
    let root = (depth * factor).sqrt();
    (if depth == F::INFINITY { depth } else { root.mul_add(excess, root) }).copysign(scaled)
}

pub fn erfinv<F: Format>(x: F) -> F {
    inverse(x, x.mul_add(-x, F::ONE), F::ONE)
}

/// With `x = 2p - 1`, which is never formed, as it would drop a small `p`.
pub fn normal_quantile<F: Format>(p: F) -> F {
    let scaled = p.mul_add(F::of(2.0 * SQRT_2), F::of(-SQRT_2));
    inverse(scaled, p.mul_add(-p, p) * F::of(4.0), F::TWO)
}
