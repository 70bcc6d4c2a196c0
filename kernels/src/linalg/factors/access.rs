//! Reaching into a square matrix, whose rows and columns always fit 32 bits.

use warpmat_std::GlobalMut;

use crate::linalg::products::Window;

impl<T: Copy> Window<T> {
    pub(crate) fn matrix(self, index: u64) -> Self {
        self.of_batch(index as i64)
    }

    /// Counts rows and columns from this element on.
    pub(crate) fn corner(self, row: u32, column: u32) -> Self {
        Self { data: self.element(row, column), ..self }
    }

    pub(crate) fn element(self, row: u32, column: u32) -> GlobalMut<T> {
        self.at(row.into(), column.into())
    }

    /// The row and column of the `index`th element of a square, counted the way that memory runs.
    pub(crate) fn place_in_square(self, index: u32, side: u32) -> (u32, u32) {
        let (slow, fast) = (index / side, index % side);
        if self.is_row_major() { (slow, fast) } else { (fast, slow) }
    }

    /// # Safety
    /// The element must exist, and no other thread write it meanwhile.
    pub(crate) unsafe fn get(self, row: u32, column: u32) -> T {
        self.element(row, column).load(0)
    }

    /// # Safety
    /// The element must exist, and no other thread use it meanwhile.
    pub(crate) unsafe fn set(self, row: u32, column: u32, value: T) {
        self.element(row, column).store(0, value);
    }
}
