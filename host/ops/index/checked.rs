//! Indices that are checked once and used often.

use std::ops::Deref;

use crate::array::ix::{Advanced, Item, Source};
use crate::engine::index::check_indices_for;
use crate::{AnyRank, Array, ArrayRef, IndexElement, IndexItem, Rank, Result};

/// Indices that are known to be in range, so that calls which take them in an [`ix!`](crate::ix)
/// have no verdict to wait for. They deref to an array that can only be read.
///
/// The results of `argsort`, `argmin_axis`, `argmax_axis` and `nonzero` need no such check, nor do
/// views of them, until they are written to. A recording trusts only those that it makes itself.
///
/// On an axis shorter than the one they were checked for, they are checked again like any others.
///
/// ```
/// # use warpmat::{CheckedIndices, ix};
/// # let dev = warpmat::Device::from_env()?;
/// let shuffle = CheckedIndices::new(&dev.vector(&[1, 2, 0])?, 3)?;
/// let mut v = dev.vector(&[10, 20, 30])?;
/// for _ in 0..2 {
///     v = v.gather(ix![&shuffle])?; // does not wait
/// }
/// assert_eq!(v.to_vec()?, [30, 10, 20]);
/// # Ok::<(), warpmat::Error>(())
/// ```
pub struct CheckedIndices<R = AnyRank> {
    indices: Array<i64, R>,
    axis_len: usize,
}

impl<R> CheckedIndices<R> {
    /// Copies `indices`, which must be in range for an axis of length `axis_len`. Waits.
    ///
    /// # Errors
    /// If one is not. The error calls the axis 0.
    pub fn new<I: IndexElement>(indices: &ArrayRef<I, R>, axis_len: usize) -> Result<Self> {
        check_indices_for("CheckedIndices::new", indices.any_rank(), axis_len)?;
        Ok(Self { indices: indices.cast()?.into_fixed_indices_for(axis_len), axis_len })
    }
}

impl<R> Deref for CheckedIndices<R> {
    type Target = ArrayRef<i64, R>;

    fn deref(&self) -> &ArrayRef<i64, R> {
        &self.indices
    }
}

impl<R> std::fmt::Debug for CheckedIndices<R> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}, in range for length {}", self.indices, self.axis_len)
    }
}

impl<'a, R> IndexItem<'a> for &'a CheckedIndices<R> {
    type Effect = Advanced<Rank<1>, R>;

    fn into_item(self) -> Item<'a> {
        Item::I64(Source::Device(self.indices.any_rank()))
    }
}
