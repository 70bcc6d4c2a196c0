//! What the blocks and the launches of one sort tell each other.

use warpmat_std::prelude::*;

use super::{Key, RADIX};

/// The header has a ticket counter for each digit, and then the mask.
const DIFFERING_DIGITS: u32 = <u64 as Key>::DIGITS;
/// In cells: a line of the cache.
const HEADER_LEN: usize = 16;
/// Earlier tiles that a thread asks at once. On an H100 it must go back a dozen or more.
const WINDOW: usize = 8;

/// A header, then a cell for each tile and value of a digit, and then the counts of each line's digits.
///
/// A cell holds a count, and above it a stage that only ever grows: so passes share the cells
/// without clearing them.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Progress {
    cells: GlobalMut<u64>,
    counts: GlobalMut<u32>,
}

impl Progress {
    /// Over [`cells_for`](Self::cells_for) cells, all zero.
    pub fn new(cells: GlobalMut<u64>, tiles: usize) -> Self {
        Self { cells, counts: cells.at(Self::cells_for(tiles, 0)).cast() }
    }

    /// For so many tiles, and so many digits in all lines together.
    pub fn cells_for(tiles: usize, digits: usize) -> usize {
        HEADER_LEN + tiles * RADIX as usize + digits * RADIX as usize / 2
    }

    /// How many keys have each value of this one of those digits.
    pub(super) fn counts(self, digit: u32) -> GlobalMut<u32> {
        self.counts.at(u64::from(digit) * u64::from(RADIX))
    }

    pub(super) fn tickets(self, place: u32) -> GlobalMut<u32> {
        self.cells.cast().at(place)
    }

    /// A bit for each place whose digit differs within some line.
    pub(super) fn differing_digits(self) -> GlobalMut<u32> {
        self.cells.cast().at(DIFFERING_DIGITS)
    }

    /// The cells for one value of the digit at `place`.
    pub(super) fn chain(self, place: u32, digit: u32) -> Chain {
        Chain { cells: self.cells.at(HEADER_LEN).at(digit), counted: 2 * place + 1 }
    }
}

/// Tells each tile where its keys with one value of a digit go. Counts are exact in any order, so
/// a tile looks back only as far as the nearest that knows where its own keys end.
#[derive(Clone, Copy)]
pub(super) struct Chain {
    cells: GlobalMut<u64>,
    /// The stage of a cell with its tile's own count. At the next, it has the end of those keys.
    counted: u32,
}

impl Chain {
    /// # Safety
    /// `tile` must be the block's own, and not the first of its line.
    pub unsafe fn publish_count(self, tile: u32, count: u32) {
        self.publish(tile, self.counted, count);
    }

    /// # Safety
    /// `tile` must be the block's own.
    pub unsafe fn publish_end(self, tile: u32, end: u32) {
        self.publish(tile, self.counted + 1, end);
    }

    /// # Safety
    /// `tile` must be the block's own.
    unsafe fn publish(self, tile: u32, stage: u32, value: u32) {
        self.cells.store_relaxed(tile * RADIX, u64::from(stage) << u32::BITS | u64::from(value));
    }

    /// Where the keys of `tile` start.
    ///
    /// # Safety
    /// `tile` must be the block's own, and not the first of its line.
    pub unsafe fn start(self, mut tile: u32) -> u32 {
        let mut start = 0u32;
        thread::spin_until(|| {
            let cells: [u64; WINDOW] = core::array::from_fn(|back| {
                self.cells.load_relaxed(tile.saturating_sub(back as u32 + 1) * RADIX)
            });
            let mut stage = self.counted;
            for back in 0..WINDOW {
                if stage == self.counted {
                    stage = (cells[back] >> u32::BITS) as u32;
                    if stage >= self.counted {
                        (start, tile) = (start.wrapping_add(cells[back] as u32), tile - 1);
                    }
                }
            }
            (stage > self.counted).then_some(start)
        })
    }
}
