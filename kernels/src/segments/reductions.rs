//! The kernel that reduces segments with a built-in reducer.

use core::ops::Range;

use warpmat_std::prelude::*;

use super::balance::{Reduction, THREADS, reduce_segments};
use crate::Scalar;
use crate::reduce::{Outcome, Reducer, Targets};

/// Positions count within their segment. Unless `is_present` is null, it marks the segments that
/// are not empty.
///
/// # Safety
/// As for [`reduce_segments`], with a value for each element. The targets must
/// [fit](Outcome::fits), and they and the marks have room for each segment.
#[kernel(unlisted, threads = THREADS, min_blocks = R::SEGMENT_BLOCKS)]
pub unsafe fn reduce_each<R: Reducer<Item: Scalar, Output: Outcome>>(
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
    reduce_segments(job, reducer, |element| values.load(element), store);
}
