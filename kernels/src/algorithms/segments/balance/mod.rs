//! The load-balancing primitive under every operation on segments.
//!
//! Write the elements in a row, with a marker after each segment, and cut that row into tiles of
//! [`SLOTS`]. A block takes one tile, so its work is the same whether that is a piece of one giant
//! segment or thousands of empty ones. The cuts depend on the offsets alone, and are found once.
//!
//! ```text
//! offsets  0 2 2 7 8
//! slots    a b | | c    d e f g |    h |      in tiles of five
//! cuts     0            2            3   4    markers before each tile
//! ```

mod carry;
mod elements;
mod reduce;
mod scan;
mod staged;

pub use elements::{Member, for_each_element};
pub use reduce::{Pass, Reduction, reduce_segments};
pub use scan::scan_segments;
pub use staged::Reader;

use core::ops::Range;

use warpmat_std::prelude::*;

/// Measured on an H100.
pub const THREADS: u32 = 128;
/// The elements that a thread folds. Odd, so that chunks start in different banks, and below 32, so
/// that a word has a bit for each.
pub const CHUNK: u32 = 31;
/// The elements and markers in a tile.
pub const SLOTS: u32 = THREADS * CHUNK;

/// Segments, and how they are cut into tiles. It is valid if the offsets rise from zero to
/// `elements`, and [`find_cuts()`] has written the cuts.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Tiling {
    /// Where each segment starts, and then the number of elements.
    pub offsets: Global<u64>,
    /// How many segments end before each tile, and then their number.
    pub cuts: Global<u64>,
    pub segments: u64,
    pub elements: u64,
}

impl Tiling {
    pub fn tiles(&self) -> u64 {
        self.slots().div_ceil(u64::from(SLOTS))
    }

    fn slots(&self) -> u64 {
        self.segments + self.elements
    }

    /// # Safety
    /// It must be valid, and have that tile.
    pub(crate) unsafe fn tile(&self, index: u64) -> Tile {
        let (first_segment, end_segment) = (self.cuts.load(index), self.cuts.load(index + 1));
        let first_slot = index * u64::from(SLOTS);
        let slots = (self.slots() - first_slot).min(u64::from(SLOTS)) as u32;
        let ends = (end_segment - first_segment) as u32;
        Tile { first_segment, first_element: first_slot - first_segment, ends, len: slots - ends }
    }

    /// # Safety
    /// It must have that segment.
    unsafe fn elements_of(&self, segment: u64) -> Range<u64> {
        self.offsets.load(segment)..self.offsets.load(segment + 1)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Tile {
    /// The segment of the first slot, which may have begun in an earlier tile.
    pub first_segment: u64,
    pub first_element: u64,
    /// How many segments end here.
    pub ends: u32,
    /// How many elements lie here.
    pub len: u32,
}

/// Writes the cuts of `tiling`: one binary search for each thread.
///
/// # Safety
/// Its offsets must be valid, and `cuts` have room for one more than there are tiles.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn find_cuts(cuts: GlobalMut<u64>, tiling: Tiling) {
    let tile = grid::thread_index();
    if tile > tiling.tiles() {
        return;
    }
    let slot = tile * u64::from(SLOTS);
    let (mut low, mut high) = (0, tiling.segments);
    while low < high {
        let segment = low.midpoint(high);
        if tiling.offsets.load(segment + 1) + segment < slot {
            low = segment + 1;
        } else {
            high = segment;
        }
    }
    cuts.store(tile, low);
}
