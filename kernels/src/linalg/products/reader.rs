//! How a block reads a factor: in slices of a few columns, one after another.

use warpmat_std::prelude::*;

use super::submatrix::{Span, Submatrix};

/// Walks through a thread's share of each slice: one column, or a run of them, in evenly spaced
/// rows. Neighbouring threads take neighbours in memory, whichever way the matrix is stored.
pub struct Reader<T> {
    /// The thread's first row in a slice, and its column there.
    pub row: u32,
    pub column: u32,
    pub row_step: u32,
    /// The accesses that a slice takes.
    pub passes: u32,
    submatrix: Submatrix<T>,
    slice_depth: u32,
    /// The column of the submatrix that it has got to.
    pub reached: u32,
    stored: Span,
    source: GlobalMut<T>,
}

impl<T: Copy> Reader<T> {
    /// For a block of `threads` that reads slices of this shape, `width` elements at a time.
    pub fn new(
        submatrix: Submatrix<T>,
        [rows, slice_depth]: [u32; 2],
        threads: u32,
        width: u32,
    ) -> Self {
        let (first, row_step) = (thread::thread_idx_x() * width, threads * width / slice_depth);
        let (row, column) = if submatrix.is_row_major() {
            (first / slice_depth, first % slice_depth)
        } else {
            (first % row_step, first / row_step)
        };
        let (stored, source) = (submatrix.stored_rows(column), submatrix.at(row, column));
        let (passes, reached) = (rows / row_step, column);
        Self { row, column, row_step, passes, submatrix, slice_depth, reached, stored, source }
    }

    /// Where to read, and whether anything is stored there. Call it with each pass in turn.
    pub fn next(&mut self, pass: u32) -> (GlobalMut<T>, bool) {
        let found = (self.source, self.stored.contains(self.row + pass * self.row_step));
        let down = self.submatrix.row_stride * i64::from(self.row_step);
        if pass + 1 < self.passes {
            self.source = self.source.at(down);
        } else {
            let along = self.submatrix.column_stride * i64::from(self.slice_depth);
            self.source = self.source.at(along - down * i64::from(pass));
            self.reached += self.slice_depth;
            self.stored = self.submatrix.stored_rows(self.reached);
        }
        found
    }

    /// The same in fewer steps, where a slice takes one pass and the submatrix is stored in full.
    pub fn next_of_full(&mut self) -> (GlobalMut<T>, bool) {
        let Submatrix { rows, columns, column_stride, .. } = self.submatrix;
        let found = (self.source, (self.row < rows as u32) & (self.reached < columns as u32));
        self.source = self.source.at(column_stride * i64::from(self.slice_depth));
        self.reached += self.slice_depth;
        found
    }
}
