//! Chooses how to read what an index selects.

use super::lone_mask::LoneMask;
use super::parsed::Parsed;
use super::reader::Reader;
use super::selection::Selection;
use crate::array::ix::Item;
use crate::engine::Erased;
use crate::{Array, ArrayRef, Deferred, Device, Result, Storable};

impl<T: Storable> ArrayRef<T> {
    /// `Q` is the rank of the result.
    pub(crate) fn gather_items<Q>(
        &self,
        op: &'static str,
        items: &[Item<'_>],
    ) -> Result<Deferred<Array<T, Q>>> {
        let reader = reader(op, self.device(), Erased::of(self), items)?;
        // SAFETY: the reader is of this array.
        unsafe { self.read_new(op, &*reader) }
    }

    pub(crate) fn gather_items_into(
        &self,
        op: &'static str,
        items: &[Item<'_>],
        out: &mut Self,
    ) -> Result<()> {
        let reader = reader(op, self.device(), Erased::of(self), items)?;
        // SAFETY: the reader is of this array.
        unsafe { self.read_into(op, &*reader, out) }
    }
}

fn reader(
    op: &'static str,
    device: &Device,
    source: Erased,
    items: &[Item<'_>],
) -> Result<Box<dyn Reader>> {
    let parsed = Parsed::new(op, &source.layout, items)?;
    Ok(match LoneMask::new(op, device, &parsed, source.bytes())? {
        Some(mask) => Box::new(mask),
        None => Box::new(Selection::new(op, device, &parsed)?),
    })
}
