//! To and from a matrix with a row for each segment.

use std::ops::Deref;

use warpmat_kernels::algorithms::segments::offsets::Bounds;

use super::Jagged;
use crate::engine::scan::offsets_from_counts;
use crate::engine::segments::{OffsetCheck, integer_at};
use crate::error::ensure;
use crate::{ArrayRef, Error, IndexElement, Matrix, Rank, Result, Storable};

impl<T: Storable> Jagged<T> {
    /// Segment `k` is the first `lengths[k]` elements of row `k`. Waits for the check of the lengths.
    ///
    /// # Errors
    /// Unless each row has a length, from zero to the number of columns. The error names the first
    /// that is wrong.
    pub fn from_padded<I: IndexElement>(
        padded: &ArrayRef<T, Rank<2>>,
        lengths: &ArrayRef<I, Rank<1>>,
    ) -> Result<Self> {
        const OP: &str = "from_padded";
        padded.device().require_same(OP, lengths.device())?;
        let (rows, columns, found) = (padded.shape()[0], padded.shape()[1], lengths.size());
        ensure!(found == rows, Shape, OP, "there are {rows} rows, but {found} lengths");
        let offsets = offsets_from_counts(lengths)?;
        let check = OffsetCheck::of(&offsets, Bounds::lengths_up_to(columns as u64))?;
        if let Some(fault) = check.fault {
            let length = integer_at(lengths, fault - 1)?;
            let problem = format!("length {length} does not fit a row of {columns}");
            return Err(Error::Offsets { op: OP, position: fault - 1, problem });
        }
        let segments = check.segments(offsets)?;
        let values = segments.unpadded(padded)?;
        Ok(Self::from_parts(segments, values))
    }
}

impl<T: Storable, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
    /// A row for each segment, made up with `fill` to the length of the longest. Waits to learn
    /// that length.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let j = warpmat::Jagged::from_rows(&dev, &[vec![1, 2], vec![3]])?;
    /// assert_eq!(j.to_padded(-1)?.to_vec()?, [1, 2, 3, -1]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn to_padded(&self, fill: T) -> Result<Matrix<T>> {
        self.segments.padded(&self.values, fill)
    }
}
