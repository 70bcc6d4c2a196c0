//! An index whose only array is a mask on the device, where each true element selects little.
//!
//! A list of positions would then be nearly as large as the data. So the mask is instead repeated
//! over the axes that are kept, and the elements are moved straight from its bits.

use warpmat_kernels::algorithms::index::Verdict;

use super::index_array::IndexArray;
use super::mask::PackedMask;
use super::parsed::{Parsed, require_mask_fits};
use super::reader::Reader;
use crate::array::ix::{Item, Source};
use crate::engine::Erased;
use crate::engine::words::word_bytes;
use crate::layout::Layout;
use crate::{Device, Result};

/// From here on, a position is under a tenth of what it selects.
const MAX_SELECTED_BYTES: usize = 10 * size_of::<i64>();

pub(super) struct LoneMask {
    mask: PackedMask,
    /// The elements that the repeated mask chooses among.
    candidates: Layout,
    result: Layout,
}

impl LoneMask {
    /// None if the index is not of this kind. Otherwise waits.
    pub fn new(
        op: &'static str,
        device: &Device,
        parsed: &Parsed<'_>,
        bytes: usize,
    ) -> Result<Option<Self>> {
        if word_bytes(bytes) != bytes {
            return Ok(None);
        }
        let (kept, selected_bytes) = (parsed.kept.shape(), parsed.kept.size() * bytes);
        let [(Item::Mask(Source::Device(mask)), axes)] = &parsed.arrays[..] else {
            return Ok(None);
        };
        let candidates = parsed.kept_with(op, axes.iter().map(|axis| (axis.len, axis.stride)));
        let (Ok(candidates), 1..=MAX_SELECTED_BYTES) = (candidates, selected_bytes) else {
            return Ok(None);
        };
        device.require_same(op, mask.device())?;
        require_mask_fits(op, mask.shape(), axes)?;
        let (outer, inner) = kept.split_at(parsed.place);
        let mask = PackedMask::repeated(mask, outer.iter().product(), inner.iter().product())?;
        let result = parsed.kept_with(op, [(mask.count / parsed.kept.size(), 0)].into_iter())?;
        Ok(Some(Self { mask, candidates, result }))
    }

    /// Writes `values`, which have the result's shape, where the mask is true.
    ///
    /// # Safety
    /// `target` is the array that this was made for, and nothing else reaches it. `values` are
    /// alive on its device.
    pub unsafe fn write(&self, target: Erased, values: Erased) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { self.mask.unpack(target.with(self.candidates), values) }
    }
}

impl Reader for LoneMask {
    fn shape(&self) -> &[usize] {
        self.result.shape()
    }

    fn arrays(&self) -> &[IndexArray] {
        &[]
    }

    unsafe fn read(&self, _: &Device, target: Erased, source: Erased, _: Verdict) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { self.mask.pack(target, source.with(self.candidates)) }
    }
}
