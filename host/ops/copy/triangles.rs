//! Copies of the triangles of matrices. None of them waits.

use crate::layout::Layout;
use crate::{AnyRank, Array, ArrayRef, RankMarker, Result, Storable, Triangle};

impl<T: Storable, R: RankMarker> ArrayRef<T, R> {
    /// Each matrix of the last two axes, with zeros above a [`diagonal`](Self::diagonal).
    ///
    /// # Errors
    /// If there are fewer than two axes.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.matrix([2, 2], &[1, 2, 3, 4])?.tril(0)?.to_vec()?, [1, 0, 3, 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn tril(&self, above: isize) -> Result<Array<T, R>> {
        self.triangle("tril", Triangle::Lower, above)
    }

    /// As [`tril`](Self::tril), with the zeros below.
    ///
    /// # Errors
    /// The same.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.matrix([2, 2], &[1, 2, 3, 4])?.triu(1)?.to_vec()?, [0, 2, 0, 0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn triu(&self, above: isize) -> Result<Array<T, R>> {
        self.triangle("triu", Triangle::Upper, above)
    }

    fn triangle(&self, op: &'static str, kept: Triangle, above: isize) -> Result<Array<T, R>> {
        let shape = self.shape();
        self.layout().require_matrices(op)?;
        if self.is_empty() {
            return self.try_clone();
        }
        let [rows, columns] = [2, 1].map(|from_end| shape[shape.len() - from_end] as i64);
        // Whether an element is kept depends on its diagonal alone, so one mark for each is enough.
        let diagonals = self.device().arange(1 - rows, columns, 1)?;
        let marks = match kept {
            Triangle::Lower => diagonals.less_equal(above as i64)?,
            Triangle::Upper => diagonals.greater_equal(above as i64)?,
        };
        let by_diagonal =
            Layout::from_axes(rows as isize - 1, [(rows as usize, -1), (columns as usize, 1)]);
        marks.view().with_layout::<AnyRank>(by_diagonal).select(self, T::zeroed())?.into_rank()
    }
}
