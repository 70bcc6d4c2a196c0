//! Determinants and their logarithms.

use warpmat_kernels::linalg::factors::determinant::{self, THREADS, Teams, diagonal_product};
use warpmat_kernels::linalg::factors::lu_small::{Goal, MAX_ORDER};
use warpmat_kernels::linalg::factors::scaling::Units;
use warpmat_std::Global;

use super::balance::Balanced;
use super::cholesky::factor_in_place;
use super::elimination::factor_small;
use crate::instances::Shipped;
use crate::linalg::products::window;
use crate::linalg::square::Square;
use crate::linalg::verdict::{Check, Verdict};
use crate::{Array, ArrayRef, Device, Float, Result, Triangle, Triangular, Vector};

impl<T: Float, R> ArrayRef<T, R> {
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
    /// magnitude: 0 and minus infinity where a pivot is 0. Waits.
    ///
    /// # Errors
    /// If this is not one square matrix.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.matrix([2, 2], &[0.0, 1.0, 1.0, 0.0])?.slogdet()?, (-1.0, 0.0));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn slogdet(&self) -> Result<(T, T)> {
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
    pub fn log_det(&self) -> Result<T> {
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
    pub fn slogdets(&self) -> Result<(Vector<T>, Vector<T>)> {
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
    pub fn log_dets(&self) -> Result<Vector<T>> {
        Ok(Determinants::by_cholesky(Square::several("log_dets", self.shape())?, self.any_rank())?
            .logs)
    }
}

impl<T: Float> Triangular<'_, T> {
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
    pub fn log_det(&self) -> Result<T> {
        self.diagonal_product("log_det")?.logs.item()
    }

    fn diagonal_product(&self, op: &'static str) -> Result<Determinants<T>> {
        let square = Square::single(op, self.matrix.shape())?;
        let order = if self.part.unit { 0 } else { square.order };
        Determinants::of_diagonal(Square { order, ..square }, &self.matrix, Diagonal::Plain)
    }
}

/// What a diagonal belongs to.
pub(super) enum Diagonal<'a> {
    Plain,
    Cholesky,
    /// `units` is null unless the factors are those of a balanced matrix.
    Lu {
        swaps: &'a ArrayRef<u32>,
        units: Global<Units>,
    },
}

/// The forms of each matrix's determinant.
pub(super) struct Determinants<T> {
    pub values: Vector<T>,
    signs: Vector<T>,
    pub logs: Vector<T>,
}

impl<T: Float> Determinants<T> {
    /// `write` must write all three forms for every matrix.
    fn written_by(
        square: Square,
        dev: &Device,
        write: impl FnOnce(determinant::Determinants<T>) -> Result<()>,
    ) -> Result<Self> {
        // SAFETY: `write` writes every element.
        let vector = || unsafe { Array::uninit(square.op, dev, &[square.matrices()]) };
        let mut all = Self { values: vector()?, signs: vector()?, logs: vector()? };
        let (values, signs, logs) =
            (all.values.data_mut(), all.signs.data_mut(), all.logs.data_mut());
        write(determinant::Determinants { values, signs, logs }).map(|()| all)
    }

    pub fn of_diagonal(
        square: Square,
        factors: &ArrayRef<T>,
        diagonal: Diagonal<'_>,
    ) -> Result<Self> {
        let (dev, teams) = (factors.device(), Teams::new(square.matrices(), square.order));
        let (swaps, units) = match diagonal {
            Diagonal::Lu { swaps, units } => (swaps.data(), units),
            _ => (Global::from_address(0), Global::from_address(0)),
        };
        let is_squared = matches!(diagonal, Diagonal::Cholesky);
        Self::written_by(square, dev, |all| {
            let arguments = (all, window(factors), teams, swaps, units, is_squared);
            // SAFETY: there is a team, a result and a count of swaps, if any, for each matrix.
            unsafe { dev.launch(diagonal_product::<T>::kernel(), teams.blocks(THREADS), arguments) }
        })
    }

    fn by_lu(square: Square, a: &ArrayRef<T>) -> Result<Self> {
        if square.order > MAX_ORDER {
            let Balanced { factors, interchanges, units, .. } = Balanced::new(square, a)?;
            let diagonal = Diagonal::Lu { swaps: &interchanges.swaps, units: units.ptr() };
            return Self::of_diagonal(square, &factors, diagonal);
        }
        let unread = Verdict::new(a.device(), square)?;
        Self::written_by(square, a.device(), |all| {
            // SAFETY: the matrices are small, and there is a result for each.
            unsafe {
                factor_small(
                    a.device(),
                    window(a),
                    Goal::Determinants(all),
                    unread.status(Check::Pivots),
                )
            }
        })
    }

    fn by_cholesky(square: Square, a: &ArrayRef<T>) -> Result<Self> {
        // The mean of the two triangles has the determinant of A to first order, and neither alone does.
        let mut factor = a.matrix_transpose()?.sub(a)?;
        factor.mul_in_place(T::from_f64(0.5))?;
        factor.add_in_place(a)?;
        let verdict = factor_in_place(square, &mut factor, Triangle::Lower)?;
        verdict.require_symmetric(window(a))?;
        verdict.defer(square.op, Self::of_diagonal(square, &factor, Diagonal::Cholesky)?).wait()
    }

    pub fn sign_and_log(&self) -> Result<(T, T)> {
        Ok((self.signs.item()?, self.logs.item()?))
    }
}
