//! Copies of a matrix's rows, columns, blocks and triangles. None of them waits.

use std::ops::RangeBounds;

use crate::error::ensure;
use crate::layout::{Layout, resolve_index};
use crate::{ArrayRef, ArrayView, Rank, Result, Storable, Triangle, Vector};

/// The layout of row or column `index`, where `axis` is 0 for a row.
fn line(op: &'static str, matrix: &Layout, axis: usize, index: usize) -> Result<Layout> {
    let index = resolve_index(op, axis, index as i128, matrix.shape()[axis])?;
    Ok(matrix.narrowed(axis, index, 1).without_axis(axis))
}

/// The layout of the block of `shape` whose first element is at `corner`.
fn block_at(
    op: &'static str,
    matrix: &Layout,
    [row, column]: [usize; 2],
    shape: &[usize],
) -> Result<Layout> {
    matrix.block(op, row..row.saturating_add(shape[0]), column..column.saturating_add(shape[1]))
}

macro_rules! lines {
    ($($axis:literal $what:literal: $get:ident, $get_into:ident, $set:ident, $second:tt;)*) => {$(
        #[doc = concat!("A copy of ", $what, " `index`.\n\n# Errors\nIf there is no such ", $what, ".")]
        #[doc = $crate::example::example!(
            ["let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;"]
            [$crate::example::check!("m.", stringify!($get), "(1)?" => $second)]
        )]
        pub fn $get(&self, index: usize) -> Result<Vector<T>> {
            self.line(stringify!($get), $axis, index)?.try_clone()
        }

        #[doc = concat!("Copies ", $what, " `index` into `out`.\n\n# Errors\nIf there is no such ", $what, ", or `out` has another length.")]
        #[doc = $crate::example::example!(
            ["let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;"]
            ["let mut out = dev.zeros([2])?;"]
            ["m.", stringify!($get_into), "(1, &mut out)?;"]
            [$crate::example::check!("out" => $second)]
        )]
        pub fn $get_into(&self, index: usize, out: &mut ArrayRef<T, Rank<1>>) -> Result<()> {
            self.line(stringify!($get_into), $axis, index)?.copy_into(stringify!($get_into), out)
        }

        #[doc = concat!("Overwrites ", $what, " `index`.\n\n# Errors\nIf there is no such ", $what, ", or `values` has another length.")]
        #[doc = $crate::example::example!(
            ["let mut m = dev.matrix([2, 2], &[1, 2, 3, 4])?;"]
            ["m.", stringify!($set), "(1, &dev.vector(&[8, 9])?)?;"]
            [$crate::example::check!("m.", stringify!($get), "(1)?" => [8, 9])]
        )]
        pub fn $set(&mut self, index: usize, values: &ArrayRef<T, Rank<1>>) -> Result<()> {
            let line = line(stringify!($set), self.layout(), $axis, index)?;
            ensure!(line.size() == values.size(), Shape, stringify!($set), "a {} has {} elements, but {} were given", $what, line.size(), values.size());
            self.overwrite(stringify!($set), line, values)
        }
    )*};
}

impl<T: Storable> ArrayRef<T, Rank<2>> {
    lines! {
        0 "row": get_row, get_row_into, set_row, [3, 4];
        1 "column": get_col, get_col_into, set_col, [2, 4];
    }

    /// Overwrites the block that starts at `[row, column]` with `source`.
    ///
    /// # Errors
    /// If the block reaches past this matrix.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// m.insert([1, 0], &dev.matrix([1, 2], &[8, 9])?)?;
    /// assert_eq!(m.to_vec()?, [1, 2, 8, 9]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn insert(&mut self, corner: [usize; 2], source: &ArrayRef<T, Rank<2>>) -> Result<()> {
        self.overwrite("insert", block_at("insert", self.layout(), corner, source.shape())?, source)
    }

    /// Copies the block of `rows` and `columns` to where it starts at `corner`, within this matrix.
    /// If the two overlap, it is as if the block were read first. From another matrix, use
    /// [`insert`](Self::insert) with a [`submatrix`](Self::submatrix).
    ///
    /// # Errors
    /// If either block reaches past the matrix.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// m.copytile([0, 0], 1.., ..)?;
    /// assert_eq!(m.to_vec()?, [3, 4, 3, 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn copytile(
        &mut self,
        corner: [usize; 2],
        rows: impl RangeBounds<usize>,
        columns: impl RangeBounds<usize>,
    ) -> Result<()> {
        const OP: &str = "copytile";
        let from = self.layout().block(OP, rows, columns)?;
        let to = block_at(OP, self.layout(), corner, from.shape())?;
        self.move_within(from, to)
    }

    /// Sets `self[r, j] = source[j * incx]` in the first `rows` rows and `columns` columns.
    ///
    /// # Errors
    /// If the matrix or `source` is too small for that.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// m.duplicate_vector(&dev.vector(&[7, 8, 9])?, [2, 2], 2)?;
    /// assert_eq!(m.to_vec()?, [7, 9, 7, 9]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "duplicateVector")]
    pub fn duplicate_vector(
        &mut self,
        source: &ArrayRef<T, Rank<1>>,
        [rows, columns]: [usize; 2],
        incx: usize,
    ) -> Result<()> {
        const OP: &str = "duplicate_vector";
        let block = self.layout().block(OP, ..rows, ..columns)?;
        let fits = columns == 0
            || (columns - 1).checked_mul(incx).is_some_and(|last| last < source.size());
        ensure!(
            fits,
            Shape,
            OP,
            "{columns} elements in steps of {incx} reach past the vector's {}",
            source.size()
        );
        let step = if columns > 1 { source.strides()[0] * incx as isize } else { 0 };
        let repeated = Layout::from_axes(source.layout().offset(), [(rows, 0), (columns, step)]);
        self.overwrite(OP, block, &source.view().with_layout::<Rank<2>>(repeated))
    }

    /// Makes the matrix symmetric, by mirroring `triangle` onto the other.
    ///
    /// # Errors
    /// If the matrix is not square.
    ///
    /// ```
    /// # use warpmat::Triangle::Lower;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// m.copy_triangle(Lower)?;
    /// assert_eq!(m.to_vec()?, [1, 3, 3, 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn copy_triangle(&mut self, triangle: Triangle) -> Result<()> {
        ensure!(
            self.shape()[0] == self.shape()[1],
            Shape,
            "copy_triangle",
            "shape {:?} is not square",
            self.shape()
        );
        self.mirror(triangle)
    }

    fn line(
        &self,
        op: &'static str,
        axis: usize,
        index: usize,
    ) -> Result<ArrayView<'_, T, Rank<1>>> {
        Ok(self.view().with_layout(line(op, self.layout(), axis, index)?))
    }

    fn overwrite<Q>(
        &mut self,
        op: &'static str,
        part: Layout,
        source: &ArrayRef<T, Q>,
    ) -> Result<()> {
        source.copy_into::<Q>(op, &mut self.view_mut().with_layout(part))
    }
}
