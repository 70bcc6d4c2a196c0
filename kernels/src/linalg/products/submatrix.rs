//! The share of a matrix that one block works on, which is small enough to count in 32 bits.

use core::ops::Range;

use warpmat_std::prelude::*;

use super::Window;

/// The most rows or columns of a submatrix.
pub const MAX_DEPTH: i64 = 1 << 29;
/// A diagonal that no submatrix reaches.
const FAR: i32 = 2 * MAX_DEPTH as i32;

/// A block of one matrix. An element is stored if its row less its column is in `low..high`.
#[derive(Clone, Copy)]
pub struct Submatrix<T> {
    pub data: GlobalMut<T>,
    pub rows: i32,
    pub columns: i32,
    pub row_stride: i64,
    pub column_stride: i64,
    low: i32,
    high: i32,
}

/// A run of rows or columns, which one comparison tests for.
#[derive(Clone, Copy)]
pub struct Span {
    start: i32,
    len: u32,
}

impl Span {
    fn new(start: i32, end: i32) -> Self {
        Self { start, len: (end.max(start) - start) as u32 }
    }

    pub fn contains(self, index: u32) -> bool {
        index.wrapping_sub(self.start as u32) < self.len
    }
}

impl<T: Copy> Submatrix<T> {
    /// At most `shape` of the matrix, from its element `[row, column]` on.
    pub fn new(matrix: Window<T>, [row, column]: [i64; 2], shape: [i64; 2]) -> Self {
        let diagonal = (column - row - matrix.diagonal).clamp((-FAR).into(), FAR.into()) as i32;
        let strict = i32::from(matrix.part.unit);
        Self {
            data: matrix.at(row, column),
            rows: (matrix.rows - row).min(shape[0]) as i32,
            columns: (matrix.columns - column).min(shape[1]) as i32,
            row_stride: matrix.row_stride,
            column_stride: matrix.column_stride,
            low: if matrix.part.above { -FAR } else { diagonal + strict },
            high: if matrix.part.below { FAR } else { diagonal + 1 - strict },
        }
    }

    /// A contiguous square.
    pub fn square(data: GlobalMut<T>, side: u32) -> Self {
        let side = i64::from(side);
        Self::new(Window::new(data, [side; 2], [side, 1]), [0; 2], [side; 2])
    }

    pub fn at(self, row: u32, column: u32) -> GlobalMut<T> {
        self.data.at(i64::from(row) * self.row_stride + i64::from(column) * self.column_stride)
    }

    /// Whether the elements of a row are closer together than those of a column.
    pub fn is_row_major(self) -> bool {
        self.column_stride.unsigned_abs() <= self.row_stride.unsigned_abs()
    }

    /// Whether it is made of aligned runs of `width` neighbours in memory, all stored.
    pub fn has_runs_of(self, width: usize) -> bool {
        let (len, along, across) = if self.is_row_major() {
            (self.columns, self.column_stride, self.row_stride)
        } else {
            (self.rows, self.row_stride, self.column_stride)
        };
        let is_full = self.low <= 1 - self.columns && self.high >= self.rows;
        let is_aligned = self.data.is_aligned_to(width * size_of::<T>());
        is_full
            & is_aligned
            & (along == 1)
            & (len as u32 | across as u32).is_multiple_of(width as u32)
    }

    pub fn stored_rows(self, column: u32) -> Span {
        let column = column as i32;
        let rows = if column < self.columns { self.rows } else { 0 };
        Span::new((column + self.low).max(0), (column + self.high).min(rows))
    }

    pub fn stored_columns(self, row: u32) -> Span {
        let row = row as i32;
        let columns = if row < self.rows { self.columns } else { 0 };
        Span::new((row + 1 - self.high).max(0), (row + 1 - self.low).min(columns))
    }

    /// The columns in which some element is stored. The range may run backwards.
    pub fn used_columns(self) -> Range<i32> {
        (1 - self.high).max(0)..(self.rows - self.low).min(self.columns)
    }

    /// Only these columns, which must start within it.
    pub fn column_block(self, Range { start, end }: Range<i32>) -> Self {
        let (data, columns) = (self.at(0, start as u32), (end - start).max(0));
        Self { data, columns, low: self.low + start, high: self.high + start, ..self }
    }
}
