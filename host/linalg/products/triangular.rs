//! The methods that multiply and solve with a triangular matrix.

use crate::engine::linalg::square::Square;
use crate::engine::linalg::verdict::Verdict;
use crate::engine::linalg::{Part, window};
use crate::error::ensure;
use crate::{Array, ArrayRef, ArrayView, Deferred, Field, Float, Result, Triangle};

/// The vectors that an in-place product copies out at a time: enough to fill a card.
const PANEL_WIDTH: usize = 1024;

/// The side on which a triangular matrix `A` stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// `A X`: it acts on the columns of `X`.
    Left,
    /// `X A`: it acts on the rows of `X`.
    Right,
}

/// One triangle of a square matrix, or of each in a batch, from [`ArrayRef::triangular`]. The other
/// triangle counts as zero and is never read.
///
/// Its methods take a vector, a matrix or a batch, and give a result of the same shape. One triangle
/// goes with each matrix of a batch; a batch of triangles needs one of the same length.
///
/// ```
/// use warpmat::{Side, Triangle};
/// # let dev = warpmat::Device::from_env()?;
/// let m = dev.matrix([2, 2], &[2.0, 99.0, 1.0, 4.0])?;
/// let lower = m.triangular(Triangle::Lower)?;
/// let x = lower.solve(Side::Left, &dev.vector(&[2.0, 9.0])?)?;
/// assert_eq!(x.to_vec()?, [1.0, 2.0]);
/// assert_eq!(lower.t().matmul(Side::Left, &x)?.to_vec()?, [4.0, 8.0]);
/// # Ok::<(), warpmat::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Triangular<'a, T: Field> {
    pub(crate) matrix: ArrayView<'a, T>,
    pub(crate) part: Part,
}

impl<T: Field, R> ArrayRef<T, R> {
    /// Declares this matrix, or each in this batch, triangular. Nothing is copied.
    ///
    /// # Errors
    /// Unless it is a square matrix or a batch of them.
    ///
    /// ```
    /// # use warpmat::{Side, Triangle::Lower};
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// assert_eq!(a.triangular(Lower)?.solve(Side::Left, &dev.vector(&[8.0, 12.0])?)?.to_vec()?, [2.0, 1.6]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn triangular(&self, triangle: Triangle) -> Result<Triangular<'_, T>> {
        let shape = self.shape();
        let is_square = matches!(shape, [rows, columns] | [_, rows, columns] if rows == columns);
        ensure!(is_square, Shape, "triangular", "shape {shape:?} is not that of square matrices");
        Ok(Triangular { matrix: self.any_rank().view(), part: triangle.part() })
    }
}

impl<T: Field> Triangular<'_, T> {
    /// The same triangle with ones on its diagonal, which is then not read.
    #[must_use]
    pub fn unit_diagonal(self) -> Self {
        Self { part: Part { unit: true, ..self.part }, ..self }
    }

    /// The transpose of each matrix.
    #[must_use]
    pub fn t(self) -> Self {
        let batch = self.matrix.permute(&[0, 2, 1]);
        Self { matrix: batch.unwrap_or(self.matrix.t()), part: self.part.t() }
    }

    /// The `X` of `A X = b` or `X A = b`: BLAS's `trsm`. It is backward stable however badly `A` is
    /// conditioned. Waits, unless the diagonal is [all ones](Self::unit_diagonal).
    ///
    /// # Errors
    /// If the shape of `b` does not fit; [`Singular`](crate::Error::Singular) if the diagonal holds a
    /// zero or NaN.
    pub fn solve<R>(&self, side: Side, b: &ArrayRef<T, R>) -> Result<Array<T, R>> {
        self.solve_deferred(side, b)?.wait()
    }

    /// As [`solve`](Self::solve), but does not wait.
    ///
    /// # Errors
    /// If the shape of `b` does not fit. The diagonal is the verdict.
    pub fn solve_deferred<R>(
        &self,
        side: Side,
        b: &ArrayRef<T, R>,
    ) -> Result<Deferred<Array<T, R>>> {
        let mut x = b.try_clone()?;
        let verdict = self.check_to_solve("solve", side, x.any_rank())?;
        self.substitute(side, x.any_rank_mut())?;
        Ok(verdict.map(|()| x))
    }

    /// As [`solve`](Self::solve), over `b`.
    ///
    /// # Errors
    /// As `solve`. Nothing is then written.
    pub fn solve_in_place<R>(&self, side: Side, b: &mut ArrayRef<T, R>) -> Result<()> {
        self.check_to_solve("solve_in_place", side, b.any_rank())?.wait()?;
        self.substitute(side, b.any_rank_mut())
    }

    /// As [`solve_in_place`](Self::solve_in_place), but does not wait.
    ///
    /// # Errors
    /// If the shape of `b` does not fit. The diagonal is the verdict.
    pub fn solve_in_place_deferred<R>(
        &self,
        side: Side,
        b: &mut ArrayRef<T, R>,
    ) -> Result<Deferred<()>> {
        let verdict = self.check_to_solve("solve_in_place", side, b.any_rank())?;
        self.substitute(side, b.any_rank_mut()).map(|()| verdict)
    }

    fn check_to_solve(
        &self,
        op: &'static str,
        side: Side,
        b: &ArrayRef<T>,
    ) -> Result<Deferred<()>> {
        self.require_fit(op, side, b)?;
        if self.part.unit {
            return Ok(Deferred::sure(()));
        }
        let verdict = Verdict::new(b.device(), Square::of(op, self.matrix.shape())?)?;
        verdict.require_pivots(window(&self.matrix))?;
        Ok(verdict.defer(op, ()))
    }
}

impl<T: Float> Triangular<'_, T> {
    /// `A b` or `b A`: BLAS's `trmm`, at half the cost of a full product. Does not wait.
    ///
    /// # Errors
    /// If the shape of `b` does not fit.
    pub fn matmul<R>(&self, side: Side, b: &ArrayRef<T, R>) -> Result<Array<T, R>> {
        const OP: &str = "matmul";
        self.require_fit(OP, side, b.any_rank())?;
        Array::written_by(OP, b.device(), b.shape(), |out| {
            self.multiply(OP, side, b.any_rank(), out.any_rank_mut())
        })
    }

    /// As [`matmul`](Self::matmul), over `b`, with scratch for at most 1024 of the columns (or, on
    /// the right, rows) of each matrix.
    ///
    /// # Errors
    /// If the shape of `b` does not fit.
    pub fn matmul_in_place<R>(&self, side: Side, b: &mut ArrayRef<T, R>) -> Result<()> {
        const OP: &str = "matmul_in_place";
        let b = b.any_rank_mut();
        self.require_fit(OP, side, b)?;
        if b.rank() == 1 || b.is_empty() {
            return self.multiply(OP, side, &*b.try_clone()?, b);
        }
        let axis = b.rank() - if side == Side::Left { 1 } else { 2 };
        let len = b.shape()[axis];
        for start in (0..len).step_by(PANEL_WIDTH) {
            let layout = b.layout().narrowed(axis, start, PANEL_WIDTH.min(len - start));
            let mut panel = b.view_mut().with_layout(layout);
            self.multiply(OP, side, &*panel.try_clone()?, &mut panel)?;
        }
        Ok(())
    }
}
