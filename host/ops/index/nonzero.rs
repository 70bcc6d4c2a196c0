//! The positions of the elements that are not zero.

use crate::engine::index::positions;
use crate::{ArrayRef, Dtype, Primitive, Result, Vector};

impl<T: Primitive, R> ArrayRef<T, R> {
    /// Where the elements that are not zero, or not false, lie: a vector of positions for each
    /// axis, in row-major order. Waits.
    ///
    /// # Errors
    /// If the array has no axes.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let found = dev.matrix([2, 3], &[0, 7, 0, 8, 0, 9])?.nonzero()?;
    /// assert_eq!((found[0].to_vec()?, found[1].to_vec()?), (vec![0, 1, 1], vec![1, 0, 2]));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn nonzero(&self) -> Result<Vec<Vector<i64>>> {
        match T::TYPE {
            Dtype::Bool => positions(self.any_rank().retyped()),
            _ => positions(&self.any_rank().not_equal(T::ZERO)?.view()),
        }
    }
}
