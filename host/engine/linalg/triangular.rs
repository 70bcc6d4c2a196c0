//! Solves and products with one triangle of a matrix.

use warpmat_kernels::linalg::products::Sweep;
use warpmat_kernels::linalg::products::triangle::mend_product;

use super::product::Factors;
use super::{Part, Window, solve, window};
use crate::engine::Shipped;
use crate::error::ensure;
use crate::{ArrayRef, Field, Float, Result, Side, Triangular};

impl<T: Field> Triangular<'_, T> {
    pub(crate) fn substitute(&self, side: Side, b: &mut ArrayRef<T>) -> Result<()> {
        self.require_fit("solve", side, b)?;
        let (a, x) = self.on_the_left(side, b);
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

    pub(crate) fn require_fit(&self, op: &'static str, side: Side, b: &ArrayRef<T>) -> Result<()> {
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
}

impl<T: Float> Triangular<'_, T> {
    pub(crate) fn multiply(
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
        factors.update(T::ONE, if self.part.unit { T::ONE } else { T::ZERO }, out, Part::ALL)?;
        let ((a, b), (_, product)) = (self.on_the_left(side, b), self.on_the_left(side, out));
        let sweep = Sweep::over(product);
        // SAFETY: the shapes fit, and the borrows keep `out` apart from the factors.
        unsafe {
            out.device().launch(mend_product::<T>::kernel(), sweep.blocks(), (product, a, b, sweep))
        }
    }
}
