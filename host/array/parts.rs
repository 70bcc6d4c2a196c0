//! Several views of one array at once. None of these copies, launches or waits.

use crate::error::ensure;
use crate::layout::Layout;
use crate::{ArrayRef, ArrayView, ArrayViewMut, Axis, RankMarker, Result, Storable};

fn halves(op: &'static str, whole: &Layout, axis: Axis, index: usize) -> Result<[Layout; 2]> {
    let axis = whole.axis(op, axis)?;
    let len = whole.shape()[axis];
    ensure!(index <= len, Argument, op, "{index} is past the end of axis {axis}, of length {len}");
    Ok([whole.narrowed(axis, 0, index), whole.narrowed(axis, index, len - index)])
}

fn slices(
    op: &'static str,
    whole: Layout,
    axis: Axis,
) -> Result<impl DoubleEndedIterator<Item = Layout> + ExactSizeIterator> {
    let axis = whole.axis(op, axis)?;
    Ok((0..whole.shape()[axis]).map(move |index| whole.narrowed(axis, index, 1).without_axis(axis)))
}

type Pair<V> = (V, V);

impl<T: Storable, R: RankMarker> ArrayRef<T, R> {
    /// The slices before `index` along `axis`, and the rest.
    ///
    /// # Errors
    /// If there is no such axis, or `index` is past its length.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 3], &[1, 2, 3, 4, 5, 6])?;
    /// let (features, labels) = m.split_at(Axis(1), 2)?;
    /// assert_eq!((features.to_vec()?, labels.to_vec()?), (vec![1, 2, 4, 5], vec![3, 6]));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn split_at(&self, axis: Axis, index: usize) -> Result<Pair<ArrayView<'_, T, R>>> {
        let parts = halves("split_at", self.layout(), axis, index)?;
        Ok(parts.map(|part| self.view().with_layout(part)).into())
    }

    /// As [`split_at`](Self::split_at), to write through both at once.
    ///
    /// # Errors
    /// The same.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut state = dev.matrix([2, 2], &[0.0, 1.0, 2.0, 4.0])?;
    /// let (mut positions, velocities) = state.split_at_mut(Axis(0), 1)?;
    /// positions.axpy(0.5, &velocities)?;
    /// assert_eq!(state.to_vec()?, [1.0, 3.0, 2.0, 4.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn split_at_mut(
        &mut self,
        axis: Axis,
        index: usize,
    ) -> Result<Pair<ArrayViewMut<'_, T, R>>> {
        let parts = halves("split_at_mut", self.layout(), axis, index)?;
        Ok(parts.map(self.view_mut().into_divider()).into())
    }

    /// Each slice along `axis`. One call on the whole array is much quicker than a call on each.
    ///
    /// # Errors
    /// If there is no such axis.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// let columns: Vec<_> = m.axis_iter(Axis(1))?.collect();
    /// assert_eq!(columns[1].to_vec()?, [2, 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "unstack")]
    pub fn axis_iter(
        &self,
        axis: Axis,
    ) -> Result<impl DoubleEndedIterator<Item = ArrayView<'_, T, R::Smaller>> + ExactSizeIterator>
    {
        let parts = slices("axis_iter", *self.layout(), axis)?;
        Ok(parts.map(|part| self.view().with_layout(part)))
    }

    /// As [`axis_iter`](Self::axis_iter), to write through.
    ///
    /// # Errors
    /// The same.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut m = dev.zeros([2, 2])?;
    /// for (mut row, value) in m.axis_iter_mut(Axis(0))?.zip([7, 8]) {
    ///     row.fill(value)?;
    /// }
    /// assert_eq!(m.to_vec()?, [7, 7, 8, 8]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn axis_iter_mut(
        &mut self,
        axis: Axis,
    ) -> Result<impl DoubleEndedIterator<Item = ArrayViewMut<'_, T, R::Smaller>> + ExactSizeIterator>
    {
        Ok(slices("axis_iter_mut", *self.layout(), axis)?.map(self.view_mut().into_divider()))
    }
}
