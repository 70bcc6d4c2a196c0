//! Sums of products of two arrays.

use warpmat_kernels::Floating;
use warpmat_kernels::ops::reducers::{ComplexSum, ExactSum, Sum};

use crate::engine::reduce::{OverAxes, Queued, Task};
use crate::error::ensure;
use crate::{Array, ArrayRef, Axes, Complex, Numeric, RankMarker, Result};

impl<T: Numeric, R: RankMarker> ArrayRef<T, R> {
    /// The dot product of two vectors, as accurate as a [`sum`](Self::sum). That of integers is
    /// exact. As in NumPy, complex numbers are not conjugated: for the inner product, call it on the
    /// [`conj`](Self::conj). Waits.
    ///
    /// ```
    /// # use warpmat::{Axis, Device};
    /// # let dev = Device::from_env()?;
    /// let v = dev.vector(&[1.0f64, 2.0])?;
    /// assert_eq!(v.dot(&v)?, 5.0);
    /// let m = dev.matrix([2, 2], &[1.0f64, 2.0, 3.0, 4.0])?;
    /// assert_eq!(m.dot_axis(&m, Axis(1))?.to_vec()?, [5.0, 25.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless both are vectors of one length, or if integers give a result past the range of 64 bits.
    pub fn dot<S>(&self, other: &ArrayRef<T, S>) -> Result<T::Total> {
        ensure!(
            self.rank() == 1 && self.shape() == other.shape(),
            Shape,
            "dot",
            "shapes {:?} and {:?} are not vectors of one length; for matrices see `matmul` and \
             `dot_axis`",
            self.shape(),
            other.shape()
        );
        Task::new("dot", self, &..)?.value(|job| products::<T>(job, other.any_rank()))
    }

    /// The sums of `self * other` over one axis, several or all: see [`Axes`]. `other` is broadcast
    /// to this array's shape. Integers wrap at 64 bits. Does not wait.
    ///
    /// # Errors
    /// If `other` cannot be broadcast, or an axis does not exist or is named twice.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1i32, 2, 3, 4])?;
    /// assert_eq!(m.dot_axis(&dev.vector(&[10, 1])?, Axis(1))?.to_vec()?, [12, 34]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn dot_axis<S, A: Axes>(
        &self,
        other: &ArrayRef<T, S>,
        axes: A,
    ) -> Result<Array<T::Total, A::Left<R>>> {
        Task::new("dot_axis", self, &axes)?.array(|job| products::<T>(job, other.any_rank()))
    }

    /// [`dot_axis`](Self::dot_axis) into an existing array or view.
    ///
    /// # Errors
    /// As that, or if `out` has another shape than the result.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1i32, 2, 3, 4])?;
    /// let mut out = dev.zeros([2])?;
    /// m.dot_axis_into(&m, Axis(1), &mut out)?;
    /// assert_eq!(out.to_vec()?, [5, 25]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn dot_axis_into<S, Q>(
        &self,
        other: &ArrayRef<T, S>,
        axes: impl Axes,
        out: &mut ArrayRef<T::Total, Q>,
    ) -> Result<()> {
        Task::new("dot_axis_into", self, &axes)?
            .write(out, None, |job| products::<T>(job, other.any_rank()))
    }
}

fn products<T: Numeric>(job: OverAxes<'_>, second: &ArrayRef<T>) -> Result<Queued> {
    if T::IS_COMPLEX {
        job.run_on_pairs(
            second.retyped::<Complex<T::AsReal>>(),
            ComplexSum(Sum::<T::AsReal>::TOTAL),
        )
    } else if T::IS_FLOAT {
        let second = second.retyped::<T::AsFloat>();
        job.run_on_pairs(second, Sum::<<T::AsFloat as Floating>::Wide>::TOTAL)
    } else {
        job.run_on_pairs(second.retyped::<T::AsInteger>(), ExactSum::<[T::AsInteger; 2]>::NEW)
    }
}
