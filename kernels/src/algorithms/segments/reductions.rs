//! The kernel that reduces segments with a built-in reducer.

use core::ops::Range;

use warpmat_std::prelude::*;

use super::balance::{Reduction, THREADS, reduce_segments};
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
    let store = |segment: u64, elements: Range<u64>, output: R::Output| {
        output.counted_from(elements.start).store(targets, [segment as i64; 2]);
        if is_present.address() != 0 {
            is_present.store(segment, !elements.is_empty());
        }
    };
    if const { size_of::<R::Item>() <= size_of::<u64>() } {
        reduce_segments(job, reducer, |element| values.load(element), store);
    } else {
        reduce_segments(job, ByIndex { reducer, values }, |element| element, store);
    }
}

/// For elements so wide that a tile of them would not fit shared memory: their indices stand in. Only
/// [`reduce_each()`] makes one, whose caller vouches for the values.
#[derive(Clone, Copy)]
struct ByIndex<R: Reducer> {
    reducer: R,
    values: Global<R::Item>,
}

impl<R: Reducer<Item: Value>> Reducer for ByIndex<R> {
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
        // SAFETY: an absent slot holds index 0, and there are values if there is a batch.
        self.reducer.fold(state, batch.map(|index| unsafe { self.values.load(index) }), position)
    }

    fn merge(&self, earlier: R::State, later: R::State) -> R::State {
        self.reducer.merge(earlier, later)
    }

    fn finish(&self, state: R::State, count: u64) -> R::Output {
        self.reducer.finish(state, count)
    }
}
