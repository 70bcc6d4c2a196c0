//! Copies in which elements come several times.

use warpmat_kernels::Scalar;

use crate::engine::scan::offsets_from_counts;
use crate::engine::segments::Segments;
use crate::error::ensure;
use crate::layout::{Layout, broadcast_shapes};
use crate::{
    AnyRank, Array, ArrayRef, ArrayView, Axis, Device, IndexElement, Rank, RankMarker, Result,
    Shape, Storable,
};

impl<T: Storable, R: RankMarker> ArrayRef<T, R> {
    /// Each slice along `axis`, `count` times in a row. Does not wait.
    ///
    /// # Errors
    /// If there is no such axis, or there are 8.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[1, 2])?.repeat(2, Axis(0))?.to_vec()?, [1, 1, 2, 2]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn repeat(&self, count: usize, axis: Axis) -> Result<Array<T, R>> {
        let axis = self.layout().axis("repeat", axis)?;
        self.repeated("repeat", axis, Axis(axis + 1), count)?.into_rank()
    }

    /// As [`repeat`](Self::repeat), with a count for each slice. Waits for their total.
    ///
    /// # Errors
    /// If there is no such axis, or not one count for each slice, or one is negative.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// let repeated = dev.vector(&[7, 8, 9])?.repeat_by(&dev.vector(&[2, 0, 1])?, Axis(0))?;
    /// assert_eq!(repeated.to_vec()?, [7, 7, 9]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn repeat_by<I: IndexElement>(
        &self,
        counts: &ArrayRef<I, Rank<1>>,
        axis: Axis,
    ) -> Result<Array<T, R>> {
        const OP: &str = "repeat_by";
        self.device().require_same(OP, counts.device())?;
        let (len, found) = (self.shape()[self.layout().axis(OP, axis)?], counts.size());
        ensure!(len == found, Shape, OP, "there are {found} counts for {len} slices");
        let least: i128 = if len == 0 { 0 } else { counts.amin()?.into() };
        ensure!(least >= 0, Argument, OP, "the count {least} is negative");
        let total = counts.sum()?.cast::<u64>() as usize;
        Layout::row_major(OP, &[total])?;
        let slices = Segments::new(offsets_from_counts(counts)?, total)?.segment_ids()?;
        self.take(&slices.into_indices_for(len), axis)
    }

    /// The whole array side by side, `counts[i]` times along axis `i`. Does not wait.
    ///
    /// With fewer counts than axes, they are those of the last axes. With more, the array first gets
    /// new axes in front.
    ///
    /// # Errors
    /// If the result is past the limit on size, or has 8 axes and so none to spare.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let tiled = dev.vector(&[1, 2])?.tile([2, 2])?;
    /// assert_eq!((tiled.shape(), tiled.to_vec()?), (&[2, 4][..], vec![1, 2, 1, 2, 1, 2, 1, 2]));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn tile<S: Shape>(&self, counts: S) -> Result<Array<T, R::Max<S::Rank>>> {
        const OP: &str = "tile";
        let counts = counts.as_ref();
        let shape = broadcast_shapes(OP, &[self.shape(), &vec![1; counts.len()]])?;
        let whole: ArrayView<'_, T> = self.view().with_layout(self.layout().broadcast(OP, &shape)?);
        let mut result_shape = shape.clone();
        for (len, &count) in result_shape.iter_mut().rev().zip(counts.iter().rev()) {
            *len = len.saturating_mul(count);
        }
        if Layout::row_major(OP, &result_shape)?.size() == 0 {
            return self.device().zeros(&result_shape)?.into_rank();
        }
        let mut tiled = None;
        for (axis, &count) in (0..shape.len()).rev().zip(counts.iter().rev()) {
            if count != 1 {
                let so_far = tiled.as_deref().unwrap_or(&*whole);
                tiled = Some(so_far.repeated(OP, axis, Axis(axis), count)?);
            }
        }
        tiled.map_or_else(|| whole.try_clone(), Ok)?.into_rank()
    }

    /// A copy with a new axis of `count` at `place`, which then merges with its neighbour `axis`.
    fn repeated(
        &self,
        op: &'static str,
        axis: usize,
        place: Axis,
        count: usize,
    ) -> Result<Array<T>> {
        let repeats = self.layout().repeated_at(op, place, count)?;
        let mut shape = self.shape().to_vec();
        shape[axis] *= count;
        self.view().with_layout::<AnyRank>(repeats).try_clone()?.into_shape(&shape)
    }
}

impl Device {
    /// For each of `N` vectors, the view of rank `N` that has its elements along that vector's own axis.
    /// This is NumPy's `indexing="ij"`; for its default, swap the first two vectors and results.
    ///
    /// # Errors
    /// If there are more than 8, or one is on another device.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let (rows, columns) = (dev.vector(&[1, 2])?, dev.vector(&[10, 20, 30])?);
    /// let [i, j] = dev.meshgrid([&rows, &columns])?;
    /// assert_eq!((&i + &j).to_vec()?, [11, 21, 31, 12, 22, 32]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn meshgrid<'a, T: Storable, const N: usize>(
        &self,
        vectors: [&'a ArrayRef<T, Rank<1>>; N],
    ) -> Result<[ArrayView<'a, T, Rank<N>>; N]> {
        const OP: &str = "meshgrid";
        let shape = vectors.map(ArrayRef::size);
        Layout::row_major(OP, &shape)?;
        vectors.iter().try_for_each(|vector| self.require_same(OP, vector.device()))?;
        Ok(std::array::from_fn(|own| {
            let vector = vectors[own].layout();
            let axes =
                (0..N).map(|axis| (shape[axis], if axis == own { vector.strides()[0] } else { 0 }));
            vectors[own].view().with_layout(Layout::from_axes(vector.offset(), axes))
        }))
    }

    /// Views of the arrays, all of the shape that they broadcast to.
    ///
    /// # Errors
    /// If there is no such shape, or one is on another device.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let (column, row) = (dev.zeros::<f32, _>([2, 1])?, dev.zeros([1, 3])?);
    /// assert_eq!(dev.broadcast_arrays(&[&column, &row])?[0].shape(), [2, 3]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn broadcast_arrays<'a, T: Storable, R: RankMarker>(
        &self,
        arrays: &[&'a ArrayRef<T, R>],
    ) -> Result<Vec<ArrayView<'a, T, R>>> {
        const OP: &str = "broadcast_arrays";
        let shape =
            broadcast_shapes(OP, &Vec::from_iter(arrays.iter().map(|array| array.shape())))?;
        let view = |array: &&'a ArrayRef<T, R>| {
            self.require_same(OP, array.device())?;
            Ok(array.view().with_layout(array.layout().broadcast(OP, &shape)?))
        };
        arrays.iter().map(view).collect()
    }
}
