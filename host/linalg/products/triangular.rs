//! The methods that multiply and solve with a triangular matrix.

use super::matmul::Factors;
use super::{Part, Window, solve, window};
use crate::error::ensure;
use crate::{Array, ArrayRef, ArrayView, Float, Result, Triangle};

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
/// goes with each matrix of a batch; a batch of triangles needs one of the same length. None waits.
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
pub struct Triangular<'a, T: Float> {
    pub(crate) matrix: ArrayView<'a, T>,
    pub(crate) part: Part,
}

impl<T: Float, R> ArrayRef<T, R> {
    /// Declares this matrix, or each in this batch, triangular. Nothing is copied.
    ///
    /// # Errors
    /// Unless it is a square matrix or a batch of them.
    pub fn triangular(&self, triangle: Triangle) -> Result<Triangular<'_, T>> {
        let shape = self.shape();
        let is_square = matches!(shape, [rows, columns] | [_, rows, columns] if rows == columns);
        ensure!(is_square, Shape, "triangular", "shape {shape:?} is not that of square matrices");
        Ok(Triangular { matrix: self.any_rank().view(), part: triangle.part() })
    }
}

impl<T: Float> Triangular<'_, T> {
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

    /// `A b` or `b A`: BLAS's `trmm`, at half the cost of a full product.
    ///
    /// # Errors
    /// If the shape of `b` does not fit.
    pub fn matmul<R>(&self, side: Side, b: &ArrayRef<T, R>) -> Result<Array<T, R>> {
        const OP: &str = "matmul";
        self.require_fit(OP, side, b.any_rank())?;
        // SAFETY: the product writes every element.
        let mut out = unsafe { Array::uninit(OP, b.device(), b.shape()) }?;
        self.multiply(OP, side, b.any_rank(), out.any_rank_mut())?;
        Ok(out)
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

    /// The `X` of `A X = b` or `X A = b`: BLAS's `trsm`. It is backward stable however badly `A` is
    /// conditioned. The diagonal is not checked: a zero on it, or a number so small that its
    /// reciprocal overflows, gives infinities or NaN.
    ///
    /// # Errors
    /// If the shape of `b` does not fit.
    pub fn solve<R>(&self, side: Side, b: &ArrayRef<T, R>) -> Result<Array<T, R>> {
        self.require_fit("solve", side, b.any_rank())?;
        let mut x = b.try_clone()?;
        self.solve_in_place(side, &mut x)?;
        Ok(x)
    }

    /// As [`solve`](Self::solve), over `b`.
    ///
    /// # Errors
    /// If the shape of `b` does not fit.
    pub fn solve_in_place<R>(&self, side: Side, b: &mut ArrayRef<T, R>) -> Result<()> {
        self.require_fit("solve_in_place", side, b.any_rank())?;
        let (a, x) = self.on_the_left(side, b.any_rank());
        // SAFETY: the shapes fit, and the borrows keep `b` apart from the triangle.
        unsafe { solve(b.device(), a, x) }
    }

    /// The same problem with the triangle on the left: `X A` is the transpose of `A^T X^T`.
    fn on_the_left(&self, side: Side, b: &ArrayRef<T>) -> (Window<T>, Window<T>) {
        let a = window(&self.matrix).only(self.part);
        match side {
            Side::Left => (a, window(b)),
            Side::Right => (a.t(), if b.rank() == 1 { window(b) } else { window(b).t() }),
        }
    }

    fn require_fit(&self, op: &'static str, side: Side, b: &ArrayRef<T>) -> Result<()> {
        self.matrix.device().require_same(op, b.device())?;
        let fits = matches!((self.matrix.rank(), b.rank()), (2, 1 | 2) | (_, 3)) && {
            let (a, b) = self.on_the_left(side, b);
            a.rows == b.rows && (a.count == 1 || a.count == b.count)
        };
        let side = if side == Side::Left { "left" } else { "right" };
        let (own, other) = (self.matrix.shape(), b.shape());
        ensure!(fits, Shape, op, "shape {own:?} does not fit on the {side} of shape {other:?}");
        Ok(())
    }

    fn multiply(
        &self,
        op: &'static str,
        side: Side,
        b: &ArrayRef<T>,
        out: &mut ArrayRef<T>,
    ) -> Result<()> {
        let factors = match side {
            Side::Left => Factors::new(op, &self.matrix, b)?.only(self.part, Part::ALL),
            Side::Right => Factors::new(op, b, &self.matrix)?.only(Part::ALL, self.part),
        };
        if self.part.unit {
            out.copy_from(b)?;
        }
        factors.update(T::ONE, if self.part.unit { T::ONE } else { T::ZERO }, out, Part::ALL)
    }
}
