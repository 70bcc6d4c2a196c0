//! The order in which blocks take the tiles of a result.
//!
//! They go through bands of a few rows of tiles, column by column, so that blocks that run together
//! find each other's operands in the L2 cache.

use super::Window;

/// Rows of tiles in a band: about the square root of the blocks that run together on an H100.
const BAND: u32 = 12;

/// Numbers the tiles of one matrix that hold an element to be written.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct TileOrder {
    rows: u32,
    columns: u32,
    /// Leaves out the tiles above the diagonal.
    is_lower: bool,
    /// Rows and columns here are columns and rows of the result.
    is_transposed: bool,
    is_reversed: bool,
}

impl TileOrder {
    /// For `c = a b`. If a factor is triangular, the tiles with the longest sums come first. If `c`
    /// is, the tiles must be square.
    pub fn new<T: Copy>(tile: [u32; 2], a: Window<T>, b: Window<T>, c: Window<T>) -> Self {
        let is_triangle = |window: Window<T>| window.part.above != window.part.below;
        // A diagonal that misses the corner only masks the stores.
        let is_lower = is_triangle(c) && c.diagonal == 0;
        let is_transposed = if is_lower { c.part.above } else { is_triangle(b) && !is_triangle(a) };
        let (c, tile) = if is_transposed { (c.t(), [tile[1], tile[0]]) } else { (c, tile) };
        let tiles = |len: i64, side: u32| (len as u64).div_ceil(side.into()) as u32;
        let is_reversed = !a.part.above || !b.part.below;
        Self {
            rows: tiles(c.rows, tile[0]),
            columns: tiles(c.columns, tile[1]),
            is_lower,
            is_transposed,
            is_reversed,
        }
    }

    pub fn tiles(self) -> u64 {
        self.tiles_above(self.rows)
    }

    fn tiles_above(self, row: u32) -> u64 {
        let short_rows = u64::from(if self.is_lower { row.min(self.columns) } else { 0 });
        short_rows * (short_rows + 1) / 2 + (u64::from(row) - short_rows) * u64::from(self.columns)
    }

    /// The first row of the band that holds tile `index`.
    fn band_of(self, index: u32) -> u32 {
        if !self.is_lower {
            return index / self.columns / BAND * BAND;
        }
        let (mut low, mut high) = (0, self.rows.div_ceil(BAND));
        while high - low > 1 {
            let middle = (low + high) / 2;
            if self.tiles_above(middle * BAND) <= index.into() {
                low = middle;
            } else {
                high = middle;
            }
        }
        low * BAND
    }

    /// The row and column of a tile.
    pub fn place(self, index: u32) -> [u32; 2] {
        let index = if self.is_reversed { self.tiles() as u32 - 1 - index } else { index };
        let mut top = self.band_of(index);
        let mut height = BAND.min(self.rows - top).max(1);
        let mut index = index - self.tiles_above(top) as u32;
        let mut column = (index / height).min(if self.is_lower { top } else { u32::MAX });
        index -= column * height;
        // Past the diagonal, each column is a tile shorter than the last.
        while index >= height {
            (index, column, top, height) = (index - height, column + 1, top + 1, height - 1);
        }
        if self.is_transposed { [column, top + index] } else { [top + index, column] }
    }
}
