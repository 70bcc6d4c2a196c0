//! The kernels that reduce arrays with a built-in reducer.

use warpmat_std::prelude::*;

use super::algorithm::{reduce_in_teams, reduce_short};
use super::{CELL, Job, Joined, Outcome, Pairs, ReducePlan, Reducer, THREADS, Targets, reduce};
use crate::Value;
use crate::closure::heaviest_variant;

/// # Safety
/// As for [`reduce`], with outputs that are not short. The targets must [fit](Outcome::fits).
#[kernel(unlisted, threads = THREADS, min_blocks = R::MIN_BLOCKS)]
pub unsafe fn reduce_axes<R: Reducer<Item: Value, Output: Outcome>>(
    reducer: R,
    source: Global<R::Item>,
    targets: Targets,
    job: Job,
) {
    reduce_in_teams(reducer, source, targets, job);
}

/// Sixteen elements are in flight, each with its address.
const fn short_blocks<R: Reducer>() -> u32 {
    if size_of::<R::Item>() >= size_of::<f64>() || R::MIN_BLOCKS < 3 { 2 } else { 3 }
}

/// # Safety
/// As for [`reduce_axes()`], but for outputs that are short. The launch must have their [variant](super::Short::variant).
#[kernel(unlisted, threads = THREADS, min_blocks = short_blocks::<R>())]
pub unsafe fn reduce_short_axes<R: Reducer<Item: Value, Output: Outcome>>(
    reducer: R,
    source: Global<R::Item>,
    targets: Targets,
    job: Job,
) {
    heaviest_variant!(
        super::needs::cells_per_line::<R, Global<R::Item>, { super::LANES }>() * CELL
    );
    reduce_short(
        reducer,
        source,
        targets,
        ReducePlan { short: job.plan.short.known(), ..job.plan },
    );
}

/// The same for the elements of two arrays.
///
/// # Safety
/// As for [`reduce`], and the targets must [fit](Outcome::fits).
#[kernel(unlisted, threads = THREADS, min_blocks = R::MIN_BLOCKS)]
pub unsafe fn reduce_pairs<T: Value, R: Reducer<Item: Joined<T>, Output: Outcome>>(
    reducer: R,
    source: Pairs<T, R::Item>,
    targets: Targets,
    job: Job,
) {
    reduce(reducer, source, targets, job);
}
