//! The array that owns its memory.

use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::Arc;

use super::borrowed::{Header, IndexBound, deref_to_array};
use crate::device::{ArrayMemory, Buffer};
use crate::layout::Layout;
use crate::{AnyRank, ArrayRef, Device, Element, Rank, RankMarker, Result, Shape};

/// An array that owns its elements, contiguous and in row-major order, on a [`Device`].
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

impl<T: Element, R> Array<T, R> {
    /// # Safety
    /// Every element must be written before the array reaches safe code, and `R` must fit `shape`.
    pub(crate) unsafe fn uninit(
        op: &'static str,
        device: &Device,
        shape: &[usize],
    ) -> Result<Self> {
        let layout = Layout::row_major(op, shape)?;
        let buffer = Arc::new(ArrayMemory(Buffer::new(device, layout.size() * size_of::<T>())?));
        Ok(Self {
            header: Header { buffer: NonNull::from(&buffer.0), layout, index_bound: None },
            buffer,
            types: PhantomData,
        })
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
        Array { header: Header { layout, ..self.header }, buffer: self.buffer, types: PhantomData }
    }

    /// The same array under another rank marker: `into_rank::<Rank<2>>()` makes it a [`Matrix`],
    /// and `into_rank::<AnyRank>()` forgets its rank.
    ///
    /// # Errors
    /// If it has another number of axes. The array is then dropped; to keep it, use
    /// [`as_rank`](ArrayRef::as_rank).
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
    pub fn into_shape<S: Shape>(self, shape: S) -> Result<Array<T, S::Rank>> {
        let layout = self.header.layout.reshaped("into_shape", shape.as_ref())?;
        Ok(self.relabelled(layout))
    }
}
