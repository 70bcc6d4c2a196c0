//! Determinants and their logarithms.

use crate::engine::linalg::determinant::{Determinants, Diagonal};
use crate::engine::linalg::square::Square;
use crate::{ArrayRef, Field, Result, Triangular, Vector};

impl<T: Field, R> ArrayRef<T, R> {
    /// The determinant of a square matrix, by LU. Waits.
    ///
    /// It is 1 for an empty matrix, and 0 but for rounding for a singular one. The product of the
    /// pivots overflows only if the determinant itself does; [`slogdet`](Self::slogdet) serves then.
    ///
    /// # Errors
    /// If this is not one square matrix.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.matrix([2, 2], &[1.0, 3.0, 2.0, 4.0])?.determinant()?, -2.0);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn determinant(&self) -> Result<T> {
        Determinants::by_lu(Square::single("determinant", self.shape())?, self.any_rank())?
            .values
            .item()
    }

    /// The sign of the [`determinant`](Self::determinant), and the natural logarithm of its
    /// magnitude: 0 and minus infinity where a pivot is 0. A complex sign has magnitude 1. Waits.
    ///
    /// # Errors
    /// If this is not one square matrix.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.matrix([2, 2], &[0.0, 1.0, 1.0, 0.0])?.slogdet()?, (-1.0, 0.0));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn slogdet(&self) -> Result<(T, T::Modulus)> {
        Determinants::by_lu(Square::single("slogdet", self.shape())?, self.any_rank())?
            .sign_and_log()
    }

    /// The natural logarithm of the determinant of a symmetric positive definite matrix, by
    /// Cholesky. Waits.
    ///
    /// # Errors
    /// If this is not one square matrix or, beyond rounding, not symmetric; and as
    /// [`cholesky`](Self::cholesky).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// assert_eq!(a.log_det()?, 16f64.ln());
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn log_det(&self) -> Result<T::Modulus> {
        Determinants::by_cholesky(Square::single("log_det", self.shape())?, self.any_rank())?
            .logs
            .item()
    }

    /// The [`determinant`](Self::determinant) of each matrix in a batch of rank 3. Does not wait.
    ///
    /// # Errors
    /// If this is not a batch of square matrices.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let batch = dev.array([2, 1, 1], &[1.0, -4.0])?;
    /// assert_eq!(batch.determinants()?.to_vec()?, [1.0, -4.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn determinants(&self) -> Result<Vector<T>> {
        Ok(Determinants::by_lu(Square::several("determinants", self.shape())?, self.any_rank())?
            .values)
    }

    /// The signs and logarithms of [`slogdet`](Self::slogdet), for a batch of rank 3. Does not wait.
    ///
    /// # Errors
    /// If this is not a batch of square matrices.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let batch = dev.array([2, 1, 1], &[1.0, -4.0])?;
    /// let (signs, logs) = batch.slogdets()?;
    /// assert_eq!((signs.to_vec()?, logs.to_vec()?), (vec![1.0, -1.0], vec![0.0, 4f64.ln()]));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn slogdets(&self) -> Result<(Vector<T>, Vector<T::Modulus>)> {
        let all = Determinants::by_lu(Square::several("slogdets", self.shape())?, self.any_rank())?;
        Ok((all.signs, all.logs))
    }

    /// The [`log_det`](Self::log_det) of each matrix in a batch of rank 3. Waits.
    ///
    /// # Errors
    /// If this is not a batch of square matrices, and as `log_det`.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.array([2, 1, 1], &[1.0, 4.0])?.log_dets()?.to_vec()?, [0.0, 4f64.ln()]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn log_dets(&self) -> Result<Vector<T::Modulus>> {
        Ok(Determinants::by_cholesky(Square::several("log_dets", self.shape())?, self.any_rank())?
            .logs)
    }
}

impl<T: Field> Triangular<'_, T> {
    /// The product of the diagonal. For a Cholesky factor, that is the square root of A's
    /// determinant. Waits.
    ///
    /// # Errors
    /// If this is a batch.
    pub fn determinant(&self) -> Result<T> {
        self.diagonal_product("determinant")?.values.item()
    }

    /// The sum of the natural logarithms of the diagonal's magnitudes. For a Cholesky factor, that
    /// is half of A's [`log_det`](ArrayRef::log_det). Waits.
    ///
    /// # Errors
    /// If this is a batch.
    pub fn log_det(&self) -> Result<T::Modulus> {
        self.diagonal_product("log_det")?.logs.item()
    }

    fn diagonal_product(&self, op: &'static str) -> Result<Determinants<T>> {
        let square = Square::single(op, self.matrix.shape())?;
        let order = if self.part.unit { 0 } else { square.order };
        Determinants::of_diagonal(Square { order, ..square }, &self.matrix, Diagonal::Plain)
    }
}
