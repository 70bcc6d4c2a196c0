//! The eigenvectors of two joined halves, in terms of those of the halves.

use warpmat_std::prelude::*;

use super::{Eigenpair, Level, Pole, THREADS, add};
use crate::Real;
use crate::array::in_batches;

/// Writes the terms, by Löwner's formula.
///
/// # Safety
/// The roots must have been written.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn refit_terms(level: Level) {
    let (level, entry) = level.entry();
    let (poles, roots) = (level.poles.read_only(), level.roots.read_only());
    let member = level.members.load(entry.index);
    let position = poles.load(member.leader).position;
    let factor = |other| {
        let (pole, distance) = (poles.load(other), roots.load(other).minus(position));
        let gap = if other == member.leader { 1.0 } else { pole.position - position };
        if pole.weight > 0.0 && member.z != 0.0 { distance / gap } else { 1.0 }
    };
    let square = entry.scan(1.0, factor, |product, _, factor| product * factor, |a, b| a * b);
    if entry.is_writer() {
        level
            .terms
            .store(entry.index, Pole { position, weight: member.z * GpuFloat::sqrt(square) });
    }
}

/// Writes the ascending `pairs` of each join, and their `values`. Unless it is null, `vectors` gets two contiguous matrices
/// for each join, with a row for each new vector: how much it takes of each vector of the first half, and of the second.
///
/// # Safety
/// The terms must have been written.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn form_vectors<T: Real>(
    level: Level,
    pairs: GlobalMut<Eigenpair>,
    values: GlobalMut<T>,
    vectors: GlobalMut<T>,
) {
    let (level, entry) = level.entry();
    let (members, roots, terms) =
        (level.members.read_only(), level.roots.read_only(), level.terms.read_only());
    let (own, root, half) = (members.load(entry.index), roots.load(entry.index), level.size / 2);
    let component = |other: u32| {
        if own.leader == entry.index && own.z != 0.0 {
            let term = terms.load(other);
            return term.weight / if term.weight == 0.0 { 1.0 } else { root.minus(term.position) };
        }
        // A later member of a cluster gets what is orthogonal to z among itself and the earlier ones.
        let theirs = members.load(other);
        match other == entry.index {
            true if own.z == 0.0 => 1.0,
            true => own.earlier,
            false if theirs.leader == own.leader && other < entry.index => -own.z * theirs.z,
            false => 0.0,
        }
    };

    let value = root.minus(0.0);
    let sums = |other: u32| {
        let (component, ends) = (component(other), level.halves.load(other).ends);
        let ends =
            if other < half { [component * ends[0], 0.0] } else { [0.0, component * ends[1]] };
        let precedes = (roots.load(other).minus(0.0), other) < (value, entry.index);
        [component * component, ends[0], ends[1], f64::from(u32::from(precedes))]
    };
    let [square, first, last, place] =
        entry.scan([0.0; 4], sums, |total, _, sums| add(total, sums), add);
    let (unit, place) = (1.0 / GpuFloat::sqrt(square), place as u32);
    if entry.is_writer() {
        pairs.at(entry.first).store(place, Eigenpair { value, ends: [first * unit, last * unit] });
        values.at(entry.first).store(place, T::from_f64(value));
    }
    if entry.is_real && vectors.address() != 0 {
        let (size, half_len) = (u64::from(level.size), u64::from(half));
        let row = vectors.at(entry.first * size + u64::from(place) * half_len);
        in_batches::<{ super::BATCH }, _>(entry.others, component, |other, component| {
            let skipped = if other < half { 0 } else { (size - 1) * half_len };
            row.at(skipped).store(other, T::from_f64(component * unit));
        });
    }
}
