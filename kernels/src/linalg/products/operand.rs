//! How a block reads one factor of a tile product.
//!
//! Both factors are seen as rows by depth, the second one transposed, and are read in slabs a few
//! columns deep. Each thread takes one column of the slab, and evenly spaced rows of it.
//! Neighbouring threads take neighbours in memory, whichever way the matrix is stored.

use core::ops::Range;

use warpmat_std::prelude::*;

use super::window::common_depth;
use super::{MAX_DEPTH, Part, Window};
use crate::Real;

/// A factor of at most a tile's rows and [`MAX_DEPTH`] columns.
#[derive(Clone, Copy)]
pub struct Operand<T> {
    pub window: Window<T>,
    pub is_row_major: bool,
    rows: i32,
    pub depth: i32,
    diagonal: i32,
}

/// What a thread reads of a slab: from this row and column of it on, every `row_step`th row.
pub struct Share {
    pub row: u32,
    pub column: u32,
    pub row_step: u32,
}

/// The part of a column that is in memory, and the row where it has a one that is not.
pub struct Column {
    stored: Range<i32>,
    unit_row: i32,
}

impl<T: Real> Operand<T> {
    /// `a` and the transpose of `b`, without the ends where either is zero.
    pub fn pair(a: Window<T>, b: Window<T>) -> [Self; 2] {
        let depth = common_depth(a, b);
        [Self::new(a.column_block(depth.clone())), Self::new(b.t().column_block(depth))]
    }

    fn new(window: Window<T>) -> Self {
        Self {
            window,
            is_row_major: window.is_row_major(),
            rows: window.rows as i32,
            depth: window.columns as i32,
            diagonal: window.diagonal.clamp(-2 * MAX_DEPTH, 2 * MAX_DEPTH) as i32,
        }
    }

    /// This thread's share when `threads` threads read a slab `width` elements at a time.
    pub fn share(&self, threads: u32, slab_depth: u32, width: u32) -> Share {
        let row_step = threads * width / slab_depth;
        let first = thread::thread_idx_x() * width;
        let (row, column) = if self.is_row_major {
            (first / slab_depth, first % slab_depth)
        } else {
            (first % row_step, first / row_step)
        };
        Share { row, column, row_step }
    }

    pub fn column(&self, column: i32) -> Column {
        let Part { below, above, unit } = self.window.part;
        let rows = if column < self.depth { self.rows } else { 0 };
        let crossing = column - self.diagonal;
        let start = if above { 0 } else { crossing + i32::from(unit) };
        let end = if below { rows } else { rows.min(crossing + i32::from(!unit)) };
        Column { stored: start..end, unit_row: if unit && crossing < rows { crossing } else { -1 } }
    }
}

impl Column {
    pub fn is_stored(&self, row: u32) -> bool {
        (self.stored.start <= row as i32) & ((row as i32) < self.stored.end)
    }

    /// The value of a row that is not stored.
    pub fn implied<T: Real>(&self, row: u32) -> T {
        if row as i32 == self.unit_row { T::ONE } else { T::ZERO }
    }
}
