//! The kernel that reduces segments with a built-in reducer.

use core::ops::Range;

use warpmat_std::prelude::*;

use super::balance::{Reader, Reduction, THREADS, reduce_segments};
use crate::Value;
use crate::algorithms::reduce::{Outcome, Targets};
use crate::ops::reducers::{Batch, Reducer};

/// Positions count within their segment. Unless `is_present` is null, it marks the segments that
/// are not empty.
///
/// # Safety
/// As for [`reduce_segments`], with a value for each element. The targets must
/// [fit](Outcome::fits), and they and the marks have room for each segment.
#[kernel(unlisted, threads = THREADS, min_blocks = R::SEGMENT_BLOCKS)]
pub unsafe fn reduce_each<R: Reducer<Item: Value, Output: Outcome>>(
    reducer: R,
    values: Global<R::Item>,
    targets: Targets,
    is_present: GlobalMut<bool>,
    job: Reduction<R::State>,
) {
    let load = |element: u64| values.load(element);
    if const { size_of::<R::Item>() <= size_of::<u64>() } {
        reduce_and_store(job, reducer, load, targets, is_present);
    } else {
        reduce_and_store(
            job,
            Fetching::new(reducer, &load),
            |element: u64| element,
            targets,
            is_present,
        );
    }
}

/// # Safety
/// As for [`reduce_each()`].
#[inline(always)]
pub unsafe fn reduce_and_store<R: Reducer<Output: Outcome>>(
    job: Reduction<R::State>,
    reducer: R,
    reader: impl Reader<R::Item>,
    targets: Targets,
    is_present: GlobalMut<bool>,
) {
    reduce_segments(job, reducer, reader, |segment, elements: Range<u64>, output| {
        output.counted_from(elements.start).store(targets, [segment as i64; 2]);
        if is_present.address() != 0 {
            is_present.store(segment, !elements.is_empty());
        }
    });
}

/// For elements so wide that a tile of them would not fit shared memory: their indices stand in.
#[derive(Clone, Copy)]
pub struct Fetching<R, F> {
    reducer: R,
    fetch: F,
}

impl<R, F> Fetching<R, F> {
    #[inline(always)]
    pub fn new(reducer: R, fetch: F) -> Self {
        Self { reducer, fetch }
    }
}

impl<R: Reducer, F: Fn(u64) -> R::Item + Copy> Reducer for Fetching<R, F> {
    type Item = u64;
    type State = R::State;
    type Output = R::Output;

    fn identity(&self) -> R::State {
        self.reducer.identity()
    }

    fn fold<const N: usize>(
        &self,
        state: R::State,
        batch: Batch<u64, N>,
        position: impl Fn(u32) -> u64,
    ) -> R::State {
        // An absent slot holds index 0, and there are values if there is a batch.
        self.reducer.fold(state, batch.map(self.fetch), position)
    }

    fn merge(&self, earlier: R::State, later: R::State) -> R::State {
        self.reducer.merge(earlier, later)
    }

    fn finish(&self, state: R::State, count: u64) -> R::Output {
        self.reducer.finish(state, count)
    }
}
