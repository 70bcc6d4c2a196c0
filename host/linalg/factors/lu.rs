//! The LU factorisation, as an object.

use std::fmt;
use std::ops::Deref;

use crate::engine::linalg::determinant::{Determinants, Diagonal};
use crate::engine::linalg::elimination::Interchanges;
use crate::engine::linalg::lu::{factor, judge, new_factors, with_factors};
use crate::engine::linalg::square::Square;
use crate::engine::linalg::verdict::Judgement;
use crate::{Array, ArrayRef, ArrayView, Deferred, Field, Result};

/// The factors P A = L U of a square matrix, or of each in a batch, by partial pivoting.
///
/// `F` holds them: an [`Array`] from [`lu`](ArrayRef::lu), or a view of A itself from
/// [`lu_in_place`](ArrayRef::lu_in_place). The first solve or inverse judges whether A is singular to
/// working precision, and waits for that. Later ones do not wait.
///
/// ```
/// # let dev = warpmat::Device::from_env()?;
/// let lu = dev.matrix([2, 2], &[1.0, 3.0, 2.0, 4.0])?.lu()?;
/// assert_eq!(lu.permutation().to_vec()?, [1, 0]);
/// assert_eq!(lu.factors().to_vec()?, [2.0, 4.0, 0.5, 1.0]);
/// assert_eq!(lu.solve(&dev.vector(&[7.0, 10.0])?)?.to_vec()?, [1.0, 2.0]);
/// # Ok::<(), warpmat::Error>(())
/// ```
pub struct Lu<F> {
    factors: F,
    interchanges: Interchanges,
    judgement: Judgement,
}

impl<T: Field, R> ArrayRef<T, R> {
    /// The LU factors of a square matrix, or of each in a batch of rank 3. Waits.
    ///
    /// # Errors
    /// If the matrices are not square; [`Singular`](crate::Error::Singular) with the first pivot that
    /// is zero or NaN. The condition of A is left for a solve to judge.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// assert_eq!(a.lu()?.solve(&dev.vector(&[8.0, 12.0])?)?.to_vec()?, [1.0, 2.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn lu(&self) -> Result<Lu<Array<T, R>>> {
        self.lu_deferred()?.wait()
    }

    /// As [`lu`](Self::lu), but does not wait. P A = L U holds for a singular matrix too.
    ///
    /// # Errors
    /// If the matrices are not square. A bad pivot is the verdict.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let singular = dev.matrix([2, 2], &[1.0, 2.0, 2.0, 4.0])?;
    /// assert_eq!(singular.lu_deferred()?.value().factors().to_vec()?, [2.0, 4.0, 0.5, 0.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn lu_deferred(&self) -> Result<Deferred<Lu<Array<T, R>>>> {
        let square = Square::of("lu", self.shape())?;
        let (factors, interchanges, verdict) = new_factors(square, self.any_rank())?;
        Ok(verdict.defer(square.op, Lu::new(factors, interchanges)?))
    }

    /// Overwrites A with its [`lu`](Self::lu) factors. Other memory grows only with its rows. Waits.
    ///
    /// # Errors
    /// As `lu`. A singular matrix is overwritten all the same; to keep its permutation too, use the
    /// deferred form.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// assert_eq!(a.lu_in_place()?.determinant()?, 16.0);
    /// assert_eq!(a.to_vec()?, [4.0, 2.0, 0.5, 4.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn lu_in_place(&mut self) -> Result<Lu<ArrayView<'_, T, R>>> {
        self.lu_in_place_deferred()?.wait()
    }

    /// As [`lu_in_place`](Self::lu_in_place), but does not wait.
    ///
    /// # Errors
    /// If the matrices are not square. A bad pivot is the verdict.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut singular = dev.matrix([2, 2], &[1.0, 2.0, 2.0, 4.0])?;
    /// assert_eq!(singular.lu_in_place_deferred()?.value().permutation().to_vec()?, [1, 0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn lu_in_place_deferred(&mut self) -> Result<Deferred<Lu<ArrayView<'_, T, R>>>> {
        let square = Square::of("lu_in_place", self.shape())?;
        let (interchanges, verdict) = factor(square, None, self.any_rank_mut())?;
        Ok(verdict.defer(square.op, Lu::new(self.view(), interchanges)?))
    }
}

