//! Products and sums over pairs of axes, beside the matrix product. None of them waits.

use crate::error::ensure;
use crate::layout::{AxisSet, Layout};
use crate::{
    Array, ArrayRef, ArrayView, Axis, Inexact, Matrix, Numeric, Primitive, Rank, RankMarker, Result,
};

impl<T: Numeric> ArrayRef<T, Rank<1>> {
    /// The matrix of the products of each of these elements with each of `other`.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let table = dev.vector(&[1, 2])?.outer(&dev.vector(&[10, 20, 30])?)?;
    /// assert_eq!(table.to_vec()?, [10, 20, 30, 20, 40, 60]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn outer(&self, other: &ArrayRef<T, Rank<1>>) -> Result<Matrix<T>> {
        self.expand_dims(Axis(1))?.mul(other)
    }
}

/// A rank with two axes fewer.
type WithoutMatrix<R> = <<R as RankMarker>::Smaller as RankMarker>::Smaller;

impl<T: Primitive, R: RankMarker> ArrayRef<T, R> {
    /// The sum of the main diagonal of each matrix of the last two axes, left on the device.
    ///
    /// # Errors
    /// If there are fewer than two axes.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.matrix([2, 2], &[1.0f64, 2.0, 3.0, 4.0])?.trace()?.item()?, 5.0);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn trace(&self) -> Result<Array<T::Total, WithoutMatrix<R>>> {
        let diagonals = self.view().with_layout::<R::Smaller>(self.layout().diagonal("trace", 0)?);
        diagonals.sum_axis(Axis(diagonals.rank() - 1))
    }
}

impl<T: Inexact, R: RankMarker> ArrayRef<T, R> {
    /// The sums of products over `pairs` of an axis of this array and one of `other`. The result has
    /// the other axes of this array, and then those of `other`.
    ///
    /// # Errors
    /// If an axis does not exist or is named twice, the two of a pair differ in length, or the result
    /// would have more than 8 axes.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.arange(0.0, 12.0, 1.0)?.into_shape([2, 2, 3])?;
    /// let b = dev.ones([3, 2])?;
    /// let sums = a.tensordot(&b, &[(Axis(1), Axis(1)), (Axis(2), Axis(0))])?;
    /// assert_eq!(sums.to_vec()?, [15.0, 51.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn tensordot<Q: RankMarker>(
        &self,
        other: &ArrayRef<T, Q>,
        pairs: &[(Axis, Axis)],
    ) -> Result<Array<T>> {
        let (own, theirs): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
        let (left, right) =
            (Factor::new(self.any_rank(), &own)?, Factor::new(other.any_rank(), &theirs)?);
        ensure!(
            left.summed() == right.summed(),
            Shape,
            OP,
            "axes of lengths {:?} are paired with axes of lengths {:?}",
            left.summed(),
            right.summed()
        );
        let shape = [left.kept(), right.kept()].concat();
        Layout::row_major(OP, &shape)?;
        let product = left.with_matrix(|a| right.with_matrix(|b| a.matmul(&b.t())))?;
        product.into_shape(&shape)
    }
}

const OP: &str = "tensordot";

/// An array with the axes that are summed moved to the back.
struct Factor<'a, T> {
    view: ArrayView<'a, T>,
    kept_axes: usize,
}

impl<'a, T: Inexact> Factor<'a, T> {
    fn new(array: &'a ArrayRef<T>, summed: &[Axis]) -> Result<Self> {
        let set = AxisSet::new(OP, array.layout(), &summed)?;
        let kept = (0..array.rank()).filter(|&axis| !set.contains(axis));
        let order: Vec<_> = kept.chain(summed.iter().map(|axis| axis.0)).collect();
        Ok(Self { view: array.permute(&order)?, kept_axes: array.rank() - summed.len() })
    }

    fn kept(&self) -> &[usize] {
        &self.view.shape()[..self.kept_axes]
    }

    fn summed(&self) -> &[usize] {
        &self.view.shape()[self.kept_axes..]
    }

    /// Copies only if no view is that matrix.
    fn with_matrix<V>(&self, visit: impl FnOnce(&ArrayRef<T, Rank<2>>) -> Result<V>) -> Result<V> {
        let shape = [self.kept(), self.summed()].map(|lens| lens.iter().product());
        match self.view.reshape(shape) {
            Ok(matrix) => visit(&matrix),
            Err(_) => visit(&*self.view.try_clone()?.into_shape(shape)?),
        }
    }
}
