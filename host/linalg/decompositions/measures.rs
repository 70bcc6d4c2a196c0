//! The rank, the condition number and the norms of matrices.

use super::singular::{Singular, tolerance};
use crate::engine::linalg::decompositions::units::Each;
use crate::engine::linalg::decompositions::{Batch, Call};
use crate::error::ensure;
use crate::{ArrayRef, Axis, Float, Norm, RankMarker, Result, Vector, ix};

/// A measure of a matrix's size. NumPy's `ord` for each is in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MatrixNorm {
    /// The root of the sum of squares (`"fro"`).
    Frobenius,
    /// The largest singular value (2).
    Spectral,
    /// The sum of the singular values (`"nuc"`).
    Nuclear,
    /// The largest sum of magnitudes in a column (1).
    L1,
    /// The largest sum of magnitudes in a row (`inf`).
    Infinity,
}

impl<T: Float, R: RankMarker> ArrayRef<T, R> {
    /// How many singular values of an m x n matrix are above the noise of rounding: `T::EPSILON` times the larger of m and n,
    /// or the root of `T::EPSILON` if that is less, times the largest value. Waits.
    ///
    /// # Errors
    /// If this is not one matrix, or an element is not finite.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.matrix([2, 2], &[1.0f32, 2.0, 2.0, 4.0])?.matrix_rank()?, 1);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn matrix_rank(&self) -> Result<usize> {
        Ok(self.single("matrix_rank")?.count_significant("matrix_rank", None)?.item()? as usize)
    }

    /// The [`matrix_rank`](Self::matrix_rank) of each matrix in a batch, or of the only one. Waits.
    ///
    /// # Errors
    /// As [`svd`](Self::svd).
    pub fn matrix_ranks(&self) -> Result<Vector<i64>> {
        self.count_significant("matrix_ranks", None)
    }

    /// As [`matrix_ranks`](Self::matrix_ranks), counting the values above `tolerance` times the largest of their matrix.
    ///
    /// # Errors
    /// As `matrix_ranks`; if `tolerance` is not from 0 to 1.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[1.0, 0.0, 0.0, 1e-3])?;
    /// assert_eq!(a.matrix_ranks_with(0.01)?.item()?, 1);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn matrix_ranks_with(&self, tolerance: T) -> Result<Vector<i64>> {
        self.count_significant("matrix_ranks_with", Some(tolerance))
    }

    /// The largest singular value over the least, or infinity if that is zero. Beyond the reciprocal of `T::EPSILON` it says
    /// only that the matrix is singular to working precision. Waits.
    ///
    /// # Errors
    /// If this is not one matrix, or is empty, or an element is not finite.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.matrix([2, 2], &[8.0, 0.0, 0.0, -2.0])?.cond()?, 4.0);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cond(&self) -> Result<T> {
        self.single("cond")?.conditions("cond")?.item()
    }

    /// The [`cond`](Self::cond) of each matrix in a batch, or of the only one. Waits.
    ///
    /// # Errors
    /// As [`svd`](Self::svd); if the matrices are empty.
    pub fn conds(&self) -> Result<Vector<T>> {
        self.conditions("conds")
    }

    /// A norm of this matrix, which is zero if it is empty. [`norm`](Self::norm) takes its elements as one vector. Waits.
    ///
    /// # Errors
    /// If this is not one matrix; for the norms of singular values, if an element is not finite.
    ///
    /// ```
    /// # use warpmat::MatrixNorm;
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[3.0, 0.0, -4.0, 0.0])?;
    /// assert_eq!(a.matrix_norm(MatrixNorm::L1)?, 7.0);
    /// assert_eq!(a.matrix_norm(MatrixNorm::Spectral)?, 5.0);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn matrix_norm(&self, norm: MatrixNorm) -> Result<T> {
        self.single("matrix_norm")?.norms("matrix_norm", norm)?.item()
    }

    /// The [`matrix_norm`](Self::matrix_norm) of each matrix in a batch, or of the only one. Only those of singular values wait.
    ///
    /// # Errors
    /// If this is no matrix or batch; for the norms of singular values, if an element is not finite.
    pub fn matrix_norms(&self, norm: MatrixNorm) -> Result<Vector<T>> {
        self.norms("matrix_norms", norm)
    }

    fn single(&self, op: &'static str) -> Result<&Self> {
        ensure!(
            self.rank() == 2,
            Shape,
            op,
            "shape {:?} is not that of one matrix; `{op}s` takes a batch",
            self.shape()
        );
        Ok(self)
    }

    fn count_significant(&self, op: &'static str, given: Option<T>) -> Result<Vector<i64>> {
        let (call, a) = Call::on(op, self)?;
        let tolerance = tolerance(op, given, &a)?;
        relative_values(call, &a)?.significant(tolerance)?.count_nonzero_axis(Axis(1))
    }

    fn conditions(&self, op: &'static str) -> Result<Vector<T>> {
        let (call, a) = Call::on(op, self)?;
        ensure!(
            !a.shape()[1..].contains(&0),
            Shape,
            op,
            "shape {:?} has no singular values",
            self.shape()
        );
        let values = relative_values(call, &a)?.s;
        let (largest, least) = (values.slice(ix![.., 0])?, values.slice(ix![.., -1])?);
        least.greater(T::ZERO)?.select(&largest.div(&least)?, T::HIGHEST)
    }

    fn norms(&self, op: &'static str, norm: MatrixNorm) -> Result<Vector<T>> {
        let (call, a) = Call::on(op, self)?;
        let values = || call.defer(Singular::of(&call.clone().waiting(true), &a, false)?.s).wait();
        let (parts, joined) = match norm {
            MatrixNorm::Frobenius => return a.norm_axis([Axis(1), Axis(2)], Norm::L2),
            MatrixNorm::Spectral => (values()?, Norm::Infinity),
            MatrixNorm::Nuclear => (values()?, Norm::L1),
            MatrixNorm::L1 => (a.norm_axis(Axis(1), Norm::L1)?, Norm::Infinity),
            MatrixNorm::Infinity => (a.norm_axis(Axis(2), Norm::L1)?, Norm::Infinity),
        };
        parts.norm_axis(Axis(1), joined)
    }
}

/// The singular values in the unit of each matrix, where they neither overflow nor lose digits. Waits.
fn relative_values<T: Float>(call: Call, a: &Batch<T>) -> Result<Singular<T>> {
    let call = call.waiting(true);
    call.defer(Singular::of(&call, &call.measure(a, Each::Matrix)?.0, false)?).wait()
}
