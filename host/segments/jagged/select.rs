//! New jagged arrays from some of the segments or elements of others.

use std::ops::Deref;

use warpmat_kernels::algorithms::segments::offsets::Bounds;

use super::Jagged;
use crate::array::ix::Rule;
use crate::engine::scan::offsets_from_counts;
use crate::engine::segments::OffsetCheck;
use crate::error::ensure;
use crate::{ArrayRef, Axis, Ix, Rank, Result, Storable, Vector, ix};

impl<T: Storable, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
    /// A copy of the segments that `index` selects, as it would the elements of a vector: by
    /// indices, by a mask or by a range. Waits to learn their size.
    ///
    /// # Errors
    /// As [`ArrayRef::gather`], or if the selection is not a vector.
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let j = warpmat::Jagged::from_rows(&dev, &[vec![1, 2], vec![], vec![3]])?;
    /// assert_eq!(j.gather(ix![&[-1, 0]])?.to_rows()?, [vec![3], vec![1, 2]]);
    /// assert_eq!(j.gather(ix![&j.any()?])?.to_rows()?, [vec![1, 2], vec![3]]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn gather<K: Rule>(&self, index: Ix<'_, K>) -> Result<Jagged<T>> {
        const OP: &str = "gather";
        let lengths = self.lengths()?.gather(index.clone())?;
        let shape = lengths.shape();
        ensure!(shape.len() == 1, Shape, OP, "the index selects shape {shape:?}, not a list");
        let offsets = offsets_from_counts(&lengths)?;
        let check = OffsetCheck::of(&offsets, Bounds::lengths_up_to(self.values.size() as u64))?;
        ensure!(check.fault.is_none(), Shape, OP, "the selection has more than 2^63 elements");
        let segments = check.segments(offsets)?;
        let starts = self.offsets().slice(ix![..-1])?.gather(index)?;
        let values = segments.copied_from(&self.values, &starts.into_rank()?)?;
        Ok(Jagged::from_parts(segments, values))
    }

    /// Every segment, with only the elements at which `mask` is true. Waits to learn their number.
    ///
    /// # Errors
    /// Unless `mask` is as long as the [`values`](Self::values).
    pub fn filter(&self, mask: &ArrayRef<bool, Rank<1>>) -> Result<Jagged<T>> {
        const OP: &str = "filter";
        self.device().require_same(OP, mask.device())?;
        let (found, needed) = (mask.size(), self.values.size());
        ensure!(found == needed, Shape, OP, "there are {needed} elements, but a mask of {found}");
        if !mask.is_contiguous() {
            return self.filter(&mask.try_clone()?);
        }
        let lengths = Jagged::from_parts(self.segments.clone(), mask).sum()?;
        let (values, offsets) = (self.values.gather(ix![mask])?, offsets_from_counts(&lengths)?);
        Jagged::from_sound_offsets(values, offsets, self.segments.length_bound())
    }

    /// The segments of all `parts`, one part after another.
    ///
    /// # Errors
    /// If there are no parts.
    pub fn concatenate(parts: &[&Self]) -> Result<Jagged<T>> {
        ensure!(!parts.is_empty(), Argument, "concatenate", "there are no arrays to join");
        let device = parts[0].device();
        let values: Vec<_> = parts.iter().map(|part| part.values()).collect();
        let values = device.concatenate(&values, Axis(0))?;
        let lengths: Vec<Vector<i64>> =
            parts.iter().map(|part| part.lengths()).collect::<Result<_>>()?;
        let lengths: Vec<_> = lengths.iter().map(Deref::deref).collect();
        let offsets = offsets_from_counts(&device.concatenate(&lengths, Axis(0))?)?;
        let length_bound =
            parts.iter().map(|part| part.segments.length_bound()).fold(0, usize::max);
        Jagged::from_sound_offsets(values, offsets, length_bound)
    }
}
