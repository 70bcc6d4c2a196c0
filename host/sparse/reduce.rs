//! A value for each row or column of a sparse matrix. What is not stored counts as zero.

use super::Csr;
use crate::{Axis, Error, Float, Nullable, Result, Vector, ix};

impl<T: Float> Csr<T> {
    /// The elements whose row is their column.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = warpmat::Csr::from_dense(&dev.matrix([2, 2], &[0.0, 6.0, 1.0, 3.0])?)?;
    /// assert_eq!(a.diagonal()?.to_vec()?, [0.0, 3.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn diagonal(&self) -> Result<Vector<T>> {
        let is_on_it = self.rows.segment_ids()?.values().part::<u32>(0).equal(self.columns())?;
        let of_rows = self.rows.with_values(is_on_it.select(self.values(), T::ZERO)?)?.sum()?;
        let [height, width] = self.shape();
        if width < height { of_rows.slice(ix![..width])?.try_clone() } else { Ok(of_rows) }
    }

    /// The sum of each row for `Axis(1)`. For `Axis(0)`, that of each column, which takes a [`transpose`](Self::transpose).
    ///
    /// # Errors
    /// If there is no such axis.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = warpmat::Csr::from_dense(&dev.matrix([2, 2], &[0.0, -6.0, 1.0, 3.0])?)?;
    /// assert_eq!(a.sum_axis(Axis(0))?.to_vec()?, [1.0, -3.0]);
    /// assert_eq!(a.mean_axis(Axis(1))?.to_vec()?, [-3.0, 2.0]);
    /// assert_eq!(a.amax_axis(Axis(1))?.to_vec()?, [0.0, 3.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn sum_axis(&self, axis: Axis) -> Result<Vector<T>> {
        self.by_rows("sum_axis", axis, |matrix| matrix.rows.sum())
    }

    /// As [`sum_axis`](Self::sum_axis), over the length of the axis.
    ///
    /// # Errors
    /// The same.
    pub fn mean_axis(&self, axis: Axis) -> Result<Vector<T>> {
        self.by_rows("mean_axis", axis, |matrix| {
            // The mean of what is stored is right even where its sum would overflow.
            let (counts, width) = (matrix.rows.lengths()?, T::from_f64(matrix.shape()[1] as f64));
            counts
                .equal(0)?
                .select(T::ZERO, &matrix.rows.mean()?)?
                .mul(&counts.cast::<T>()?.div(width)?)
        })
    }

    /// The least of each row or column, as for [`sum_axis`](Self::sum_axis).
    ///
    /// # Errors
    /// Also if the axis is empty.
    pub fn amin_axis(&self, axis: Axis) -> Result<Vector<T>> {
        const OP: &str = "amin_axis";
        self.by_rows(OP, axis, |matrix| {
            matrix.with_zeros(OP, matrix.rows.amin()?, |it| it.minimum(T::ZERO))
        })
    }

    /// The greatest of each row or column, as for [`sum_axis`](Self::sum_axis).
    ///
    /// # Errors
    /// Also if the axis is empty.
    pub fn amax_axis(&self, axis: Axis) -> Result<Vector<T>> {
        const OP: &str = "amax_axis";
        self.by_rows(OP, axis, |matrix| {
            matrix.with_zeros(OP, matrix.rows.amax()?, |it| it.maximum(T::ZERO))
        })
    }

    fn by_rows(
        &self,
        op: &'static str,
        Axis(axis): Axis,
        reduce: impl Fn(&Self) -> Result<Vector<T>>,
    ) -> Result<Vector<T>> {
        match axis {
            0 => reduce(&self.transpose()?),
            1 => reduce(self),
            _ => Err(Error::Axis { op, axis, rank: 2 }),
        }
    }

    /// The `stored` extreme of each row, after a comparison `with_zero` unless the row is full.
    fn with_zeros(
        &self,
        op: &'static str,
        stored: Nullable<T>,
        with_zero: impl Fn(&Vector<T>) -> Result<Vector<T>>,
    ) -> Result<Vector<T>> {
        let shape @ [_, width] = self.shape();
        if width == 0 {
            return Err(Error::Empty { op, shape: shape.into() });
        }
        let stored = stored.fill_missing(T::ZERO)?;
        self.rows.lengths()?.equal(width as i64)?.select(&stored, &with_zero(&stored)?)
    }
}
