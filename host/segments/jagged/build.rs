//! Building a jagged array from rows, offsets or lengths.

use std::sync::Arc;

use warpmat_kernels::algorithms::segments::offsets::Bounds;

use super::Jagged;
use crate::engine::scan::offsets_from_counts;
use crate::engine::segments::{OffsetCheck, Segments, integer_at};
use crate::error::ensure;
use crate::{ArrayRef, Device, Error, IndexElement, Rank, Result, Storable, Vector};

impl<T: Storable> Jagged<T> {
    /// A segment for each of the `rows`.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn from_rows(device: &Device, rows: &[impl AsRef<[T]>]) -> Result<Self> {
        let (mut offsets, mut values, mut longest) = (vec![0], Vec::new(), 0);
        for row in rows.iter().map(AsRef::as_ref) {
            values.extend_from_slice(row);
            longest = row.len().max(longest);
            offsets.push(values.len() as i64);
        }
        Self::from_sound_offsets(device.vector(&values)?, device.vector(&offsets)?, longest)
    }

    /// Segment `k` is `values[offsets[k]..offsets[k + 1]]`. The values are not copied. Waits for the
    /// check of the offsets.
    ///
    /// # Errors
    /// Unless the offsets start at zero, never fall, and end at the number of values. The error
    /// names the first that is wrong.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let j = warpmat::Jagged::from_offsets(dev.vector(&[4, 1, 7])?, &dev.vector(&[0, 0, 2, 3])?)?;
    /// assert_eq!(j.to_rows()?, [vec![], vec![4, 1], vec![7]]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn from_offsets<I: IndexElement>(
        values: Vector<T>,
        offsets: &ArrayRef<I, Rank<1>>,
    ) -> Result<Self> {
        const OP: &str = "from_offsets";
        values.device().require_same(OP, offsets.device())?;
        ensure!(!offsets.is_empty(), Shape, OP, "there are no offsets; even no segments need [0]");
        let (wide, total) = (offsets.cast::<i64>()?, values.size() as i128);
        let check = OffsetCheck::of(&wide, Bounds::total_of(total as u64))?;
        let Some(position) = check.fault else {
            return Self::from_sound_offsets(values, wide, check.longest);
        };
        let offset = integer_at(offsets, position)?;
        let previous = integer_at(offsets, position.saturating_sub(1))?;
        let problem = if position == 0 && offset != 0 {
            format!("the offsets start at {offset}, not at 0")
        } else if offset < previous {
            format!("the offsets fall from {previous} to {offset}")
        } else if offset > total {
            format!("offset {offset} is past the end of the {total} values")
        } else {
            format!("the offsets end at {offset}, short of the {total} values")
        };
        Err(Error::Offsets { op: OP, position, problem })
    }

    /// Cuts `values` into segments of these `lengths`, with no copy. Waits for their check.
    ///
    /// # Errors
    /// If a length is negative, or they do not add up to the number of values. The error names the
    /// first that is wrong.
    pub fn from_lengths<I: IndexElement>(
        values: Vector<T>,
        lengths: &ArrayRef<I, Rank<1>>,
    ) -> Result<Self> {
        const OP: &str = "from_lengths";
        values.device().require_same(OP, lengths.device())?;
        let (offsets, total) = (offsets_from_counts(lengths)?, values.size());
        let check = OffsetCheck::of(&offsets, Bounds::total_of(total as u64))?;
        let Some(fault) = check.fault else {
            return Self::from_sound_offsets(values, offsets, check.longest);
        };
        ensure!(fault > 0, Shape, OP, "there are no lengths, but {total} values");
        let position = fault - 1;
        let length = integer_at(lengths, position)?;
        let end = integer_at(&offsets, position)? + length;
        let problem = if length < 0 {
            format!("length {length} is negative")
        } else {
            format!("the lengths add up to {end}, but there are {total} values")
        };
        Err(Error::Offsets { op: OP, position, problem })
    }

    /// `offsets` must rise from zero to the number of `values`, in steps of at most `length_bound`.
    pub(crate) fn from_sound_offsets(
        values: Vector<T>,
        offsets: Vector<i64>,
        length_bound: usize,
    ) -> Result<Self> {
        let segments = Segments::new(offsets, values.size())?.none_longer_than(length_bound);
        Ok(Self::from_parts(Arc::new(segments), values))
    }
}
