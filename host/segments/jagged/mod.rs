//! Jagged arrays: segments of different lengths in one flat buffer.

#[cfg(feature = "arrow")]
mod arrow;
mod build;
mod cumsum;
mod display;
mod padded;
mod reduce;
mod select;
mod sort;

#[cfg(feature = "arrow")]
pub use self::arrow::ListValidity;

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use crate::element::type_name;
use crate::engine::lines::Division;
use crate::engine::segments::Segments;
use crate::error::ensure;
use crate::{ArrayRef, Device, Rank, Result, Storable, Vector};

/// A list of segments of different lengths, stored end to end with no padding.
///
/// Work is shared out by elements, not by segments, so an operation takes about as long on one
/// giant segment as on millions of short ones. Unless a method says so, it does not wait.
///
/// `V` holds the values. It is other than a [`Vector`] only where they are borrowed.
///
/// ```
/// # let dev = warpmat::Device::from_env()?;
/// let hits = warpmat::Jagged::from_rows(&dev, &[vec![1.0f32, 2.0], vec![], vec![3.0]])?;
/// assert_eq!(hits.to_string(), "[[1. 2.]\n []\n [3.]]");
/// assert_eq!(hits.sum()?.to_vec()?, [3.0, 0.0, 3.0]);
/// assert_eq!(hits.amin()?.to_vec()?, [Some(1.0), None, Some(3.0)]);
/// # Ok::<(), warpmat::Error>(())
/// ```
pub struct Jagged<T, V = Vector<T>> {
    segments: Arc<Segments>,
    /// Contiguous, on the device of the segments, and as long as they are together.
    values: V,
    element: PhantomData<fn() -> T>,
}

impl<T: Storable, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
    pub(crate) fn from_parts(segments: Arc<Segments>, values: V) -> Self {
        segments.assert_holds(&values);
        Self { segments, values, element: PhantomData }
    }

    pub(crate) fn segments(&self) -> &Segments {
        &self.segments
    }

    pub(crate) fn shared_segments(&self) -> Arc<Segments> {
        Arc::clone(&self.segments)
    }

    pub(crate) fn division(&self) -> Division {
        Division::Segments(self.shared_segments())
    }

    /// The number of segments.
    pub fn len(&self) -> usize {
        self.segments.count()
    }

    /// Whether there are no segments.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        self.segments.device()
    }

    /// The elements of all segments, end to end.
    pub fn values(&self) -> &ArrayRef<T, Rank<1>> {
        &self.values
    }

    /// Where each segment starts among the [`values`](Self::values), and then their number.
    pub fn offsets(&self) -> &ArrayRef<i64, Rank<1>> {
        self.segments.offsets()
    }

    /// The number of elements in each segment.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    #[doc(alias = "count")]
    pub fn lengths(&self) -> Result<Vector<i64>> {
        self.segments.lengths()
    }

    /// The number of each element's segment.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn segment_ids(&self) -> Result<Jagged<i64>> {
        self.with_values(self.segments.segment_ids()?)
    }

    /// Each element's place in its segment, from zero.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn places(&self) -> Result<Jagged<i64>> {
        self.with_values(self.segments.places()?)
    }

    /// These segments, each filled with its own one of `values`.
    ///
    /// # Errors
    /// Unless there is one value for each segment.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let j = warpmat::Jagged::from_rows(&dev, &[vec![1.0, 3.0], vec![5.0]])?;
    /// assert_eq!(j.spread(&j.mean()?)?.to_rows()?, [vec![2.0, 2.0], vec![5.0]]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn spread<U: Storable>(&self, values: &ArrayRef<U, Rank<1>>) -> Result<Jagged<U>> {
        self.with_values(self.segments.spread(values)?)
    }

    /// These segments with other values, such as the result of element-wise maths on the
    /// [`values`](Self::values). It copies nothing: the two share their offsets.
    ///
    /// # Errors
    /// If `values` has another length.
    pub fn with_values<U: Storable>(&self, values: Vector<U>) -> Result<Jagged<U>> {
        const OP: &str = "with_values";
        self.device().require_same(OP, values.device())?;
        let (found, needed) = (values.size(), self.segments.elements());
        ensure!(found == needed, Shape, OP, "the segments hold {needed} values, not {found}");
        Ok(Jagged::from_parts(self.segments.clone(), values))
    }

    /// The segments, on the host. Waits.
    ///
    /// # Errors
    /// As [`ArrayRef::to_vec`].
    pub fn to_rows(&self) -> Result<Vec<Vec<T>>> {
        let (offsets, values) = (self.offsets().to_vec()?, self.values.to_vec()?);
        let row = |&[start, end]: &[i64; 2]| values[start as usize..end as usize].to_vec();
        Ok(offsets.array_windows().map(row).collect())
    }
}

impl<T: Storable> Jagged<T> {
    /// The [`values`](Self::values), to change in place.
    pub fn values_mut(&mut self) -> &mut ArrayRef<T, Rank<1>> {
        &mut self.values
    }

    /// The [`values`](Self::values), with no copy.
    pub fn into_values(self) -> Vector<T> {
        self.values
    }
}

/// Says what the array is, without its elements, and so never waits.
impl<T: Storable, V> fmt::Debug for Jagged<T, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (segments, dtype) = (&self.segments, type_name::<T>());
        let (count, elements, device) = (segments.count(), segments.elements(), segments.device());
        write!(f, "jagged {dtype} array of {elements} elements in {count} segments on {device}")
    }
}
