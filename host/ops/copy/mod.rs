//! Copies and fills. None of them waits.

mod join;
mod matrix;
mod repeat;
mod shift;
mod triangles;

use crate::engine::copy::copy;
use crate::engine::map::Argument;
use crate::{Array, ArrayRef, Result, Storable};

impl<T: Storable, R> ArrayRef<T, R> {
    /// A contiguous copy. Does not wait.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// assert!(m.t().try_clone()?.is_contiguous());
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias("clone", "to_owned", "ascontiguousarray"))]
    pub fn try_clone(&self) -> Result<Array<T, R>> {
        Array::written_by("try_clone", self.device(), self.shape(), |clone| clone.copy_from(self))
    }

    /// A contiguous copy, unless the array is so already.
    pub(crate) fn packed(&self) -> Result<Option<Array<T, R>>> {
        (!self.is_contiguous()).then(|| self.try_clone()).transpose()
    }

    /// Overwrites the elements with those of `source`. Does not wait.
    ///
    /// # Errors
    /// If `source` does not broadcast to this array's shape.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// m.copy_from(&dev.vector(&[8, 9])?)?;
    /// assert_eq!(m.to_vec()?, [8, 9, 8, 9]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias("copy", "assign"))]
    pub fn copy_from<Q>(&mut self, source: &ArrayRef<T, Q>) -> Result<()> {
        copy("copy_from", self.any_rank_mut(), Argument::of(source))
    }

    /// Sets every element to `value`. Does not wait.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// m.diagonal_mut(0)?.fill(7)?;
    /// assert_eq!(m.to_vec()?, [7, 2, 3, 7]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn fill(&mut self, value: T) -> Result<()> {
        copy("fill", self.any_rank_mut(), Argument::Scalar(value))
    }

    /// Sets every element to zero. Does not wait.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// m.zero()?;
    /// assert_eq!(m.to_vec()?, [0; 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn zero(&mut self) -> Result<()> {
        self.fill(T::zeroed())
    }

    /// A copy with the axes in reverse order, where [`t`](Self::t) is a view. Does not wait.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// assert_eq!(m.transpose()?.to_vec()?, [1, 3, 2, 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn transpose(&self) -> Result<Array<T, R>> {
        self.t().try_clone()
    }

    /// As [`transpose`](Self::transpose), into an existing array.
    ///
    /// # Errors
    /// If `out` does not have this array's shape in reverse.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// let mut out = m.zeros_like()?;
    /// m.transpose_into(&mut out)?;
    /// assert_eq!(out.to_vec()?, [1, 3, 2, 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn transpose_into<Q>(&self, out: &mut ArrayRef<T, Q>) -> Result<()> {
        self.t().copy_into("transpose_into", out)
    }

    /// Copies to an array of the very same shape.
    fn copy_into<Q>(&self, op: &'static str, out: &mut ArrayRef<T, Q>) -> Result<()> {
        out.require_output(op, self.device(), self.shape())?;
        copy(op, out.any_rank_mut(), Argument::of(self))
    }
}
