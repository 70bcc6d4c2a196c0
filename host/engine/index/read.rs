//! Reads what a selection selects.

use warpmat_kernels::algorithms::index::Verdict;

use super::fetch::fetch;
use super::index_array::IndexArray;
use super::keys::{Batch, KeySpace};
use super::pieces::shifted;
use super::reader::Reader;
use super::selection::Selection;
use crate::engine::sort::RadixSort;
use crate::engine::{Erased, SECTOR_BYTES};
use crate::layout::{Layout, Walk};
use crate::{Device, Element, Result};

/// Keys may take this many bytes, and one for every [`SOURCE_BYTES_PER_KEY_BYTE`] of the source.
const KEY_BYTES: usize = 8 << 20;
const SOURCE_BYTES_PER_KEY_BYTE: usize = 16;

/// A sort holds about this many copies of its keys.
const SORT_COPIES: usize = 5;
/// With shorter rows, or a smaller result, a sort costs more than it saves. Tuned on an H100.
const MIN_SORTED_ROW: usize = 16;
const MIN_SORTED_ELEMENTS: usize = 1 << 22;
/// Reads that are further apart than this gain nothing from their order.
const NEARBY_BYTES: usize = 256;

impl Reader for Selection {
    fn shape(&self) -> &[usize] {
        self.layout.shape()
    }

    fn arrays(&self) -> &[IndexArray] {
        &self.arrays
    }

    unsafe fn read(
        &self,
        device: &Device,
        target: Erased,
        source: Erased,
        verdict: Verdict,
    ) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe {
            match self.arrays[..] {
                [array] if !self.is_worth_sorting(&source) => {
                    let array = spread(array, &self.layout, self.picked.start);
                    fetch(device, target, source.with(self.layout), &array, None, verdict)
                }
                _ if KeySpace::of(&self.arrays).fits_u32() => {
                    self.read_by_keys::<u32>(device, target, source, verdict)
                }
                _ => self.read_by_keys::<u64>(device, target, source, verdict),
            }
        }
    }
}

impl Selection {
    /// Whether each index picks a long row of elements that lie far apart, but beside those of the
    /// next index. In the order of their indices, such rows share their reads of memory.
    fn is_worth_sorting(&self, source: &Erased) -> bool {
        let is_far = |stride: isize| stride.unsigned_abs() * source.bytes() >= SECTOR_BYTES;
        let (space, count) =
            (KeySpace::of(&self.arrays), self.picked_shape().iter().product::<usize>());
        let places = self.arrays.iter().map(|array| array.axis.len).fold(1, usize::saturating_mul);
        let kept = self.layout.axes().skip(self.picked.end);
        let row = Walk::from_axes(kept.map(|(len, stride)| (len, [stride])));
        row.axes().len() == 1
            && row.axes().all(|(len, [stride])| len >= MIN_SORTED_ROW && is_far(stride))
            && count * row.size() == self.layout.size()
            && self.layout.size() >= MIN_SORTED_ELEMENTS
            && !is_far(space.unit)
            && count >= places / (NEARBY_BYTES / source.bytes()).max(1)
    }

    /// # Safety
    /// As [`Reader::read`]. Every key fits a `K`.
    unsafe fn read_by_keys<K: Element>(
        &self,
        device: &Device,
        target: Erased,
        source: Erased,
        verdict: Verdict,
    ) -> Result<()> {
        let (space, place) = (KeySpace::of(&self.arrays), self.picked.start);
        let room = KEY_BYTES + source.layout.size() * source.bytes() / SOURCE_BYTES_PER_KEY_BYTE;
        let is_sorted = self.is_worth_sorting(&source);
        let bytes_per_key = size_of::<K>() * if is_sorted { SORT_COPIES } else { 1 };
        for batch in Batch::all(self.picked_shape(), room / bytes_per_key) {
            let target = target.with(batch.of(&target.layout, place));
            let source = source.with(shifted(&batch.of(&self.layout, place), space.lowest));
            // SAFETY: every key is a sum of positions that are in range.
            unsafe {
                let keys = space.keys::<K>(device, &self.arrays, &batch, verdict)?;
                let sort = RadixSort::new("gather", &keys).bits(space.bits());
                let order = is_sorted.then(|| sort.order()).transpose()?;
                let keys = keys.into_shape(&batch.shape())?;
                let array = spread(space.index_array(Erased::of(&keys)), &source.layout, place);
                fetch(device, target, source, &array, order.as_ref(), Verdict::NONE)?;
            }
        }
        Ok(())
    }
}

/// Repeats an index array along the kept axes of `result`, in which its own start at `place`.
pub(super) fn spread(array: IndexArray, result: &Layout, place: usize) -> IndexArray {
    let own = array.indices.layout;
    let stride = |axis: usize| axis.checked_sub(place).and_then(|axis| own.strides().get(axis));
    let axes =
        result.shape().iter().enumerate().map(|(axis, &len)| (len, *stride(axis).unwrap_or(&0)));
    IndexArray { indices: array.indices.with(Layout::from_axes(own.offset(), axes)), ..array }
}