impl<T: Field, R, F: Deref<Target = ArrayRef<T, R>>> Lu<F> {
    fn new(factors: F, interchanges: Interchanges) -> Result<Self> {
        let judgement = Judgement::new(factors.buffer(), || judge(factors.any_rank()))?;
        Ok(Self { factors, interchanges, judgement })
    }

    /// U on and above the diagonal, and L below it. L's own diagonal is all ones.
    pub fn factors(&self) -> &ArrayRef<T, R> {
        &self.factors
    }

    /// Row `i` of L U is row `permutation[i]` of A. A batch has one row of these for each matrix.
    pub fn permutation(&self) -> &ArrayRef<i64> {
        &self.interchanges.permutation
    }

    /// The X with A X = B, for `b` as in [`ArrayRef::solve`].
    ///
    /// # Errors
    /// If `b` does not fit A; [`Singular`](crate::Error::Singular) if A is so to working precision.
    pub fn solve<Q>(&self, b: &ArrayRef<T, Q>) -> Result<Array<T, Q>> {
        self.solve_deferred(b)?.wait()
    }

    /// As [`solve`](Self::solve), but never waits.
    ///
    /// # Errors
    /// If `b` does not fit A. Whether A is singular is the verdict.
    pub fn solve_deferred<Q>(&self, b: &ArrayRef<T, Q>) -> Result<Deferred<Array<T, Q>>> {
        self.solution("solve", Some(b.any_rank()))
    }

    /// The inverse of A.
    ///
    /// # Errors
    /// [`Singular`](crate::Error::Singular) if A is so to working precision.
    pub fn inverse(&self) -> Result<Array<T, R>> {
        self.inverse_deferred()?.wait()
    }

    /// As [`inverse`](Self::inverse), but never waits.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors). Whether A is singular is the verdict.
    pub fn inverse_deferred(&self) -> Result<Deferred<Array<T, R>>> {
        self.solution("inverse", None)
    }

    /// The determinant of A, as [`ArrayRef::determinant`] gives it. Waits.
    ///
    /// # Errors
    /// If A is a batch.
    pub fn determinant(&self) -> Result<T> {
        self.determinants(Square::single("determinant", self.factors.shape())?)?.values.item()
    }

    /// The sign and logarithm of the determinant, as [`ArrayRef::slogdet`] gives them. Waits.
    ///
    /// # Errors
    /// If A is a batch.
    pub fn slogdet(&self) -> Result<(T, T::Modulus)> {
        self.determinants(Square::single("slogdet", self.factors.shape())?)?.sign_and_log()
    }

    /// With no `b`, the inverse. `Q` must fit the result.
    fn solution<Q>(
        &self,
        op: &'static str,
        b: Option<&ArrayRef<T>>,
    ) -> Result<Deferred<Array<T, Q>>> {
        let factors = self.factors.any_rank();
        let square = Square::of(op, factors.shape())?;
        let x = with_factors(square, factors, self.permutation(), b, None)?;
        Ok(self.judgement.verdict(factors.device(), || judge(factors))?.defer(op, x))
    }

    fn determinants(&self, square: Square) -> Result<Determinants<T>> {
        let diagonal = Diagonal::Lu { swaps: &self.interchanges.swaps, units: None };
        Determinants::of_diagonal(square, self.factors.any_rank(), diagonal)
    }
}

impl<F: fmt::Debug> fmt::Debug for Lu<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lu").field("factors", &self.factors).finish_non_exhaustive()
    }
}
