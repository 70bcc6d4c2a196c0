//! The kernels that reduce arrays with a built-in reducer.

use warpmat_std::prelude::*;

use super::{Job, Joined, Outcome, Pairs, Reducer, THREADS, Targets, reduce};
use crate::Value;

/// # Safety
/// As for [`reduce`], and the targets must [fit](Outcome::fits).
#[kernel(unlisted, threads = THREADS, min_blocks = R::MIN_BLOCKS)]
pub unsafe fn reduce_axes<R: Reducer<Item: Value, Output: Outcome>>(
    reducer: R,
    source: Global<R::Item>,
    targets: Targets,
    job: Job,
) {
    reduce(reducer, source, targets, job);
}

/// The same for the elements of two arrays.
///
/// # Safety
/// As for [`reduce_axes()`].
#[kernel(unlisted, threads = THREADS, min_blocks = R::MIN_BLOCKS)]
pub unsafe fn reduce_pairs<T: Value, R: Reducer<Item: Joined<T>, Output: Outcome>>(
    reducer: R,
    source: Pairs<T, R::Item>,
    targets: Targets,
    job: Job,
) {
    reduce(reducer, source, targets, job);
}
