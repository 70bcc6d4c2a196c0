//! Writes to what a selection selects: sorts its keys, and launches a scatter over them.

use warpmat_kernels::index::scatter::{Entries, ITEMS, Scatter, scatter};
use warpmat_kernels::index::scatter_add::{CHUNK, Carries, scatter_add};
use warpmat_kernels::index::{Indices, THREADS, Verdict};
use warpmat_std::{Global, Pack};

use super::keys::{Batch, KeySpace, greatest_common_divisor};
use super::operand::{MOVED_SIZES, Operand, Pieces, shifted};
use super::selection::Selection;
use crate::device::Scratch;
use crate::layout::{Layout, Walk};
use crate::ops::sort::RadixSort;
use crate::{Device, Dtype, Element, Result};

/// The most keys that are sorted at a time, which bounds the scratch. Batches run in order.
const BATCH_LEN: usize = 1 << 26;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Update {
    Overwrite,
    Add(Dtype),
}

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
    pub unsafe fn write(&self, target: Operand, values: Operand) -> Result<()> {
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

    unsafe fn write_batch<K: Element>(
        &self,
        space: KeySpace,
        batch: &Batch,
        target: Operand,
        values: Operand,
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
        let pass = Pass::new(self, space, target, values);
        let keys =
            Indices { data: keys.data().cast(), is_wide: size_of::<K>() == 8, is_signed: false };
        let order = order.as_ref().map_or(Global::from_address(0), |order| order.data());
        let entries =
            Entries { keys, order, len: batch.len() as u64, values: pass.picked.indexer() };
        // SAFETY: the keys are of places in the target, and equal ones are side by side.
        unsafe {
            match self.update {
                Update::Overwrite => pass.overwrite(entries),
                Update::Add(dtype) => pass.add(dtype, entries),
            }
        }
    }
}

/// The layouts of one launch, in pieces.
struct Pass<'a> {
    device: &'a Device,
    verdict: Verdict,
    target: Operand,
    values: Global<u8>,
    piece_bytes: usize,
    unit: isize,
    /// The kept axes of target and values, in the target's order.
    kept: Vec<(usize, [isize; 2])>,
    /// The axes of the values along which the keys were listed.
    picked: Walk<1>,
}

impl<'a> Pass<'a> {
    fn new(writer: &Writer<'a>, space: KeySpace, target: Operand, values: Operand) -> Self {
        let axes = |layout: Layout, is_picked: bool| {
            let is_wanted =
                move |&axis: &usize| writer.selection.picked.contains(&axis) == is_picked;
            (0..layout.rank())
                .filter(is_wanted)
                .map(move |axis| (layout.shape()[axis], layout.strides()[axis]))
        };
        let kept = axes(target.layout, false).zip(axes(values.layout, false));
        let kept =
            Walk::from_axes(kept.map(|((len, to), (_, from))| (len, [to, from]))).in_memory_order();
        let picked = || axes(values.layout, true).filter(|&(len, _)| len > 1);
        let unit = if space.len > 1 { space.unit } else { 0 };
        let common = picked().map(|(_, stride)| stride.abs()).fold(unit, greatest_common_divisor);
        let sizes: &[usize] = match writer.update {
            Update::Overwrite => &MOVED_SIZES,
            Update::Add(Dtype::F32 | Dtype::F64) => &[size_of::<Pack<u8>>()],
            Update::Add(_) => &[],
        };
        let pieces = Pieces::widest(sizes, [&target, &values], kept, common);
        let elements = (pieces.bytes / target.bytes) as isize;
        Self {
            device: writer.device,
            verdict: writer.verdict,
            target,
            values: values.ptr(),
            piece_bytes: pieces.bytes,
            unit: unit / elements,
            kept: pieces.walk.axes().collect(),
            picked: Walk::from_axes(picked().map(|(len, stride)| (len, [stride / elements]))),
        }
    }

