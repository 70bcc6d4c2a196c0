//! Writes to what a selection selects: sorts its keys, and launches a scatter over them.

use warpmat_kernels::algorithms::index::moves::SortedKeys;
use warpmat_kernels::algorithms::index::{Indices, Verdict};
use warpmat_std::Global;

use super::keys::{BATCH_LEN, Batch, KeySpace};
use super::pass::{Pass, Update};
use super::pieces::shifted;
use super::selection::Selection;
use crate::engine::Erased;
use crate::engine::sort::RadixSort;
use crate::{Device, Element, Result};

/// A scatter whose shapes have been checked.
pub(super) struct Writer<'a> {
    pub op: &'static str,
    pub device: &'a Device,
    pub selection: &'a Selection,
    pub update: Update,
    /// Of a check that is already queued.
    pub verdict: Verdict,
}

impl Writer<'_> {
    /// # Safety
    /// The selection is of `target`, which nothing else reaches, and is not void. `values` have its
    /// shape. All are alive on the device.
    pub unsafe fn write(&self, target: Erased, values: Erased) -> Result<()> {
        let (space, place) = (KeySpace::of(&self.selection.arrays), self.selection.picked.start);
        let target = target.with(shifted(&self.selection.layout, space.lowest));
        Batch::all(self.selection.picked_shape(), BATCH_LEN).try_for_each(|batch| {
            let values = values.with(batch.of(&values.layout, place));
            // SAFETY: as the caller promises.
            unsafe {
                if space.fits_u32() {
                    self.write_batch::<u32>(space, &batch, target, values)
                } else {
                    self.write_batch::<u64>(space, &batch, target, values)
                }
            }
        })
    }

    /// # Safety
    /// As for [`write`](Self::write), with the selection's `space`, whose keys must fit `K`.
    /// `target` must start at its lowest key, and `values` be the batch's.
    unsafe fn write_batch<K: Element>(
        &self,
        space: KeySpace,
        batch: &Batch,
        target: Erased,
        values: Erased,
    ) -> Result<()> {
        // SAFETY: the arrays are those of the space.
        let mut keys =
            unsafe { space.keys::<K>(self.device, &self.selection.arrays, batch, Verdict::NONE) }?;
        let mut order = None;
        if !self.selection.is_distinct && batch.len() > 1 {
            let sorted =
                RadixSort::new(self.op, &keys).bits(space.bits()).keys_and_order::<u32>()?;
            (keys, order) = (sorted.0, Some(sorted.1));
        }
        let part = self.update.part_bytes(target.bytes());
        let space = KeySpace { unit: space.unit * (target.bytes() / part) as isize, ..space };
        let (target, values) =
            (target.in_parts_of(self.op, part)?, values.in_parts_of(self.op, part)?);
        let pass = Pass::new(self.update, space, &self.selection.picked, target, values);
        let keys =
            Indices { data: keys.data().cast(), is_wide: size_of::<K>() == 8, is_signed: false };
        let order = order.as_ref().map_or(Global::from_address(0), |order| order.data());
        let sorted = SortedKeys { keys, order, len: batch.len() as u64 };
        // SAFETY: the keys are of places in the target, and equal ones are side by side.
        unsafe { pass.run(self.device, sorted, self.verdict) }
    }
}
