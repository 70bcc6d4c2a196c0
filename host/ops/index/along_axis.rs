//! Gathers along one axis, with other indices for every line.

use crate::layout::Layout;
use crate::{AnyRank, Array, ArrayRef, Axis, Deferred, IndexElement, Rank, Result, Storable};

impl<T: Storable, R> ArrayRef<T, R> {
    /// The slices along `axis` that `indices` names. Waits for their check, as a
    /// [`gather`](Self::gather) does.
    ///
    /// # Errors
    /// If there is no such axis, or an index is out of range.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 3], &[1, 2, 3, 4, 5, 6])?;
    /// assert_eq!(m.take(&dev.vector(&[-1, 0])?, Axis(1))?.to_vec()?, [3, 1, 6, 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn take<I: IndexElement>(
        &self,
        indices: &ArrayRef<I, Rank<1>>,
        axis: Axis,
    ) -> Result<Array<T, R>> {
        let (number, list) = (self.layout().axis("take", axis)?, indices.layout());
        let along = |other| if other == number { (list.size(), list.strides()[0]) } else { (1, 0) };
        let lines = Layout::from_axes(list.offset(), (0..self.rank()).map(along));
        self.take_lines("take", &indices.view().with_layout::<AnyRank>(lines), axis)?.wait()
    }

    /// From each line along `axis`, the elements that the same line of `indices` names. The other
    /// axes broadcast together. Waits as a [`gather`](Self::gather) does.
    ///
    /// # Errors
    /// If there is no such axis, `indices` has another rank or does not broadcast, or an index is
    /// out of range.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 3], &[10, 30, 20, 60, 40, 50])?;
    /// let best = dev.matrix([2, 1], &[1, 0])?;
    /// assert_eq!(m.take_along_axis(&best, warpmat::Axis(1))?.to_vec()?, [30, 60]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn take_along_axis<I: IndexElement, Q>(
        &self,
        indices: &ArrayRef<I, Q>,
        axis: Axis,
    ) -> Result<Array<T, R>> {
        self.take_along_axis_deferred(indices, axis)?.wait()
    }

    /// As [`take_along_axis`](Self::take_along_axis), but leaves the verdict on the indices for
    /// later, and does not wait.
    ///
    /// # Errors
    /// If there is no such axis, or `indices` has another rank or does not broadcast.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// let v = dev.vector(&[10, 20, 30])?;
    /// let taken = v.take_along_axis_deferred(&dev.vector(&[2, 0])?, Axis(0))?;
    /// assert_eq!(taken.wait()?.to_vec()?, [30, 10]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn take_along_axis_deferred<I: IndexElement, Q>(
        &self,
        indices: &ArrayRef<I, Q>,
        axis: Axis,
    ) -> Result<Deferred<Array<T, R>>> {
        self.take_lines("take_along_axis", indices.any_rank(), axis)
    }
}