    /// How many kept axes have longer strides in the target than the keys have.
    fn outer_axes(&self) -> usize {
        self.kept.partition_point(|(_, [to, _])| to.abs() > self.unit)
    }

    /// An item for each kept place of each of `shares` of the entries.
    fn plan(&self, entries: Entries, shares: usize) -> Scatter {
        let mut axes: Vec<_> =
            self.kept.iter().map(|&(len, [to, from])| (len, [to, from, 0])).collect();
        axes.insert(self.outer_axes(), (shares, [0, 0, 1]));
        let walk = Walk::from_axes(axes);
        Scatter {
            target: self.target.ptr_mut(),
            values: self.values,
            entries,
            unit: self.unit as i64,
            indexer: walk.indexer(),
            items: walk.size() as u64,
            verdict: self.verdict,
        }
    }

    unsafe fn overwrite(&self, entries: Entries) -> Result<()> {
        let kernel = match self.piece_bytes {
            1 => scatter::<u8>::kernel(),
            4 => scatter::<u32>::kernel(),
            8 => scatter::<u64>::kernel(),
            _ => scatter::<Pack<u32>>::kernel(),
        };
        let plan = self.plan(entries, entries.len as usize);
        let blocks = (plan.items as usize).div_ceil(THREADS as usize * ITEMS);
        // SAFETY: as the caller promises.
        unsafe { self.device.launch(kernel, blocks, (plan,)) }
    }

    /// Adds the entries, and then their carries in the same way.
    unsafe fn add(mut self, dtype: Dtype, entries: Entries) -> Result<()> {
        let kernel = match (dtype, self.piece_bytes) {
            (Dtype::F32, 4) => scatter_add::<f32, f64, 1, 8>::kernel(),
            (Dtype::F32, _) => scatter_add::<f32, f64, 4, 4>::kernel(),
            (Dtype::F64, 8) => scatter_add::<f64, f64, 1, 8>::kernel(),
            (Dtype::F64, _) => scatter_add::<f64, f64, 2, 4>::kernel(),
            (Dtype::I32 | Dtype::U32, _) => scatter_add::<u32, u32, 1, 8>::kernel(),
            (Dtype::I64 | Dtype::U64, _) => scatter_add::<u64, u64, 1, 8>::kernel(),
            (Dtype::U8, _) => scatter_add::<u8, u8, 1, 4>::kernel(),
            (Dtype::Bool, _) => scatter_add::<bool, bool, 1, 4>::kernel(),
        };
        let chunks = (entries.len as usize).div_ceil(CHUNK);
        let plan = self.plan(entries, chunks);
        let (items, carried) = (plan.items as usize, usize::from(chunks > 1));
        let keys = Scratch::new(self.device, carried * chunks)?;
        let sums = Scratch::new(self.device, carried * items * self.piece_bytes)?;
        let carries = Carries { keys: keys.ptr_mut(), sums: sums.ptr_mut() };
        // SAFETY: the carries have room for each chunk and item; the caller vouches for the rest.
        unsafe { self.device.launch(kernel, items.div_ceil(THREADS as usize), (plan, carries)) }?;
        if chunks == 1 {
            return Ok(());
        }

        // The carries lie in the order of the items.
        let (outer_axes, mut stride) = (self.outer_axes(), 1);
        for axis in (0..=self.kept.len()).rev() {
            if let Some((len, [_, from])) = self.kept.get_mut(axis) {
                (*from, stride) = (stride, stride * *len as isize);
            }
            if axis == outer_axes {
                self.picked = Walk::from_axes([(chunks, [stride])]);
                stride *= chunks as isize;
            }
        }
        self.values = sums.ptr();
        let keys = Indices { data: keys.ptr().cast(), is_wide: true, is_signed: false };
        let (order, values) = (Global::from_address(0), self.picked.indexer());
        // SAFETY: every carry that has a key was written, and equal keys are side by side.
        unsafe { self.add(dtype, Entries { keys, order, len: chunks as u64, values }) }
    }
}
