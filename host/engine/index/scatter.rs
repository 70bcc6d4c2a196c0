//! Chooses how to write to what an index selects.

use super::bins::Bins;
use super::index_array::Check;
use super::lone_mask::LoneMask;
use super::parsed::Parsed;
use super::pass::Update;
use super::reader::Reader;
use super::selection::Selection;
use super::write::Writer;
use crate::array::ix::Item;
use crate::engine::Erased;
use crate::engine::map::Argument;
use crate::{ArrayRef, Deferred, Device, Result, Storable};

impl<T: Storable, R> ArrayRef<T, R> {
    pub(crate) fn update(
        &mut self,
        op: &'static str,
        items: &[Item<'_>],
        values: Argument<'_, T>,
        update: Update,
    ) -> Result<Deferred<()>> {
        let uploaded;
        let values = match values {
            Argument::Array(array) => array,
            Argument::Scalar(value) => {
                uploaded = self.device().full([], value)?;
                uploaded.any_rank()
            }
            Argument::Output => unreachable!("no operand stands for the output"),
        };
        self.device().require_same(op, values.device())?;
        // SAFETY: both are borrowed, and this array mutably.
        unsafe { queue(op, self.device(), Erased::of(self), items, Erased::of(values), update) }
    }
}

/// # Safety
/// `target` and `values` are alive on `device`, and nothing else reaches `target`.
unsafe fn queue(
    op: &'static str,
    device: &Device,
    target: Erased,
    items: &[Item<'_>],
    values: Erased,
    update: Update,
) -> Result<Deferred<()>> {
    let parsed = Parsed::new(op, &target.layout, items)?;
    if update == Update::Overwrite
        && let Some(mask) = LoneMask::new(op, device, &parsed, target.bytes())?
    {
        // SAFETY: as the caller promises.
        unsafe { mask.write(target, broadcast(op, values, mask.shape())?) }?;
        return Ok(Check::new(op, device, &[])?.defer(()));
    }
    let selection = &Selection::new(op, device, &parsed)?;
    let values = broadcast(op, values, selection.shape())?;
    // SAFETY: the index borrows its arrays; the caller vouches for the others.
    unsafe {
        if let Some(bins) = Bins::new(selection, update, target.bytes(), device.limits()) {
            let check = Check::new(op, device, &selection.arrays)?;
            bins.write((op, device), selection, [target, values], check.verdict())?;
            return Ok(check.defer(()));
        }
        let check = Check::queue(op, device, &selection.arrays)?;
        if !selection.is_void() {
            Writer { op, device, selection, update, verdict: check.verdict() }
                .write(target, values)?;
        }
        Ok(check.defer(()))
    }
}

/// As in NumPy's assignment, surplus leading axes of length 1 are dropped.
fn broadcast(op: &'static str, values: Erased, shape: &[usize]) -> Result<Erased> {
    let mut layout = values.layout;
    while layout.rank() > shape.len() && layout.shape()[0] == 1 {
        layout = layout.without_axis(0);
    }
    Ok(values.with(layout.broadcast(op, shape)?))
}
