//! The lines that are too long for one block, cut into tiles.
//!
//! Either all even lines are long or none is. Long segments are listed on the device, so that nothing waits for their
//! number. The host launches as many blocks as there could be tiles.

use warpmat_std::prelude::*;

use super::{LineBounds, THREADS};
use crate::array::every;

/// Each is shorter than 2^32. Their numbers may differ from run to run.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct LongLines {
    pub bounds: LineBounds,
    pub tile_len: u32,
    /// For even lines.
    pub tiles_per_line: Divisor,
    /// For segments: one word, with the number of lines above that of their tiles.
    pub totals: GlobalMut<u64>,
    pub list: GlobalMut<Listed>,
    /// The number of each tile's line.
    pub owners: GlobalMut<u32>,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Listed {
    line: u64,
    first_tile: u64,
}

/// A tile, and the line that it is part of.
#[derive(Clone, Copy)]
pub struct LineTile {
    /// Of the line, among the long ones.
    pub number: u32,
    pub line_start: u64,
    pub line_len: u32,
    /// Of the tile, within its line.
    pub index: u32,
}

impl LongLines {
    /// The numbers of lines and of tiles.
    ///
    /// # Safety
    /// Segments must have been listed.
    #[inline]
    pub unsafe fn totals(&self) -> (u32, u32) {
        if self.bounds.are_even() {
            let lines = self.bounds.count as u32;
            return (lines, lines * self.tiles_per_line.get() as u32);
        }
        let both = self.totals.read_only().load(0);
        ((both >> u32::BITS) as u32, both as u32)
    }

    /// Which of all lines has this number.
    ///
    /// # Safety
    /// There must be one.
    #[inline]
    pub unsafe fn line(&self, number: u32) -> u64 {
        if self.bounds.are_even() { number.into() } else { self.list.read_only().load(number).line }
    }

    /// # Safety
    /// There must be such a tile.
    #[inline]
    pub unsafe fn tile(&self, tile: u32) -> LineTile {
        let (number, line, index) = if self.bounds.are_even() {
            let (number, index) = self.tiles_per_line.div_rem_u32(tile);
            (number, number.into(), index)
        } else {
            let number = self.owners.read_only().load(tile);
            let Listed { line, first_tile } = self.list.read_only().load(number);
            (number, line, tile - first_tile as u32)
        };
        let line = self.bounds.of_line(line);
        LineTile { number, line_start: line.start, line_len: (line.end - line.start) as u32, index }
    }
}

/// Lists the segments with more than `longest_short` elements. There is a thread for each segment.
///
/// # Safety
/// The totals must be zero, and the list and the owners have room.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn list_long_lines(long: LongLines, longest_short: u32) {
    let line = grid::thread_index();
    let elements = if line < long.bounds.count { long.bounds.of_line(line) } else { 0..0 };
    let len = (elements.end - elements.start) as u32;
    let (mut number, mut tiles) = (0, [0; 2]);
    if len > longest_short {
        let count = len.div_ceil(long.tile_len);
        let before = long.totals.atomic_add(0, 1 << u32::BITS | u64::from(count));
        (number, tiles) = ((before >> u32::BITS) as u32, [before as u32, before as u32 + count]);
        long.list.store(number, Listed { line, first_tile: tiles[0].into() });
    }
    let mut left = warp::ballot(len > longest_short);
    while left != 0 {
        let [number, first, end] =
            warp::shuffle([number, tiles[0], tiles[1]], left.trailing_zeros());
        every(first + warp::lane_id(), end, WARP_SIZE).for_each(|at| long.owners.store(at, number));
        left &= left - 1;
    }
}
