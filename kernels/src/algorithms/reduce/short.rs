//! Outputs of very few elements, such as the lengths of points in space.
//!
//! One such output a thread would keep too few loads in flight. So a thread loads several cells of
//! four elements at once, one or two cells an output, and then folds them in a rolled loop.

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
    steps: [i64; W],
    /// From one element of an output to the next.
    strides: [i64; W],
    cells: [Cell<W>; MAX_CELLS],
    /// Not a constant, so that ptxas leaves their loop rolled.
    cell_count: u32,
}

/// How far a cell lies from a thread's first, in places and in outputs.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
struct Cell<const W: usize> {
    places: [i64; W],
    outputs: u64,
}

/// The elements of its output that come before a cell, and those in it.
#[inline]
fn extent(cell: u32, count: u32) -> (u32, u32) {
    let skipped = if count > CELL as u32 { cell % 2 * CELL as u32 } else { 0 };
    (skipped, (count - skipped).min(CELL as u32))
}

const fn cells(slots: usize) -> usize {
    if slots / CELL < MAX_CELLS { slots / CELL } else { MAX_CELLS }
}

impl<const W: usize> Short<W> {
    pub const NONE: Self = Self {
        spacing: 0,
        steps: [0; W],
        strides: [0; W],
        cells: [Cell { places: [0; W], outputs: 0 }; MAX_CELLS],
        cell_count: 0,
    };

    /// For outputs of `count` elements, at least one.
    pub fn new(
        spacing: u64,
        steps: [i64; W],
        (count, strides): (usize, [i64; W]),
        slots: usize,
    ) -> Self {
        let cell_count = cells(slots) as u32;
        let cells = from_fn(|cell| {
            let (later, (skipped, _)) =
                (cell / count.div_ceil(CELL), extent(cell as u32, count as u32));
            let places = advanced(advanced([0; W], steps, later as i64), strides, skipped.into());
            Cell { places, outputs: later as u64 * spacing }
        });
        Self { spacing, steps, strides, cells, cell_count }
    }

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
    let (Short { spacing, steps, strides, .. }, count) = (plan.short, plan.count as u32);
    let mut loaded: [[R::Item; CELL]; MAX_CELLS] = from_fn(|cell| {
        let cell = cell.min(cells(S::SLOTS).max(1) - 1);
        let Cell { places, outputs } = plan.short.cells[cell];
        // The first cell stands in for one past the end.
        let exists = output + outputs < plan.output_count;
        let start = from_fn(|lane| origin[lane] + if exists { places[lane] } else { 0 });
        source.load_few(start, strides, extent(cell as u32, count).1)
    });

    let (mut state, mut cell) = (reducer.identity(), 0);
    while cell < plan.short.cell_count && output < plan.output_count {
        let (skipped, len) = extent(cell, count);
        state = reducer.fold(state, Batch::leading(loaded[0], len), |slot| (skipped + slot).into());
        if skipped + len == count {
            sink.store(results, reducer.finish(state, plan.count));
            (state, output) = (reducer.identity(), output + spacing);
            results = [results[0] + steps[W - 2], results[1] + steps[W - 1]];
        }
        // Registers cannot be indexed, so the cells go round instead. Were they only to move up, LLVM would peel
        // the loop, and put off each load until its turn.
        loaded = from_fn(|own| loaded[(own + 1) % cells(S::SLOTS).max(1)]);
        cell += 1;
    }
}
