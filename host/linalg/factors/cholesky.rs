//! The Cholesky factor, as a matrix.

use crate::engine::linalg::cholesky::{factor_in_place, new_factor};
use crate::engine::linalg::square::Square;
use crate::{Array, ArrayRef, Deferred, Field, Result, Triangle};

impl<T: Field, R> ArrayRef<T, R> {
    /// The Cholesky factor of a symmetric positive definite matrix A, or of each in a batch of rank
    /// 3: the lower L with A = L Lᵀ, or the upper U with A = Uᵀ U. Waits.
    ///
    /// For complex numbers read Hermitian and the conjugate transpose; of the diagonal, only the real parts
    /// count.
    ///
    /// Only the named triangle of A counts. The other one of the result is zero. To solve with it,
    /// use [`cholesky_factor`](Self::cholesky_factor).
    ///
    /// # Errors
    /// If the matrices are not square; [`NotPositiveDefinite`](crate::Error::NotPositiveDefinite)
    /// with the first pivot that is not a positive finite number.
    ///
    /// ```
    /// # use warpmat::{Device, Triangle};
    /// # let dev = Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 10.0])?;
    /// assert_eq!(a.cholesky(Triangle::Upper)?.to_vec()?, [2.0, 1.0, 0.0, 3.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cholesky(&self, triangle: Triangle) -> Result<Array<T, R>> {
        self.cholesky_deferred(triangle)?.wait()
    }

    /// As [`cholesky`](Self::cholesky), but does not wait.
    ///
    /// # Errors
    /// If the matrices are not square. A bad pivot is the verdict.
    ///
    /// ```
    /// # use warpmat::Triangle::Lower;
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// let factor = a.cholesky_deferred(Lower)?;
    /// assert_eq!(factor.value().to_vec()?, [2.0, 0.0, 1.0, 2.0]);
    /// factor.check()?;
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cholesky_deferred(&self, triangle: Triangle) -> Result<Deferred<Array<T, R>>> {
        let square = Square::of("cholesky", self.shape())?;
        let (factor, verdict) = new_factor(square, self, triangle)?;
        Ok(verdict.defer(square.op, factor))
    }

    /// Overwrites A with its [`cholesky`](Self::cholesky) factor. Waits.
    ///
    /// It makes no copy of A, but its products take scratch, whose bound depends on the card: 17 MiB on an H100.
    /// Complex numbers take some tens of bytes more for each row.
    ///
    /// # Errors
    /// As `cholesky`. A is then lost: the columns of L, or rows of U, before the bad pivot are right,
    /// and the rest is unspecified. The good matrices of a batch are factored all the same.
    ///
    /// ```
    /// # use warpmat::Triangle::Lower;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// a.cholesky_in_place(Lower)?;
    /// assert_eq!(a.to_vec()?, [2.0, 0.0, 1.0, 2.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cholesky_in_place(&mut self, triangle: Triangle) -> Result<()> {
        self.cholesky_in_place_deferred(triangle)?.wait()
    }

    /// As [`cholesky_in_place`](Self::cholesky_in_place), but does not wait.
    ///
    /// # Errors
    /// If the matrices are not square. A bad pivot is the verdict.
    ///
    /// ```
    /// # use warpmat::Triangle::Lower;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut a = dev.matrix([1, 1], &[-1.0])?;
    /// assert!(a.cholesky_in_place_deferred(Lower)?.check().is_err());
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cholesky_in_place_deferred(&mut self, triangle: Triangle) -> Result<Deferred<()>> {
        let square = Square::of("cholesky_in_place", self.shape())?;
        Ok(factor_in_place(square, self, triangle)?.defer(square.op, ()))
    }
}
