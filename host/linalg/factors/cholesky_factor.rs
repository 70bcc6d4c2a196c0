//! A Cholesky factor, as an object.

use std::fmt;
use std::ops::Deref;

use crate::engine::linalg::cholesky::{as_lower, judge, new_factor, substitute};
use crate::engine::linalg::cholesky_inverse::invert_from_factor;
use crate::engine::linalg::determinant::{Determinants, Diagonal};
use crate::engine::linalg::square::Square;
use crate::engine::linalg::verdict::{Judgement, Verdict};
use crate::{Array, ArrayRef, Deferred, Field, Result, Triangle, Triangular, Vector};

/// The Cholesky factor of a symmetric positive definite matrix A, or of each in a batch.
///
/// `F` holds it: an [`Array`] from [`cholesky_factor`](ArrayRef::cholesky_factor), or whatever
/// [`from_factor`](Self::from_factor) was given. The first solve or inverse judges whether A is
/// singular to working precision, and waits for that. Later ones do not wait.
///
/// ```
/// # use warpmat::{Device, Triangle};
/// # let dev = Device::from_env()?;
/// let cholesky = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?.cholesky_factor(Triangle::Lower)?;
/// assert_eq!(cholesky.factor().to_vec()?, [2.0, 0.0, 1.0, 2.0]);
/// assert_eq!(cholesky.solve(&dev.vector(&[8.0, 12.0])?)?.to_vec()?, [1.0, 2.0]);
/// assert_eq!(cholesky.log_det()?, 16f64.ln());
/// # Ok::<(), warpmat::Error>(())
/// ```
pub struct Cholesky<F> {
    factor: F,
    triangle: Triangle,
    judgement: Judgement,
}

impl<T: Field, R> ArrayRef<T, R> {
    /// The [`cholesky`](Self::cholesky) factor, as an object that solves, inverts and gives the
    /// determinant. Only the named triangle of A counts. Waits.
    ///
    /// # Errors
    /// As `cholesky`. The condition of A is left for a solve to judge.
    ///
    /// ```
    /// # use warpmat::Triangle::Lower;
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// assert_eq!(a.cholesky_factor(Lower)?.solve(&dev.vector(&[8.0, 12.0])?)?.to_vec()?, [1.0, 2.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cholesky_factor(&self, triangle: Triangle) -> Result<Cholesky<Array<T, R>>> {
        self.cholesky_factor_deferred(triangle)?.wait()
    }

    /// As [`cholesky_factor`](Self::cholesky_factor), but does not wait.
    ///
    /// # Errors
    /// If the matrices are not square. A bad pivot is the verdict.
    ///
    /// ```
    /// # use warpmat::Triangle::Lower;
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// assert_eq!(a.cholesky_factor_deferred(Lower)?.wait()?.log_det()?, 16f64.ln());
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cholesky_factor_deferred(
        &self,
        triangle: Triangle,
    ) -> Result<Deferred<Cholesky<Array<T, R>>>> {
        let square = Square::of("cholesky_factor", self.shape())?;
        let (factor, verdict) = new_factor(square, self, triangle)?;
        Ok(verdict.defer(square.op, Cholesky::new(factor, triangle)?))
    }
}

impl<T: Field, R, F: Deref<Target = ArrayRef<T, R>> + sealed::Holder> Cholesky<F> {
    /// Takes an array or a view that holds a factor in `triangle`, such as one made by
    /// [`cholesky_in_place`](ArrayRef::cholesky_in_place) or read from a file. Waits.
    ///
    /// # Errors
    /// If the matrices are not square, or the other triangle is not zero.
    ///
    /// ```
    /// # use warpmat::{Cholesky, Device, Triangle::Upper};
    /// # let dev = Device::from_env()?;
    /// let mut m = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// assert!(Cholesky::from_factor(m.view(), Upper).is_err());
    /// m.cholesky_in_place(Upper)?;
    /// assert_eq!(Cholesky::from_factor(m, Upper)?.log_det()?, 16f64.ln());
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn from_factor(factor: F, triangle: Triangle) -> Result<Self> {
        Self::from_factor_deferred(factor, triangle)?.wait()
    }

    /// As [`from_factor`](Self::from_factor), but does not wait.
    ///
    /// # Errors
    /// If the matrices are not square. The other triangle is the verdict.
    pub fn from_factor_deferred(factor: F, triangle: Triangle) -> Result<Deferred<Self>> {
        let square = Square::of("from_factor", factor.shape())?;
        let verdict = Verdict::new(factor.device(), square)?;
        verdict.require_lower(as_lower(&factor, triangle))?;
        Ok(verdict.defer(square.op, Self::new(factor, triangle)?))
    }
}

