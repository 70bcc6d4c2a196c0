//! What an index selects, in the one form that gathers and scatters work from: index arrays on the
//! device, broadcast together, beside the axes that are kept.

use std::ops::Range;

use super::index_array::{IndexArray, IndexedAxis};
use super::keys::KeySpace;
use super::mask::PackedMask;
use super::parsed::{Parsed, require_mask_fits};
use super::pieces::shifted;
use crate::array::ix::{Item, Source};
use crate::engine::Erased;
use crate::layout::{Layout, broadcast_shapes, resolve_index};
use crate::{ArrayRef, Device, Error, IndexElement, Result, Vector};

/// The arrays of the index must outlive it.
pub(super) struct Selection {
    /// Has the shape of the result. It stands still along the `picked` axes.
    pub layout: Layout,
    /// The axes of the result that come from the arrays' broadcast.
    pub picked: Range<usize>,
    /// Each has the shape of those axes, unless that is empty.
    pub arrays: Vec<IndexArray>,
    /// Whether it is known to select no element twice.
    pub is_distinct: bool,
    /// Host indices and the positions in masks, as `arrays` point to them.
    _made: Vec<Vector<i64>>,
}

impl Selection {
    /// Waits if there is a mask on the device.
    pub fn new(op: &'static str, device: &Device, parsed: &Parsed<'_>) -> Result<Self> {
        let mut list =
            ArrayList { op, device, arrays: Vec::new(), made: Vec::new(), shift: 0, fault: None };
        for (item, axes) in &parsed.arrays {
            list.add(*item, axes)?;
        }
        let ArrayList { mut arrays, made, shift, fault, .. } = list;

        let shapes: Vec<_> = arrays.iter().map(|array| array.indices.layout.shape()).collect();
        let picked = broadcast_shapes(op, &shapes)?;
        // As in NumPy, indices that broadcast to nothing are never looked at.
        if let Some(error) = fault.filter(|_| !picked.contains(&0)) {
            return Err(error);
        }
        // But an array with no axes counts as an integer, which is checked even then.
        let is_spread =
            |array: &IndexArray| array.indices.layout.rank() > 0 || !picked.contains(&0);
        for array in arrays.iter_mut().filter(|array| is_spread(array)) {
            array.indices.layout = array.indices.layout.broadcast(op, &picked)?;
        }
        let layout = parsed.kept_with(op, picked.iter().map(|&len| (len, 0)))?;
        let (layout, place) = (shifted(&layout, shift), parsed.place);
        let is_distinct = parsed.arrays.iter().all(|(item, _)| matches!(item, Item::Mask(_)));
        Ok(Self { layout, picked: place..place + picked.len(), arrays, is_distinct, _made: made })
    }

    /// The shape that the index arrays broadcast to.
    pub fn picked_shape(&self) -> &[usize] {
        &self.layout.shape()[self.picked.clone()]
    }
}

/// Turns the arrays and masks of an index into index arrays on the device.
struct ArrayList<'a> {
    op: &'static str,
    device: &'a Device,
    arrays: Vec<IndexArray>,
    made: Vec<Vector<i64>>,
    /// From position 0 of the masked axes to the lowest offset on them.
    shift: isize,
    /// The first host index that is out of range.
    fault: Option<Error>,
}

impl ArrayList<'_> {
    fn add(&mut self, item: Item<'_>, axes: &[IndexedAxis]) -> Result<()> {
        match item {
            Item::I32(indices) => self.add_indices(indices, axes[0]),
            Item::I64(indices) => self.add_indices(indices, axes[0]),
            Item::U32(indices) => self.add_indices(indices, axes[0]),
            Item::U64(indices) => self.add_indices(indices, axes[0]),
            Item::Mask(Source::Host(mask)) => {
                require_mask_fits(self.op, &[mask.len()], axes)?;
                let positions = (0..).zip(mask).filter_map(|(at, &is_set)| is_set.then_some(at));
                self.upload(&positions.collect::<Vec<_>>(), axes[0])
            }
            Item::Mask(Source::Device(mask)) => self.add_mask(mask, axes),
            Item::Basic(_) => Ok(()),
        }
    }

    fn add_indices<I: IndexElement>(
        &mut self,
        indices: Source<'_, I>,
        axis: IndexedAxis,
    ) -> Result<()> {
        match indices {
            Source::Device(indices) => {
                self.arrays.push(IndexArray::new(indices, axis));
                self.device.require_same(self.op, indices.device())
            }
            Source::Host(indices) => {
                let position = |&index: &I| {
                    resolve_index(self.op, axis.number, index.into(), axis.len).unwrap_or_else(
                        |error| {
                            self.fault.get_or_insert(error);
                            0
                        },
                    ) as i64
                };
                let positions: Vec<_> = indices.iter().map(position).collect();
                self.upload(&positions, axis)
            }
        }
    }

    /// However many axes a mask takes, it becomes one array of keys.
    fn add_mask(&mut self, mask: &ArrayRef<bool>, axes: &[IndexedAxis]) -> Result<()> {
        self.device.require_same(self.op, mask.device())?;
        require_mask_fits(self.op, mask.shape(), axes)?;
        let space = KeySpace::of_axes(axes.iter().copied());
        let weights = axes.iter().map(|axis| (axis.len, axis.stride / space.unit));
        let keys = PackedMask::new(mask)?.offsets(-space.lowest / space.unit, weights)?;
        self.arrays.push(space.index_array(Erased::of(&keys)));
        self.made.push(keys);
        self.shift += space.lowest;
        Ok(())
    }

    fn upload(&mut self, positions: &[i64], axis: IndexedAxis) -> Result<()> {
        let uploaded = self.device.vector(positions)?;
        self.arrays.push(IndexArray::new(&uploaded, axis).checked());
        self.made.push(uploaded);
        Ok(())
    }
}
