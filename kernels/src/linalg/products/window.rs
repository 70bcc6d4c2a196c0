//! Matrices as kernels see them.

use core::ops::Range;

use warpmat_std::GlobalMut;

use crate::Field;

/// The elements of a matrix that count. The others are never read or written, and multiply as zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Part {
    pub below: bool,
    pub above: bool,
    /// The diagonal of this triangle is not read either. A solve takes it as one, a product as zero.
    pub unit: bool,
}

impl Part {
    pub const ALL: Self = Self { below: true, above: true, unit: false };
    pub const LOWER: Self = Self { above: false, ..Self::ALL };
    pub const UPPER: Self = Self { below: false, ..Self::ALL };
    pub const UNIT_LOWER: Self = Self { unit: true, ..Self::LOWER };
    pub const UNIT_UPPER: Self = Self { unit: true, ..Self::UPPER };

    /// The same elements of the transpose.
    pub fn t(self) -> Self {
        Self { below: self.above, above: self.below, ..self }
    }
}

/// A matrix with any strides, or a batch of equal ones. It borrows nothing.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Window<T> {
    pub data: GlobalMut<T>,
    pub rows: i64,
    pub columns: i64,
    pub row_stride: i64,
    pub column_stride: i64,
    /// The number of matrices.
    pub count: i64,
    pub batch_stride: i64,
    /// The column in which the diagonal that bounds `part` crosses the first row.
    pub diagonal: i64,
    pub part: Part,
    /// Whether a product or a triangular solve is to read the conjugates of its elements.
    pub is_conjugate: bool,
}

impl<T: Copy> Window<T> {
    pub fn new(data: GlobalMut<T>, shape: [i64; 2], strides: [i64; 2]) -> Self {
        let ([rows, columns], [row_stride, column_stride]) = (shape, strides);
        let (count, batch_stride, diagonal, part) = (1, 0, 0, Part::ALL);
        let is_conjugate = false;
        Self {
            data,
            rows,
            columns,
            row_stride,
            column_stride,
            count,
            batch_stride,
            diagonal,
            part,
            is_conjugate,
        }
    }

    /// The batch that starts with this matrix.
    pub fn batched(self, count: i64, batch_stride: i64) -> Self {
        Self { count, batch_stride, ..self }
    }

    pub fn of_batch(self, index: i64) -> Self {
        Self { data: self.data.at(index * self.batch_stride), count: 1, ..self }
    }

    /// This part, about the diagonal through the first element.
    pub fn only(self, part: Part) -> Self {
        Self { part, diagonal: 0, ..self }
    }

    /// The transpose of each matrix.
    pub fn t(self) -> Self {
        Self {
            rows: self.columns,
            columns: self.rows,
            row_stride: self.column_stride,
            column_stride: self.row_stride,
            diagonal: -self.diagonal,
            part: self.part.t(),
            ..self
        }
    }

    /// As much of these rows and columns as there is. The same elements count as before.
    pub fn block(self, rows: Range<i64>, columns: Range<i64>) -> Self {
        Self {
            data: self.at(rows.start, columns.start),
            rows: (rows.end.min(self.rows) - rows.start).max(0),
            columns: (columns.end.min(self.columns) - columns.start).max(0),
            diagonal: self.diagonal + rows.start - columns.start,
            ..self
        }
    }

    pub fn row_block(self, rows: Range<i64>) -> Self {
        self.block(rows, 0..self.columns)
    }

    pub fn column_block(self, columns: Range<i64>) -> Self {
        self.block(0..self.rows, columns)
    }

    pub fn at(self, row: i64, column: i64) -> GlobalMut<T> {
        self.data.at(row * self.row_stride + column * self.column_stride)
    }

    pub fn is_empty(self) -> bool {
        self.rows == 0 || self.columns == 0 || self.count == 0
    }

    /// Whether the elements of a row are closer together than those of a column.
    pub fn is_row_major(self) -> bool {
        self.column_stride.unsigned_abs() <= self.row_stride.unsigned_abs()
    }
}

impl<T: Field> Window<T> {
    pub fn conjugate(self) -> Self {
        Self { is_conjugate: T::IS_COMPLEX && !self.is_conjugate, ..self }
    }

    /// The conjugate transpose of each matrix.
    pub fn adjoint(self) -> Self {
        self.t().conjugate()
    }

    /// What an element stands for.
    pub fn meaning(self, element: T) -> T {
        if T::IS_COMPLEX && self.is_conjugate { element.conjugate() } else { element }
    }

    /// The real parts as they are stored, or with 1 the imaginary ones.
    pub fn of_parts(self, which: i64) -> Window<T::Part> {
        let parts = (size_of::<T>() / size_of::<T::Part>()) as i64;
        let strides = [self.row_stride * parts, self.column_stride * parts];
        let plain = Window::new(self.data.cast().at(which), [self.rows, self.columns], strides);
        Window { diagonal: self.diagonal, part: self.part, ..plain }
            .batched(self.count, self.batch_stride * parts)
    }
}
