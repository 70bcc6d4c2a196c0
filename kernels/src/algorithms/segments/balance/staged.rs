//! A tile in shared memory: read from global memory by stripes, and worked on by chunks.

use core::mem::MaybeUninit;
use core::ops::Range;

use warpmat_std::prelude::*;

use super::{CHUNK, SLOTS, THREADS, Tile, Tiling};

/// Offsets that a thread has in flight.
const OFFSET_BATCH: u32 = 4;

/// Brings in a thread's stripes of a tile: every [`THREADS`]th of the `left` elements from `first` on.
pub trait Reader<T> {
    /// What is in flight while the offsets are read.
    type Pending;

    fn start(&self, first: u64, left: u32) -> Self::Pending;

    /// # Safety
    /// `pending` must be what `start` gave for the same elements, and `to` be the place of the first.
    unsafe fn finish(&self, pending: Self::Pending, first: u64, left: u32, to: Shared<T>);
}

/// Loads an element by its index.
impl<T: Copy, F: Fn(u64) -> T> Reader<T> for F {
    type Pending = [MaybeUninit<T>; CHUNK as usize];

    #[inline(always)]
    fn start(&self, first: u64, left: u32) -> Self::Pending {
        let mut loaded = [MaybeUninit::uninit(); CHUNK as usize];
        for stripe in 0..CHUNK {
            if stripe * THREADS < left {
                loaded[stripe as usize].write(self(first + u64::from(stripe * THREADS)));
            }
        }
        loaded
    }

    #[inline(always)]
    unsafe fn finish(&self, loaded: Self::Pending, _: u64, left: u32, to: Shared<T>) {
        // Testing each stripe again is cheaper than keeping the results of the tests above.
        let left = thread::opaque(left);
        for stripe in 0..CHUNK {
            if stripe * THREADS < left {
                to.store(stripe * THREADS, loaded[stripe as usize].assume_init());
            }
        }
    }
}

/// Places count from the tile's first element.
#[derive(Clone, Copy)]
pub struct Staged<T> {
    pub tile: Tile,
    /// The element with which the first segment starts, here or in an earlier tile.
    pub first_start: u64,
    pub values: Shared<T>,
    /// Where each segment that ends in the tile does so.
    ends: Shared<u32>,
    /// The places in this thread's chunk at which a segment ends, a bit for each.
    pub boundaries: u32,
}

impl<T: Copy> Staged<T> {
    /// Stages tile `index`, whose elements `reader` has.
    ///
    /// # Safety
    /// The block must call it, once, for a tile of a valid tiling.
    pub unsafe fn load(tiling: &Tiling, index: u64, reader: impl Reader<T>) -> Self {
        // The more elements a tile has, the fewer ends, so one array holds both.
        let words = shared![u32; SLOTS as usize * size_of::<T>().div_ceil(size_of::<u32>())];
        let boundaries = shared![u32; THREADS];
        let thread = thread::thread_idx_x();
        let tile = tiling.tile(index);
        boundaries.store(thread, 0);
        block::sync();

        let (values, ends) = (words.cast::<T>(), words.at(tile.len * Self::WORDS));
        let first = tile.first_element + u64::from(thread);
        let left = tile.len.saturating_sub(thread);
        let pending = reader.start(first, left);
        let first_start = tiling.offsets.load(tile.first_segment);
        for_each_end(tiling, tile, |segment, end| {
            ends.store(segment, end);
            boundaries.atomic_or(end / CHUNK, 1 << (end % CHUNK));
        });
        reader.finish(pending, first, left, values.at(thread));
        block::sync();
        Self { tile, first_start, values, ends, boundaries: boundaries.load(thread) }
    }

    const WORDS: u32 = size_of::<T>().div_ceil(size_of::<u32>()) as u32;

    /// The places of this thread's chunk. Past the last element it is empty.
    pub fn chunk(&self) -> Range<u32> {
        let start = thread::thread_idx_x() * CHUNK;
        start..(start + CHUNK).min(self.tile.len).max(start)
    }

    /// The part of this thread's chunk after its last boundary.
    pub fn chunk_tail(&self) -> Range<u32> {
        let chunk = self.chunk();
        chunk.start + (self.boundaries | 1).ilog2()..chunk.end
    }

    /// The places of the tile's `segment`th segment.
    ///
    /// # Safety
    /// That segment must end in the tile.
    pub unsafe fn places_of(&self, segment: u32) -> Range<u32> {
        let start = if segment == 0 { 0 } else { self.ends.load(segment - 1) };
        start..self.ends.load(segment)
    }
}

/// Shares the segments that end in `tile` among the threads, and shows `visit` the number of each
/// within the tile and the place of its end.
///
/// # Safety
/// `tile` must be one of the tiling's.
pub unsafe fn for_each_end(tiling: &Tiling, tile: Tile, visit: impl Fn(u32, u32)) {
    let offsets = tiling.offsets.at(tile.first_segment + 1);
    let mut first = thread::thread_idx_x();
    while first < tile.ends {
        let segment = |turn: u32| first + turn * THREADS;
        let mut ends = [0; OFFSET_BATCH as usize];
        for turn in 0..OFFSET_BATCH {
            if segment(turn) < tile.ends {
                ends[turn as usize] = offsets.at(first).load(turn * THREADS) as u32;
            }
        }
        for turn in 0..OFFSET_BATCH {
            if segment(turn) < tile.ends {
                visit(segment(turn), ends[turn as usize].wrapping_sub(tile.first_element as u32));
            }
        }
        first += OFFSET_BATCH * THREADS;
    }
}
