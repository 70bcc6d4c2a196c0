//! The inverse of a symmetric positive definite matrix, from its Cholesky factor.

use crate::engine::linalg::cholesky_inverse::factor_and_invert;
use crate::engine::linalg::square::Square;
use crate::{Array, ArrayRef, Deferred, Field, Result, Triangle};

impl<T: Field, R> ArrayRef<T, R> {
    /// The inverse of a symmetric positive definite matrix, or of each in a batch of rank 3. Waits.
    ///
    /// It takes A itself, not its factor, and only the named triangle counts. The result is whole
    /// and exactly symmetric.
    ///
    /// # Errors
    /// As [`cholesky`](Self::cholesky), and [`Singular`](crate::Error::Singular) if A is so to working
    /// precision.
    ///
    /// ```
    /// # use warpmat::Triangle::Lower;
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// assert_eq!(a.inverse_cholesky(Lower)?.to_vec()?, [0.3125, -0.125, -0.125, 0.25]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn inverse_cholesky(&self, triangle: Triangle) -> Result<Array<T, R>> {
        self.inverse_cholesky_deferred(triangle)?.wait()
    }

    /// As [`inverse_cholesky`](Self::inverse_cholesky), but does not wait.
    ///
    /// # Errors
    /// If the matrices are not square. The rest is the verdict.
    ///
    /// ```
    /// # use warpmat::Triangle::Lower;
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// assert_eq!(a.inverse_cholesky_deferred(Lower)?.wait()?.to_vec()?, [0.3125, -0.125, -0.125, 0.25]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn inverse_cholesky_deferred(&self, triangle: Triangle) -> Result<Deferred<Array<T, R>>> {
        factor_and_invert(Square::of("inverse_cholesky", self.shape())?, self, triangle)
    }
}
