//! Parts of a matrix that must exist as they are named, where a slice would be clipped.

use std::ops::{Bound, RangeBounds};

use super::{Layout, resolve_index};
use crate::Result;
use crate::error::ensure;

impl Layout {
    /// The block of these rows and columns.
    pub fn block(
        &self,
        op: &'static str,
        rows: impl RangeBounds<usize>,
        columns: impl RangeBounds<usize>,
    ) -> Result<Self> {
        self.within(op, 0, rows)?.within(op, 1, columns)
    }

    /// The `len` elements from `[row, column]` on, in row-major order, as one axis.
    pub fn run(&self, op: &'static str, [row, column]: [usize; 2], len: usize) -> Result<Self> {
        let shape = self.shape();
        let start = resolve_index(op, 0, row as i128, shape[0])? * shape[1]
            + resolve_index(op, 1, column as i128, shape[1])?;
        ensure!(
            len <= self.size() - start,
            Shape,
            op,
            "{len} elements from [{row}, {column}] reach past shape {shape:?}"
        );
        let rows = self.narrowed(0, row, (column + len).div_ceil(shape[1]));
        Ok(rows.reshaped(op, &[rows.size()])?.narrowed(0, column, len))
    }

    fn within(
        &self,
        op: &'static str,
        axis: usize,
        range: impl RangeBounds<usize>,
    ) -> Result<Self> {
        let len = self.shape()[axis];
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&start) => start.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&end) => end.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => len,
        };
        ensure!(
            start <= end && end <= len,
            Shape,
            op,
            "{start}..{end} is not within axis {axis}, whose length is {len}"
        );
        Ok(self.narrowed(axis, start, end - start))
    }
}
