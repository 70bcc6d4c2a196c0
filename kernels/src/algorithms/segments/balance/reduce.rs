//! One result for each segment, in two launches of one kernel.
//!
//! 1. In each tile, a thread folds its chunk from the last boundary on, and a segmented scan tells
//!    every chunk what came before it. Then the threads share out the segments that end in the
//!    tile: each is what came before its last chunk, and less than a chunk more.
//! 2. A segment that crosses tiles has left a piece in each. A thread for each tile joins them.
//!
//! Elements are combined in order, in a pattern that the offsets fix, so floats repeat bit for bit.

use core::ops::Range;

use warpmat_std::prelude::*;

use super::carry::carry_in;
use super::staged::{Reader, Staged};
use super::{CHUNK, SLOTS, THREADS, Tiling};
use crate::algorithms::scan::Running;
use crate::ops::reducers::{Batch, Reducer};

/// Elements that a thread folds at once.
const BATCH: usize = 16;
/// Pieces that a thread has in flight.
const PIECE_BATCH: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Pass {
    /// With a block for each tile.
    WithinTiles,
    /// With a thread for each tile.
    AcrossTiles,
}

/// One launch of a reduction whose reducer has states `S`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Reduction<S> {
    pub tiling: Tiling,
    /// For each tile, the elements up to its first boundary, if their segment began earlier.
    pub heads: GlobalMut<S>,
    /// For each tile, the elements after its last boundary.
    pub tails: GlobalMut<S>,
    pub pass: Pass,
}

impl<S> Reduction<S> {
    /// The same memory, for states of another type.
    pub fn cast<U>(self) -> Reduction<U> {
        let Self { tiling, heads, tails, pass } = self;
        Reduction { tiling, heads: heads.cast(), tails: tails.cast(), pass }
    }
}

/// Reduces the elements that `reader` has, and hands `store` each segment's number,
/// its elements and its result.
///
/// # Safety
/// Every thread must call it, in blocks of [`THREADS`] on the grid of its [`Pass`], and the passes
/// must come in order. The tiling must be [valid](Tiling), with a head and a tail for each tile.
#[inline(always)]
pub unsafe fn reduce_segments<R: Reducer>(
    reduction: Reduction<R::State>,
    reducer: R,
    reader: impl Reader<R::Item>,
    store: impl Fn(u64, Range<u64>, R::Output),
) {
    let finish = |segment, elements: Range<u64>, state| {
        let count = elements.end - elements.start;
        store(segment, elements, reducer.finish(state, count));
    };
    match reduction.pass {
        Pass::WithinTiles => within_tile(reduction, reducer, reader, finish),
        Pass::AcrossTiles => across_tiles(reduction, reducer, finish),
    }
}

/// # Safety
/// As for [`reduce_segments`].
#[inline(always)]
unsafe fn within_tile<R: Reducer>(
    Reduction { tiling, heads, tails, .. }: Reduction<R::State>,
    reducer: R,
    reader: impl Reader<R::Item>,
    finish: impl Fn(u64, Range<u64>, R::State),
) {
    let before_chunks = shared![R::State; THREADS];
    let (index, thread) = (u64::from(block::index()), thread::thread_idx_x());
    let merge = |earlier, later| reducer.merge(earlier, later);
    let staged = Staged::load(&tiling, index, reader);
    let tile = staged.tile;

    let state = fold(reducer, reducer.identity(), &staged, staged.chunk_tail());
    let own = Running { state, restarts: staged.boundaries };
    let before = carry_in(own, reducer.identity(), merge);
    before_chunks.store(thread, before.state);
    block::sync();
    if thread == THREADS - 1 {
        tails.store(index, before.then(own, merge).state);
    }

    let mut segment = thread;
    while segment < tile.ends {
        let Range { start, end } = staged.places_of(segment);
        let (chunk, chunk_start) = (end / CHUNK, end - end % CHUNK);
        let state =
            if start < chunk_start { before_chunks.load(chunk) } else { reducer.identity() };
        let state = fold(reducer, state, &staged, start.max(chunk_start)..end);
        if segment == 0 && staged.first_start < tile.first_element {
            heads.store(index, state);
        } else {
            let element = |place| tile.first_element + u64::from(place);
            finish(tile.first_segment + u64::from(segment), element(start)..element(end), state);
        }
        segment += THREADS;
    }
}

/// # Safety
/// The places must hold staged elements, of a type that may be all zeros.
unsafe fn fold<R: Reducer>(
    reducer: R,
    mut state: R::State,
    staged: &Staged<R::Item>,
    Range { mut start, end }: Range<u32>,
) -> R::State {
    while start < end {
        let count = (end - start).min(BATCH as u32);
        let mut batch = Batch::leading(core::mem::zeroed::<[R::Item; BATCH]>(), count);
        // True already; saying so spares a reducer the search for the first element.
        batch.present |= 1;
        for slot in 0..BATCH {
            if batch.has(slot) {
                batch.items[slot] = staged.values.at(start).load(slot);
            }
        }
        let position = |slot| staged.tile.first_element + u64::from(start + slot);
        state = reducer.fold(state, batch, position);
        start += BATCH as u32;
    }
    state
}

/// # Safety
/// As for [`reduce_segments`].
#[inline(always)]
unsafe fn across_tiles<R: Reducer>(
    Reduction { tiling, heads, tails, .. }: Reduction<R::State>,
    reducer: R,
    finish: impl Fn(u64, Range<u64>, R::State),
) {
    let merge = |earlier, later| reducer.merge(earlier, later);
    let (index, tiles) = (grid::thread_index(), tiling.tiles());
    let first = index - u64::from(thread::thread_idx_x());

    // Only the block in which a segment ends gathers its earlier pieces, so each is read once.
    let open = tiling.cuts.load(first);
    let mut before_block = reducer.identity();
    if tiling.cuts.load((first + u64::from(THREADS)).min(tiles)) > open {
        let began_in = (tiling.offsets.load(open) + open) / u64::from(SLOTS);
        before_block = join(reducer, tails.at(began_in), (first - began_in) as u32);
    }

    let tile = tiling.tile(index.min(tiles - 1));
    let own = Running { state: tails.load(index.min(tiles - 1)), restarts: tile.ends };
    let before = carry_in(own, reducer.identity(), merge);
    let elements = tiling.elements_of(tile.first_segment);
    if index < tiles && tile.ends > 0 && elements.start < tile.first_element {
        let before = Running { state: before_block, restarts: 0 }.then(before, merge);
        finish(tile.first_segment, elements, merge(before.state, heads.load(index)));
    }
}

/// Merges `len` pieces in order, for every thread of the block.
///
/// # Safety
/// The block must call it, with that many pieces. A barrier must come before it if [`carry_in`]
/// did.
unsafe fn join<R: Reducer>(reducer: R, pieces: GlobalMut<R::State>, len: u32) -> R::State {
    let share = len.div_ceil(THREADS);
    let mut next = thread::thread_idx_x() * share;
    let end = (next + share).min(len);
    let mut state = reducer.identity();
    while next < end {
        let mut batch = [reducer.identity(); PIECE_BATCH];
        for slot in 0..PIECE_BATCH {
            if next + (slot as u32) < end {
                batch[slot] = pieces.at(next).load(slot);
            }
        }
        for &piece in &batch {
            state = reducer.merge(state, piece);
        }
        next += PIECE_BATCH as u32;
    }
    let merge = |earlier, later| reducer.merge(earlier, later);
    let before = carry_in(Running { state, restarts: 0 }, reducer.identity(), merge);
    block::broadcast(merge(before.state, state), THREADS - 1)
}