impl<T: Field, R, F: Deref<Target = ArrayRef<T, R>>> Cholesky<F> {
    fn new(factor: F, triangle: Triangle) -> Result<Self> {
        let judgement = Judgement::new(factor.buffer(), || judge(factor.any_rank(), triangle))?;
        Ok(Self { factor, triangle, judgement })
    }

    /// L with A = L Lᵀ, or U with A = Uᵀ U. The other triangle is zero.
    pub fn factor(&self) -> &ArrayRef<T, R> {
        &self.factor
    }

    /// What holds the [`factor`](Self::factor).
    pub fn into_factor(self) -> F {
        self.factor
    }

    /// Which of the two the [`factor`](Self::factor) is.
    pub fn triangle(&self) -> Triangle {
        self.triangle
    }

    /// The factor, to multiply or solve with it alone: to draw samples, say, or to whiten them.
    pub fn triangular<'a>(&'a self) -> Triangular<'a, T>
    where
        R: 'a,
    {
        Triangular { matrix: self.factor.any_rank().view(), part: self.triangle.part() }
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
        let verdict = self.verdict_to_solve("solve", b.any_rank())?;
        let mut x = b.try_clone()?;
        substitute(self.factor.any_rank(), self.triangle, x.any_rank_mut())?;
        Ok(verdict.map(|()| x))
    }

    /// As [`solve`](Self::solve), over `b`.
    ///
    /// # Errors
    /// As `solve`. Nothing is then written.
    pub fn solve_in_place<Q>(&self, b: &mut ArrayRef<T, Q>) -> Result<()> {
        self.verdict_to_solve("solve_in_place", b.any_rank())?.wait()?;
        substitute(self.factor.any_rank(), self.triangle, b.any_rank_mut())
    }

    /// As [`solve_in_place`](Self::solve_in_place), but never waits.
    ///
    /// # Errors
    /// If `b` does not fit A. Whether A is singular is the verdict.
    pub fn solve_in_place_deferred<Q>(&self, b: &mut ArrayRef<T, Q>) -> Result<Deferred<()>> {
        let verdict = self.verdict_to_solve("solve_in_place", b.any_rank())?;
        substitute(self.factor.any_rank(), self.triangle, b.any_rank_mut()).map(|()| verdict)
    }

    /// The inverse of A, whole and exactly symmetric.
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
        let mut inverse = self.factor.try_clone()?;
        invert_from_factor(inverse.any_rank_mut(), self.triangle)?;
        Ok(self.verdict()?.defer("inverse", inverse))
    }

    /// The natural logarithm of the determinant of A. Waits.
    ///
    /// # Errors
    /// If A is a batch.
    pub fn log_det(&self) -> Result<T::Modulus> {
        self.logs(Square::single("log_det", self.factor.shape())?)?.item()
    }

    /// The [`log_det`](Self::log_det) of each matrix in a batch, or of the only one. Does not wait.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn log_dets(&self) -> Result<Vector<T::Modulus>> {
        self.logs(Square::of("log_dets", self.factor.shape())?)
    }

    fn logs(&self, square: Square) -> Result<Vector<T::Modulus>> {
        Ok(Determinants::of_diagonal(square, self.factor.any_rank(), Diagonal::Cholesky)?.logs)
    }

    fn verdict(&self) -> Result<Verdict> {
        let factor = self.factor.any_rank();
        self.judgement.verdict(factor.device(), || judge(factor, self.triangle))
    }

    fn verdict_to_solve(&self, op: &'static str, b: &ArrayRef<T>) -> Result<Deferred<()>> {
        Square::of(op, self.factor.shape())?.sides(self.factor.device(), b)?;
        Ok(self.verdict()?.defer(op, ()))
    }
}

mod sealed {
    use crate::{Array, ArrayRef, ArrayView, ArrayViewMut};

    /// Not any `Deref`: a user's could show one array to the checks and another to a kernel.
    pub trait Holder {}

    impl<T, R> Holder for Array<T, R> {}
    impl<T, R> Holder for ArrayView<'_, T, R> {}
    impl<T, R> Holder for ArrayViewMut<'_, T, R> {}
    impl<T, R> Holder for &ArrayRef<T, R> {}
}

impl<F: fmt::Debug> fmt::Debug for Cholesky<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut all = f.debug_struct("Cholesky");
        all.field("factor", &self.factor).field("triangle", &self.triangle).finish_non_exhaustive()
    }
}
