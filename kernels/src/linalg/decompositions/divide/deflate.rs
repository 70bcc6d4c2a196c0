//! Sets aside the eigenvalues of two halves that joining them leaves as they are, to working precision.
//!
//! Those are the ones with a negligible z, and all but one of each cluster: the eigenvalues that round to the same multiple
//! of the tolerance. Rounding needs no chain of comparisons, so each entry finds its cluster by itself.

use warpmat_std::prelude::*;

use super::{Level, Member, Pole, THREADS};

/// In epsilons of the norm.
const TOLERANCE: f64 = 2.0;

/// Writes the members and the poles.
///
/// # Safety
/// The halves must have been solved.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn deflate(level: Level) {
    let (level, entry) = level.entry();
    let (half, order) = (level.size / 2, u64::from(level.matrices.padded_order));
    let between = level.matrices.above(entry.first / order, (entry.first % order) as u32 + half);
    let value = |other: u32| level.halves.load(other).value;
    let larger =
        |norm: f64, _, value: f64| if value.is_finite() { norm.max(value.abs()) } else { norm };
    let norm = entry.scan(between.abs().max(level.epsilon), value, larger, f64::max);
    let tolerance = TOLERANCE * level.epsilon * norm;

    let per_tolerance = 1.0 / tolerance;
    let bucket_and_z = |other: u32| {
        let pair = level.halves.load(other);
        let z = if other < half { pair.ends[1] } else { pair.ends[0] * between.signum() };
        let bucket = GpuFloat::round_ties_even(pair.value * per_tolerance);
        (bucket, if (between * z).abs() > tolerance { z } else { 0.0 })
    };
    let (bucket, z) = bucket_and_z(entry.index);
    let (earlier, total, leader) = entry.scan(
        (0.0, 0.0, entry.index),
        bucket_and_z,
        |(earlier, total, leader), other, theirs| match theirs {
            _ if theirs.0 != bucket || theirs.1 == 0.0 || z == 0.0 => (earlier, total, leader),
            (_, z) if other < entry.index => (earlier + z * z, total + z * z, leader.min(other)),
            (_, z) => (earlier, total + z * z, leader),
        },
        |a, b| (a.0 + b.0, a.1 + b.1, a.2.min(b.2)),
    );
    if entry.is_writer() {
        let weight = if leader == entry.index { between.abs() * total } else { 0.0 };
        // Each member's share of its leader's z.
        let (unit, earlier) =
            if z == 0.0 { (0.0, 0.0) } else { (1.0 / GpuFloat::sqrt(total), earlier / total) };
        level.members.store(entry.index, Member { z: z * unit, earlier, leader });
        level.poles.store(entry.index, Pole { position: value(entry.index), weight });
    }
}
