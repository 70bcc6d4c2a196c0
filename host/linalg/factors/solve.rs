//! Solving and inverting general matrices, by LU.

use crate::engine::linalg::lu::factor_and_solve;
use crate::engine::linalg::square::Square;
use crate::{Array, ArrayRef, Deferred, Field, Result};

impl<T: Field, R> ArrayRef<T, R> {
    /// The X with A X = B, by LU with partial pivoting. Waits.
    ///
    /// For an n x n matrix, `b` has shape `[n]` or `[n, k]`. For a batch of them, it has the batch's
    /// axis before those. X has the shape of `b`. To solve with one A many times, keep its
    /// [`lu`](Self::lu).
    ///
    /// # Errors
    /// If the shapes do not fit; [`Singular`](crate::Error::Singular) if A is so to working precision,
    /// in whatever units its rows and columns are.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[0.0, 2.0, 4.0, 1.0])?;
    /// assert_eq!(a.solve(&dev.vector(&[6.0, 7.0])?)?.to_vec()?, [1.0, 3.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn solve<Q>(&self, b: &ArrayRef<T, Q>) -> Result<Array<T, Q>> {
        self.solve_deferred(b)?.wait()
    }

    /// As [`solve`](Self::solve), but does not wait.
    ///
    /// # Errors
    /// If the shapes do not fit. Whether A is singular is the verdict.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let singular = dev.matrix([2, 2], &[1.0, 2.0, 2.0, 4.0])?;
    /// assert!(singular.solve_deferred(&dev.vector(&[8.0, 12.0])?)?.check().is_err());
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn solve_deferred<Q>(&self, b: &ArrayRef<T, Q>) -> Result<Deferred<Array<T, Q>>> {
        factor_and_solve(Square::of("solve", self.shape())?, self.any_rank(), Some(b.any_rank()))
    }

    /// The inverse of a square matrix, or of each in a batch of rank 3. Waits.
    ///
    /// To apply an inverse, [`solve`](Self::solve) is quicker and more accurate.
    ///
    /// # Errors
    /// As `solve`.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// assert_eq!(a.inverse()?.to_vec()?, [0.3125, -0.125, -0.125, 0.25]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn inverse(&self) -> Result<Array<T, R>> {
        self.inverse_deferred()?.wait()
    }

    /// As [`inverse`](Self::inverse), but does not wait.
    ///
    /// # Errors
    /// If the matrices are not square. Whether A is singular is the verdict.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// assert_eq!(a.inverse_deferred()?.wait()?.to_vec()?, [0.3125, -0.125, -0.125, 0.25]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn inverse_deferred(&self) -> Result<Deferred<Array<T, R>>> {
        factor_and_solve(Square::of("inverse", self.shape())?, self.any_rank(), None)
    }
}
