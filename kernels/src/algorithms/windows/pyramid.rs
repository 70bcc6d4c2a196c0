//! The totals of chunks of elements, of pairs of those, and so on. Any range is a few elements and two totals a level.

use core::ops::Range;

use warpmat_std::prelude::*;

use super::Windows;
use crate::Value;
use crate::algorithms::map::convert::AnyArray;
use crate::array::from_fn;
use crate::ops::reducers::{Batch, Reducer};

pub const THREADS: u32 = 256;
pub const CHUNK: u64 = 8;
/// Totals have numbers of 32 bits.
pub const MOST_ELEMENTS: u64 = (CHUNK << (u32::BITS - 1)) - CHUNK;
const LEVELS_AT_ONCE: usize = 3;
/// The levels that one launch adds above its first.
pub const RISE: u32 = WARP_SIZE.ilog2();

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pyramid<S> {
    /// Level after level, each half as long as the one below, rounded down.
    pub totals: GlobalMut<S>,
    pub chunks: u64,
    pub levels: u32,
    /// The first chunk starts so far before the first element.
    pub lead: u32,
}

impl<S: Copy> Pyramid<S> {
    /// Adds the elements in `range`: single ones by `push`, and whole chunks, if it `uses_chunks`, by `merge`.
    #[inline(always)]
    pub fn extend(
        &self,
        mut state: S,
        (range, uses_chunks): (Range<u64>, bool),
        push: impl Fn(S, u64) -> S,
        merge: impl FnOnce(S, Range<u64>) -> S,
    ) -> S {
        let lead = u64::from(self.lead);
        let chunks = (range.start + lead).div_ceil(CHUNK)..(range.end + lead) / CHUNK;
        let (mut singles, mut head, mut skipped) = (range.end - range.start, 0, 0);
        if uses_chunks && chunks.start < chunks.end {
            (head, skipped) =
                (chunks.start * CHUNK - lead - range.start, (chunks.end - chunks.start) * CHUNK);
            (state, singles) = (merge(state, chunks), singles - skipped);
        }
        for single in 0..thread::opaque(singles as u32) {
            state = push(
                state,
                range.start + u64::from(single) + if single < head as u32 { 0 } else { skipped },
            );
        }
        state
    }

    /// # Safety
    /// It must have been built, with these chunks and enough levels for so many.
    #[inline(always)]
    pub unsafe fn add_chunks(
        &self,
        mut state: S,
        nodes: Range<u64>,
        merge: impl Fn(S, S) -> S,
    ) -> S {
        let (totals, mut level, mut len) = (self.totals.read_only(), 0, self.chunks as u32);
        let (mut start, mut end) = (nodes.start as u32, nodes.end as u32);
        // Small totals are loaded for several levels at once.
        let at_once = if size_of::<S>() <= size_of::<u64>() { LEVELS_AT_ONCE } else { 1 };
        while start < end {
            let mut found = [None; 2 * LEVELS_AT_ONCE];
            for step in 0..at_once {
                let is_left = start < end;
                found[2 * step] = (is_left && start % 2 == 1).then(|| totals.load(level + start));
                found[2 * step + 1] =
                    (is_left && end % 2 == 1).then(|| totals.load(level + end - 1));
                (start, end, level, len) = (start.div_ceil(2), end / 2, level + len, len / 2);
            }
            state = found
                .iter()
                .fold(state, |state, total| total.map_or(state, |total| merge(state, total)));
        }
        state
    }
}

/// Adds an element, unless it is missing.
///
/// # Safety
/// There must be such an element.
#[inline(always)]
pub(super) unsafe fn push<R: Reducer<Item: Value>>(
    reducer: &R,
    state: R::State,
    (values, windows): (AnyArray, &Windows),
    element: u64,
) -> R::State {
    if windows.has(element) { reducer.push(state, values.load(element), element) } else { state }
}

/// Builds on level `first`, with a thread for each of its totals. Level 0 is made from the elements.
///
/// # Safety
/// The values must be those of the windows, and the pyramid have room. Any higher first level must have been built.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn build_pyramid<R: Reducer<Item: Value>>(
    reducer: R,
    values: AnyArray,
    windows: Windows,
    pyramid: Pyramid<R::State>,
    first: u32,
) {
    let (mut node, mut len) = (grid::thread_index(), pyramid.chunks >> first);
    let mut level = pyramid.totals.at((0..first).map(|below| pyramid.chunks >> below).sum::<u64>());
    let mut total = reducer.identity();
    if node < len && first > 0 {
        total = level.load(node);
    } else if node < len {
        let end = (node + 1) * CHUNK - u64::from(pyramid.lead);
        let items = values.load_each(from_fn(|slot| (end + slot as u64).saturating_sub(CHUNK)));
        let mut batch = Batch::<R::Item, { CHUNK as usize }>::full(items);
        if end < CHUNK || windows.present.address() != 0 {
            let counts = |slot: u64| end + slot >= CHUNK && windows.has(end + slot - CHUNK);
            batch.present = (0..CHUNK).map(|slot| u32::from(counts(slot)) << slot).sum();
        }
        total = reducer.fold(total, batch, u64::from);
        level.store(node, total);
    }
    for step in 0..thread::opaque(RISE.min(pyramid.levels - 1 - first)) {
        total = reducer.merge(total, warp::shuffle_down(total, 1 << step));
        (node, level, len) = (node / 2, level.at(len), len / 2);
        if warp::lane_id() & ((2 << step) - 1) == 0 && node < len {
            level.store(node, total);
        }
    }
}
