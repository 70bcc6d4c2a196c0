//! The array that owns its memory.

use std::marker::PhantomData;
use std::sync::Arc;

use super::borrowed::deref_to_array;
use crate::device::ArrayMemory;
use crate::engine::{Header, IndexBound};
use crate::layout::Layout;
use crate::{AnyRank, ArrayRef, Rank, RankMarker, Result, Shape, Storable};

/// An array that owns its elements, contiguous and in row-major order, on a
/// [`Device`](crate::Device).
///
/// Its methods are those of [`ArrayRef`]. Dropping it gives its memory back to the device's pool
/// once the work queued on it is done. Copying can fail, so it has
/// [`try_clone`](ArrayRef::try_clone) in place of `Clone`.
pub struct Array<T, R = AnyRank> {
    header: Header,
    /// What the header points to.
    buffer: Arc<ArrayMemory>,
    types: PhantomData<fn() -> (T, R)>,
}

/// An array of rank 2.
pub type Matrix<T> = Array<T, Rank<2>>;
/// An array of rank 1.
pub type Vector<T> = Array<T, Rank<1>>;

deref_to_array!(mut Array<T, R>);

impl<T: Storable, R> Array<T, R> {
    /// `header` must point to `buffer`.
    pub(crate) fn from_parts(header: Header, buffer: Arc<ArrayMemory>) -> Self {
        Self { header, buffer, types: PhantomData }
    }

    /// The same bits as elements of `U`, for which they must be valid.
    pub(crate) fn into_retyped<U: Storable>(self) -> Array<U, R> {
        assert_eq!(size_of::<U>(), size_of::<T>());
        Array::from_parts(self.header, self.buffer)
    }

    /// Notes that every element is an index for an axis of this length.
    pub(crate) fn into_indices_for(mut self, len: usize) -> Self {
        self.header.index_bound = Some(IndexBound { len, is_fixed: false });
        self
    }

    /// The same, for an array that will never be written.
    pub(crate) fn into_fixed_indices_for(mut self, len: usize) -> Self {
        self.header.index_bound = Some(IndexBound { len, is_fixed: true });
        self
    }

    /// Whether a call that takes it may write over it. No recording must count on it as an input.
    pub(crate) fn may_be_reused(&self) -> bool {
        !self.device().is_recording() && !self.buffer.0.is_in_finished_recording()
    }

    fn relabelled<Q>(self, layout: Layout) -> Array<T, Q> {
        Array { header: self.header.with(layout), buffer: self.buffer, types: PhantomData }
    }

    /// The same array under another rank marker: `into_rank::<Rank<2>>()` makes it a [`Matrix`],
    /// and `into_rank::<AnyRank>()` forgets its rank.
    ///
    /// # Errors
    /// If it has another number of axes. The array is then dropped; to keep it, use
    /// [`as_rank`](ArrayRef::as_rank).
    ///
    /// ```
    /// # use warpmat::*;
    /// # let dev = Device::from_env()?;
    /// let shape = vec![2, 3]; // of a length that only the run knows
    /// let m: Matrix<f64> = dev.zeros(&shape)?.into_rank()?;
    /// assert_eq!(m.shape(), [2, 3]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn into_rank<Q: RankMarker>(self) -> Result<Array<T, Q>> {
        self.header.layout.require_rank::<Q>("into_rank")?;
        let layout = self.header.layout;
        Ok(self.relabelled(layout))
    }

    /// The same elements under another shape, with no copy.
    ///
    /// # Errors
    /// If `shape` has another number of elements. The array is then dropped; to keep it, use
    /// [`reshape`](ArrayRef::reshape).
    ///
    /// ```
    /// # use warpmat::*;
    /// # let dev = Device::from_env()?;
    /// let m = dev.arange(0, 6, 1)?.into_shape([2, 3])?;
    /// assert_eq!(m.slice(ix![1])?.to_vec()?, [3, 4, 5]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn into_shape<S: Shape>(self, shape: S) -> Result<Array<T, S::Rank>> {
        let layout = self.header.layout.reshaped("into_shape", shape.as_ref())?;
        Ok(self.relabelled(layout))
    }
}
