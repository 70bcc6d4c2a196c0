//! Solves the secular equation 1 + Σ weight / (position - λ) = 0, which has a root above each pole.
//!
//! A step replaces the poles on each side by the nearest one and a constant, with the same sum and slope: Li's middle way.
//! One that would leave the bracket of the root halves that instead.

use warpmat_std::prelude::*;

use super::{Entry, Level, Pole, Root, THREADS, add};
use crate::linalg::factors::Status;

/// Five are usual. Halving alone needs fewer than these to find all digits of the least offset.
const MOST_STEPS: u32 = 400;
/// The rounding errors of the sum, relative to its terms.
const NOISE: f64 = 4.0 * f64::EPSILON;

/// Writes the roots. An entry with no weight keeps its eigenvalue.
///
/// # Safety
/// The poles must have been written.
#[kernel(unlisted, threads = THREADS, min_blocks = 6)]
pub unsafe fn find_roots(level: Level, converged: Status) {
    let (level, entry) = level.entry();
    let poles = level.poles.read_only();
    let own = poles.load(entry.index);
    let (next, total) = entry.scan(
        (f64::INFINITY, 0.0),
        |other| poles.load(other),
        |(next, total), _, Pole { position, weight }| {
            (
                if weight > 0.0 && position > own.position { next.min(position) } else { next },
                total + weight,
            )
        },
        |a, b| (a.0.min(b.0), a.1 + b.1),
    );

    // The last root lies within the total weight, so both kinds start in the middle of their brackets.
    let (gap, is_last) = (next - own.position, next == f64::INFINITY);
    let reach = if is_last { 2.0 * total } else { gap };
    let (mut root, mut bracket) =
        (Root { origin: own.position, offset: 0.5 * reach }, [0.0, reach]);
    let mut is_done = own.weight == 0.0;
    for step in 0..MOST_STEPS {
        if warp::all(is_done) {
            break;
        }
        let [below, above, slope_below, slope_above] = evaluate(entry, poles, own.position, root);
        let value = 1.0 + below + above;
        if is_done || value.abs() <= NOISE * (1.0 + above - below) {
            is_done = true;
            continue;
        }
        if step == 0 && value < 0.0 && !is_last {
            (root, bracket) = (Root { origin: next, offset: -0.5 * gap }, [-gap, 0.0]);
        }
        bracket = if value < 0.0 { [root.offset, bracket[1]] } else { [bracket[0], root.offset] };

        let (to_below, to_above) =
            (root.minus(own.position), if is_last { 0.0 } else { -root.minus(next) });
        let constant = value + to_below * slope_below - to_above * slope_above;
        let weights = [to_below * to_below * slope_below, to_above * to_above * slope_above];
        let guess = match root.offset < 0.0 {
            _ if is_last => weights[0] / constant,
            false => root_between(constant, weights, gap),
            true => -root_between(-constant, [weights[1], weights[0]], gap),
        };
        let is_inside = bracket[0] < guess && guess < bracket[1];
        let offset = if is_inside { guess } else { 0.5 * (bracket[0] + bracket[1]) };
        let has_settled = |new: f64| (new - root.offset).abs() <= f64::EPSILON * root.offset.abs();
        is_done = has_settled(guess) || has_settled(offset);
        if !is_done {
            root.offset = offset;
        }
    }
    if entry.is_writer() {
        level.roots.store(
            entry.index,
            if own.weight == 0.0 { Root { offset: 0.0, ..root } } else { root },
        );
        if !is_done {
            converged.report(entry.first / u64::from(level.matrices.padded_order), 0);
        }
    }
}

/// The sums at `root` of the terms up to the position `own` and of those above it, and then their slopes.
///
/// # Safety
/// The warp must call it.
unsafe fn evaluate(entry: Entry, poles: Global<Pole>, own: f64, root: Root) -> [f64; 4] {
    let term = |other| {
        let Pole { position, weight } = poles.load(other);
        let reciprocal = -1.0 / if weight > 0.0 { root.minus(position) } else { 1.0 };
        let (term, slope) = (weight * reciprocal, weight * reciprocal * reciprocal);
        if position <= own { [term, 0.0, slope, 0.0] } else { [0.0, term, 0.0, slope] }
    };
    entry.scan([0.0; 4], term, |sums, _, term| add(sums, term), add)
}

/// The x between 0 and `gap` with `constant - near / x + far / (gap - x) = 0`.
fn root_between(constant: f64, [near, far]: [f64; 2], gap: f64) -> f64 {
    let (linear, skew) = (constant * gap + near + far, constant * gap - near + far);
    let root = GpuFloat::sqrt(skew * skew + 4.0 * near * far);
    let (above, below) = if linear > 0.0 {
        (2.0 * near * gap, linear + root)
    } else {
        (linear - root, 2.0 * constant)
    };
    above / below
}
