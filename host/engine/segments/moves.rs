//! Moves elements into segments, out of them, and from one set of them to another.

use warpmat_kernels::algorithms::segments::moves::{Steps, copy_segments, pad, unpad};
use warpmat_kernels::algorithms::segments::offsets::Bounds;

use super::{OffsetCheck, Segments};
use crate::engine::Shipped;
use crate::engine::words::Rearrangement;
use crate::error::ensure;
use crate::{Array, ArrayRef, Element, Matrix, Rank, Result, Storable, Vector};

impl Segments {
    /// Repeats each of `values` over its segment.
    pub fn spread<T: Storable>(&self, values: &ArrayRef<T, Rank<1>>) -> Result<Vector<T>> {
        const OP: &str = "spread";
        self.device().require_same(OP, values.device())?;
        let (found, count) = (values.size(), self.count());
        ensure!(found == count, Shape, OP, "there are {count} segments, but {found} values");
        // SAFETY: every segment has a value.
        unsafe { Unpadding(self).of(values, T::zeroed()) }
    }

    /// Each segment, from the start of its row.
    pub fn unpadded<T: Storable>(&self, rows: &ArrayRef<T, Rank<2>>) -> Result<Vector<T>> {
        assert!(rows.device() == self.device() && rows.shape()[0] == self.count());
        assert!(rows.shape()[1] >= self.length_bound());
        // SAFETY: each segment has a row, and is no longer than it.
        unsafe { Unpadding(self).of(rows, T::zeroed()) }
    }

    /// A row for each segment, as long as the longest. Waits to learn that length.
    pub fn padded<T: Storable>(
        &self,
        values: &ArrayRef<T, Rank<1>>,
        filler: T,
    ) -> Result<Matrix<T>> {
        self.assert_holds(values);
        let columns = OffsetCheck::of(self.offsets(), Bounds::lengths_up_to(u64::MAX))?.longest;
        // SAFETY: these are the values of the segments, and no segment is longer.
        unsafe { Padding { segments: self, columns }.of(values, filler) }
    }

    /// Each segment, from its start among `values`. It must end within them.
    pub fn copied_from<T: Storable>(
        &self,
        values: &ArrayRef<T, Rank<1>>,
        starts: &Array<i64>,
    ) -> Result<Vector<T>> {
        assert!(values.is_contiguous() && starts.size() == self.count());
        // SAFETY: the segments lie within the values.
        unsafe { Picking { segments: self, starts }.of(values, T::zeroed()) }
    }
}

/// Its source has an element or a row for each segment.
struct Unpadding<'a>(&'a Segments);

impl Rearrangement for Unpadding<'_> {
    unsafe fn of_words<W: Element>(&self, source: &ArrayRef<W>, _: W) -> Result<Array<W>> {
        let Self(segments) = self;
        // SAFETY: the kernel writes every element, and reads as the caller promises.
        unsafe {
            let mut values = segments.per_element::<W>("a move")?;
            let arguments = (values.data_mut(), source.data(), steps(source), segments.tiling());
            segments.device().launch(unpad::<W>::kernel(), segments.tiles(), arguments)?;
            values.into_rank()
        }
    }
}

/// Its source is the values of the segments.
struct Padding<'a> {
    segments: &'a Segments,
    columns: usize,
}

impl Rearrangement for Padding<'_> {
    unsafe fn of_words<W: Element>(&self, source: &ArrayRef<W>, filler: W) -> Result<Array<W>> {
        let Self { segments, columns } = *self;
        let mut rows = segments.device().full(&[segments.count(), columns], filler)?;
        let arguments = (rows.data_mut(), source.data(), steps(&rows), segments.tiling());
        // SAFETY: each segment has a row, and is no longer than it.
        unsafe { segments.device().launch(pad::<W>::kernel(), segments.tiles(), arguments) }?;
        Ok(rows)
    }
}

/// Its source is contiguous, and holds each segment from its start on.
struct Picking<'a> {
    segments: &'a Segments,
    starts: &'a Array<i64>,
}

impl Rearrangement for Picking<'_> {
    unsafe fn of_words<W: Element>(&self, source: &ArrayRef<W>, _: W) -> Result<Array<W>> {
        let Self { segments, starts } = *self;
        // SAFETY: the kernel writes every element, and reads as the caller promises.
        unsafe {
            let mut values = segments.per_element::<W>("gather")?;
            let arguments =
                (values.data_mut(), source.data(), starts.data().cast(), segments.tiling());
            segments.device().launch(copy_segments::<W>::kernel(), segments.tiles(), arguments)?;
            values.into_rank()
        }
    }
}

/// Those of a matrix, or of a vector whose elements stand for whole rows.
fn steps<W: Element>(rows: &ArrayRef<W>) -> Steps {
    let stride = |axis: usize| rows.strides().get(axis).map_or(0, |&stride| stride as i64);
    Steps { segment: stride(0), place: stride(1) }
}
