//! Folds the index arrays of a selection into one array of keys, a batch at a time.
//!
//! A key is the offset that the arrays pick together, counted from the lowest that they can pick,
//! in the largest unit that divides their strides. So keys are small, and equal only if they name
//! the same element.

use std::ops::Range;

use warpmat_kernels::algorithms::index::combine::{ITEMS, Term, add_to_keys};
use warpmat_kernels::algorithms::index::{THREADS, Verdict};

use super::index_array::{IndexArray, IndexedAxis};
use crate::engine::{Erased, Shipped};
use crate::layout::{Layout, Walk};
use crate::{Array, Device, Element, Rank, Result, Vector};

/// The most keys that are sorted at a time, which bounds the scratch. Batches run in order.
pub(super) const BATCH_LEN: usize = 1 << 25;

/// The offsets that some index arrays can pick: `lowest + key * unit`, for keys below `len`.
#[derive(Clone, Copy, Debug)]
pub(super) struct KeySpace {
    pub lowest: isize,
    pub unit: isize,
    pub len: usize,
}

impl KeySpace {
    pub fn of(arrays: &[IndexArray]) -> Self {
        Self::of_axes(arrays.iter().map(|array| array.axis))
    }

    pub fn of_axes(axes: impl Iterator<Item = IndexedAxis> + Clone) -> Self {
        let axes = || axes.clone().filter(|axis| axis.len > 1);
        let reaches = || axes().map(|axis| (axis.len - 1) as isize * axis.stride);
        let unit = axes().map(|axis| axis.stride.abs()).fold(0, greatest_common_divisor).max(1);
        Self {
            lowest: reaches().map(|reach| reach.min(0)).sum(),
            unit,
            len: (reaches().map(isize::abs).sum::<isize>() / unit) as usize + 1,
        }
    }

    pub fn fits_u32(&self) -> bool {
        self.len < u32::MAX as usize
    }

    /// The bits that a key needs.
    pub fn bits(&self) -> u32 {
        self.len.next_power_of_two().ilog2()
    }

    /// The keys as indices along one axis, which starts at `lowest`.
    pub fn index_array(&self, keys: Erased) -> IndexArray {
        let axis = IndexedAxis { number: 0, len: self.len, stride: self.unit };
        IndexArray { indices: keys, is_signed: false, axis, is_checked: true }
    }

    /// The keys of a batch, in row-major order. `K` is `u32` or `u64`.
    ///
    /// # Safety
    /// The arrays must be those of this space, alive and on `device`, and `verdict` too.
    pub unsafe fn keys<K: Element>(
        &self,
        device: &Device,
        arrays: &[IndexArray],
        batch: &Batch,
        verdict: Verdict,
    ) -> Result<Vector<K>> {
        let len = batch.len();
        if arrays.is_empty() {
            return device.zeros([len]);
        }
        // SAFETY: the first launch writes every key.
        let mut keys = unsafe { Array::<K, Rank<1>>::uninit("indexing", device, &[len]) }?;
        for (number, array) in arrays.iter().enumerate() {
            let indices = array.indices.with(batch.of(&array.indices.layout, 0));
            let term = Term {
                base: if number == 0 { (-self.lowest / self.unit) as i64 } else { 0 },
                weight: (array.axis.stride / self.unit) as i64,
                done: batch.done as u64,
                is_first: number == 0,
            };
            let lookup = IndexArray { indices, ..*array }.lookup(number, verdict);
            let indexer = Walk::new([&indices.layout]).indexer();
            let blocks = len.div_ceil(THREADS as usize * ITEMS);
            let arguments = (keys.data_mut(), lookup, indexer, term, len as u64);
            // SAFETY: the walk is over as many indices as there are keys.
            unsafe { device.launch(add_to_keys::<K>::kernel(), blocks, arguments) }?;
        }
        Ok(keys)
    }
}

pub(super) fn greatest_common_divisor(a: isize, b: isize) -> isize {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// A box of the shape that index arrays broadcast to, whose places are consecutive.
#[derive(Clone, Debug)]
pub(super) struct Batch {
    ranges: Vec<Range<usize>>,
    /// The places that come before it.
    done: usize,
}

impl Batch {
    pub fn whole(shape: &[usize]) -> Self {
        Self { ranges: shape.iter().map(|&len| 0..len).collect(), done: 0 }
    }

    /// Cuts `shape` into batches of at most `max_len` places, in row-major order.
    pub fn all(shape: &[usize], max_len: usize) -> impl Iterator<Item = Self> {
        let mut pending = vec![Self::whole(shape)];
        std::iter::from_fn(move || {
            let mut first = pending.pop()?;
            while first.len() > max_len {
                let axis = first.ranges.iter().position(|range| range.len() > 1)?;
                let middle = first.ranges[axis].start.midpoint(first.ranges[axis].end);
                let mut second = first.clone();
                (first.ranges[axis].end, second.ranges[axis].start) = (middle, middle);
                second.done += first.len();
                pending.push(second);
            }
            Some(first)
        })
    }

    pub fn shape(&self) -> Vec<usize> {
        self.ranges.iter().map(Range::len).collect()
    }

    pub fn len(&self) -> usize {
        self.ranges.iter().map(Range::len).product()
    }

    /// This batch's part of a layout that has the broadcast's axes from `place` on.
    pub fn of(&self, layout: &Layout, place: usize) -> Layout {
        let narrow = |layout: Layout, (axis, range): (usize, &Range<usize>)| {
            layout.narrowed(axis, range.start, range.len())
        };
        (place..).zip(&self.ranges).fold(*layout, narrow)
    }
}
