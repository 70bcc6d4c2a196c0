//! Cumulative sums and products.

mod product;

use crate::engine::scan::cumsum;
use crate::{Array, ArrayRef, Axis, Primitive, Rank, Result, Vector};

impl<T: Primitive, R> ArrayRef<T, R> {
    /// The cumulative sum of all elements, in row-major order. Does not wait.
    ///
    /// Integers and `bool` are summed in 64 bits, which wrap. Floats are as accurate at any length
    /// as a sum is, overflow only where the result does, and give the same bits on every run. If no
    /// element is negative, the sum never falls, and stays level at a zero.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let counts = dev.vector(&[3i32, 0, 2])?;
    /// assert_eq!(counts.cumsum()?.to_vec()?, [3i64, 3, 5]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cumsum(&self) -> Result<Vector<T::Total>> {
        Array::written_by("cumsum", self.device(), &[self.size()], |sums| self.cumsum_into(sums))
    }

    /// As [`cumsum`](Self::cumsum), into an existing vector.
    ///
    /// # Errors
    /// If `out` has another number of elements.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1i32, 2, 3, 4])?;
    /// let mut out = dev.zeros([4])?;
    /// m.cumsum_into(&mut out)?;
    /// assert_eq!(out.to_vec()?, [1, 3, 6, 10]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cumsum_into(&self, out: &mut ArrayRef<T::Total, Rank<1>>) -> Result<()> {
        out.require_output("cumsum_into", self.device(), &[self.size()])?;
        cumsum(self.any_rank(), None, out.any_rank_mut())
    }

    /// The cumulative sums along `axis`, as [`cumsum`](Self::cumsum) makes them. The long rows of a large transposed view
    /// are first copied. Does not wait.
    ///
    /// # Errors
    /// If there is no such axis.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1.0, 2.0, 3.0, 4.0])?;
    /// assert_eq!(m.cumsum_axis(warpmat::Axis(0))?.to_vec()?, [1.0, 2.0, 4.0, 6.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cumsum_axis(&self, axis: Axis) -> Result<Array<T::Total, R>> {
        self.layout().axis("cumsum_axis", axis)?;
        Array::written_by("cumsum_axis", self.device(), self.shape(), |sums| {
            self.cumsum_axis_into(axis, sums)
        })
    }

    /// As [`cumsum_axis`](Self::cumsum_axis), into an existing array.
    ///
    /// # Errors
    /// If there is no such axis, or `out` has another shape.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1i32, 2, 3, 4])?;
    /// let mut out = dev.zeros([2, 2])?;
    /// m.cumsum_axis_into(Axis(1), &mut out)?;
    /// assert_eq!(out.to_vec()?, [1, 3, 3, 7]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cumsum_axis_into<Q>(&self, axis: Axis, out: &mut ArrayRef<T::Total, Q>) -> Result<()> {
        let axis = self.layout().axis("cumsum_axis_into", axis)?;
        out.require_output("cumsum_axis_into", self.device(), self.shape())?;
        cumsum(self.any_rank(), Some(axis), out.any_rank_mut())
    }
}
