//! Outputs of very few elements, such as the lengths of points in space.
//!
//! One such output a thread would keep too few loads in flight. So a thread loads several cells of
//! four elements at once, one or two cells an output, and then folds them in a rolled loop.

use warpmat_std::thread;

use super::{Batch, ReducePlan, Reducer, Sink, Source};
use crate::array::from_fn;
use crate::indexer::advanced;

const CELL: usize = 4;
const MAX_CELLS: usize = 4;

/// The outputs of one thread, which lie evenly apart along the outermost axis that is kept.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Short<const W: usize> {
    /// From one output of a thread to the next, and so also the number of threads. Zero if the
    /// outputs are not short.
    pub spacing: u64,
    /// The same step, in the offsets of [`ReducePlan::outputs`].
    pub steps: [i64; W],
    /// From one element of an output to the next.
    pub strides: [i64; W],
}

const fn cells(slots: usize) -> usize {
    if slots / CELL < MAX_CELLS { slots / CELL } else { MAX_CELLS }
}

impl<const W: usize> Short<W> {
    pub const NONE: Self = Self { spacing: 0, steps: [0; W], strides: [0; W] };

    /// How many outputs of `count` elements a thread can take, given [`Source::SLOTS`].
    pub fn outputs_per_thread(count: usize, slots: usize) -> usize {
        cells(slots) / count.div_ceil(CELL).max(1)
    }
}

/// Reduces `output`, whose offsets are given, and the thread's further ones.
///
/// # Safety
/// `output` must be below the spacing, and the plan describe the source and the sink.
#[inline]
pub(super) unsafe fn reduce_short<R: Reducer, S: Source<W, Item = R::Item>, const W: usize>(
    (reducer, source, sink): (R, S, impl Sink<R::Output>),
    plan: &ReducePlan<W>,
    mut output: u64,
    origin: [i64; W],
) {
    let mut results = [origin[W - 2], origin[W - 1]];
    let Short { spacing, steps, strides } = plan.short;
    let count = plan.count as u32;
    let has_two_cells = count > CELL as u32;
    // The elements of its output that come before a cell, and those in it.
    let extent = |cell: u32| {
        let skipped = if has_two_cells { cell % 2 * CELL as u32 } else { 0 };
        (skipped, (count - skipped).min(CELL as u32))
    };
    let mut loaded: [[R::Item; CELL]; MAX_CELLS] = from_fn(|cell| {
        let (skipped, len) = extent(cell as u32);
        let later = if has_two_cells { cell / 2 } else { cell } as i64;
        let exists = cell < cells(S::SLOTS) && output + later as u64 * spacing < plan.output_count;
        let start = advanced(advanced(origin, steps, later), strides, skipped.into());
        source.load_elements::<CELL, false>(start, strides, if exists { len } else { 0 })
    });

    let (mut state, mut cell) = (reducer.identity(), 0);
    while cell < thread::opaque(cells(S::SLOTS) as u32) && output < plan.output_count {
        let (skipped, len) = extent(cell);
        state = reducer.fold(state, Batch::leading(loaded[0], len), |slot| (skipped + slot).into());
        if skipped + len == count {
            sink.store(results, reducer.finish(state, plan.count));
            (state, output) = (reducer.identity(), output + spacing);
            results = [results[0] + steps[W - 2], results[1] + steps[W - 1]];
        }
        // Registers cannot be indexed, so the cells move up instead.
        for next in 1..cells(S::SLOTS) {
            loaded[next - 1] = loaded[next];
        }
        cell += 1;
    }
}
