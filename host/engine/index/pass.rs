//! Plans and launches a scatter over sorted keys.

use std::ops::Range;

use warpmat_kernels::algorithms::index::moves::{CHUNK, Move, SortedKeys, keys_to_moves};
use warpmat_kernels::algorithms::index::scatter::{ITEMS, Scatter, scatter_pieces};
use warpmat_kernels::algorithms::index::scatter_add::{Spans, scatter_add, scatter_add_spans};
use warpmat_kernels::algorithms::index::{Indices, THREADS, Verdict};
use warpmat_kernels::ops::paired::Paired;
use warpmat_std::launcher::Kernel;
use warpmat_std::warp::WARP_SIZE;
use warpmat_std::{Global, GlobalMut, Pack};

use super::keys::{KeySpace, greatest_common_divisor};
use super::pieces::{MOVED_SIZES, Pieces};
use crate::device::Scratch;
use crate::element::Kind;
use crate::engine::words::{Width, word_bytes};
use crate::engine::{Erased, Shipped};
use crate::layout::Walk;
use crate::{Device, Dtype, Result};

/// What a scatter does to its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Update {
    Overwrite,
    /// Each element is made of numbers of this type.
    Add(Dtype),
}

impl Update {
    /// The size of the parts that kernels take such an element in.
    pub(super) fn part_bytes(self, element_bytes: usize) -> usize {
        match self {
            Self::Overwrite => word_bytes(element_bytes),
            Self::Add(dtype) => dtype.size(),
        }
    }
}

/// The layouts of one launch. Strides count pieces.
pub(super) struct Pass {
    update: Update,
    /// The place of key 0.
    target: GlobalMut<u8>,
    values: Global<u8>,
    piece_bytes: usize,
    /// The step in the target from one key to the next.
    unit: isize,
    /// The kept axes of target and values, in the target's order.
    kept: Vec<(usize, [isize; 2])>,
    /// The axes of the values along which the keys were listed.
    picked: Walk<1>,
}

impl Pass {
    /// Apart from the `picked` axes, `target` and `values` have one shape.
    pub fn new(
        update: Update,
        space: KeySpace,
        picked: &Range<usize>,
        target: Erased,
        values: Erased,
    ) -> Self {
        let axes = || target.layout.strides().iter().zip(values.layout.axes()).enumerate();
        let kept = axes().filter(|(axis, _)| !picked.contains(axis));
        let kept = Walk::from_axes(kept.map(|(_, (&to, (len, from)))| (len, [to, from])));
        let picked =
            || values.layout.axes().take(picked.end).skip(picked.start).filter(|&(len, _)| len > 1);

        let unit = if space.len > 1 { space.unit } else { 0 };
        let step = picked().map(|(_, stride)| stride.abs()).fold(unit, greatest_common_divisor);
        let sizes: &[usize] = match update {
            Update::Overwrite => &MOVED_SIZES,
            Update::Add(dtype) if dtype.kind() == Kind::Float => &[size_of::<Pack<u8>>()],
            Update::Add(_) => &[],
        };
        let pieces = Pieces::widest(sizes, [&target, &values], kept.in_memory_order(), step);
        let elements = (pieces.bytes / target.bytes()) as isize;
        Self {
            update,
            target: target.ptr_mut(),
            values: values.ptr(),
            piece_bytes: pieces.bytes,
            unit: unit / elements,
            kept: pieces.walk.axes().collect(),
            picked: Walk::from_axes(picked().map(|(len, stride)| (len, [stride / elements]))),
        }
    }

    /// # Safety
    /// `sorted` has a key of the target for each place along the picked axes. All are alive on
    /// `device`, as is `verdict`, and nothing else reaches the target.
    pub unsafe fn run(
        mut self,
        device: &Device,
        sorted: SortedKeys,
        verdict: Verdict,
    ) -> Result<()> {
        let len = sorted.len as usize;
        let moves_per_item = if self.update == Update::Overwrite { 1 } else { CHUNK as usize };
        let carrying_chunks =
            if (2..len).contains(&moves_per_item) { len.div_ceil(moves_per_item) } else { 0 };
        // With no room, a scratch is null.
        let (moves, carry_keys) =
            (Scratch::new(device, len)?, Scratch::new(device, carrying_chunks)?);
        let arguments = (
            moves.ptr_mut(),
            sorted,
            self.picked.indexer(),
            self.unit as i64,
            carry_keys.ptr_mut(),
        );
        // SAFETY: there is room for each move and for each chunk.
        unsafe {
            device.launch(keys_to_moves::kernel(), len.div_ceil(THREADS as usize), arguments)
        }?;

        let plan = self.plan(moves.ptr(), len, moves_per_item, verdict);
        let Update::Add(dtype) = self.update else {
            // SAFETY: as the caller promises.
            return unsafe { self.overwrite(device, plan) };
        };
        let carried_items = if carrying_chunks > 0 { plan.items as usize } else { 0 };
        let carries = Scratch::new(device, carried_items * self.piece_bytes)?;
        // SAFETY: as the caller promises, and there is room for each carry.
        unsafe { self.add(device, dtype, plan, carries.ptr_mut()) }?;
        if carrying_chunks == 0 {
            return Ok(());
        }

        self.take_carries(carries.ptr(), carrying_chunks);
        let keys = Indices { data: carry_keys.ptr().cast(), is_wide: true, is_signed: false };
        let sorted =
            SortedKeys { keys, order: Global::from_address(0), len: carrying_chunks as u64 };
        // SAFETY: every carry that has a key was written, and equal keys are side by side.
        unsafe { self.run(device, sorted, verdict) }
    }

    /// How many kept axes have longer strides in the target than the keys have.
    fn outer_axes(&self) -> usize {
        self.kept.partition_point(|(_, [to, _])| to.abs() > self.unit)
    }

    fn plan(
        &self,
        moves: Global<Move>,
        len: usize,
        moves_per_item: usize,
        verdict: Verdict,
    ) -> Scatter {
        let mut axes: Vec<_> =
            self.kept.iter().map(|&(len, [to, from])| (len, [to, from, 0])).collect();
        axes.insert(
            self.outer_axes(),
            (len.div_ceil(moves_per_item), [0, 0, moves_per_item as isize]),
        );
        let walk = Walk::from_axes(axes);
        Scatter {
            target: self.target,
            values: self.values,
            moves,
            move_count: len as u64,
            indexer: walk.indexer(),
            items: walk.size() as u64,
            verdict,
        }
    }

    /// Makes the carries, which lie in the order of the items, the values.
    fn take_carries(&mut self, carries: Global<u8>, chunks: usize) {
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
        self.values = carries;
    }

    /// # Safety
    /// `plan` must be this pass's, and keep the contract of [`scatter_pieces()`].
    unsafe fn overwrite(&self, device: &Device, plan: Scatter) -> Result<()> {
        let kernel = match Width::of(self.piece_bytes) {
            Width::One => scatter_pieces::<u8>::kernel(),
            Width::Two => scatter_pieces::<u16>::kernel(),
            Width::Four => scatter_pieces::<u32>::kernel(),
            Width::Eight => scatter_pieces::<u64>::kernel(),
            Width::Sixteen => scatter_pieces::<Pack<u32>>::kernel(),
        };
        let blocks = (plan.items as usize).div_ceil(THREADS as usize * ITEMS);
        // SAFETY: as the caller promises.
        unsafe { device.launch(kernel, blocks, (plan,)) }
    }

    /// The spans of the innermost axis, if it is a contiguous row that is longer than a warp.
    fn spans(&self) -> Option<Spans> {
        let &(len, strides) = self.kept[self.outer_axes()..].last()?;
        (strides == [1, 1] && len > WARP_SIZE as usize).then(|| Spans::new(len as u64))
    }

    /// # Safety
    /// `plan` must be this pass's, for elements of `dtype`, and `carries` have room for each of its
    /// items.
    unsafe fn add(
        &self,
        device: &Device,
        dtype: Dtype,
        plan: Scatter,
        carries: GlobalMut<u8>,
    ) -> Result<()> {
        let (kernel, by_spans) = adders(dtype, self.piece_bytes > dtype.size());
        if let Some((kernel, spans)) = by_spans.zip(self.spans()) {
            let blocks = spans.threads(plan.items).div_ceil(THREADS.into()) as usize;
            // SAFETY: as the caller promises, and the rows are contiguous.
            return unsafe { device.launch(kernel, blocks, (plan, carries, spans)) };
        }
        let blocks = (plan.items as usize).div_ceil(THREADS as usize);
        // SAFETY: as the caller promises.
        unsafe { device.launch(kernel, blocks, (plan, carries)) }
    }
}

type ByPieces = Kernel<(Scatter, GlobalMut<u8>)>;
type BySpans = Kernel<(Scatter, GlobalMut<u8>, Spans)>;

/// The kernel that adds such elements, alone or in packs, and one that is quicker for long rows.
fn adders(dtype: Dtype, is_packed: bool) -> (ByPieces, Option<BySpans>) {
    use Kind::{Bool, Float, Signed, Unsigned};
    match (dtype.kind(), Width::of(dtype.size())) {
        (Float, Width::Four) if is_packed => (scatter_add::<f32, Paired, 4, 4>::kernel(), None),
        (Float, Width::Eight) if is_packed => (scatter_add::<f64, f64, 2, 4>::kernel(), None),
        (Float, Width::Four) => (
            scatter_add::<f32, Paired, 1, 8>::kernel(),
            Some(scatter_add_spans::<f32, Paired, 4>::kernel()),
        ),
        (Float, Width::Eight) => (
            scatter_add::<f64, f64, 1, 4>::kernel(),
            Some(scatter_add_spans::<f64, f64, 2>::kernel()),
        ),
        (Bool, Width::One) => (scatter_add::<u8, bool, 1, 4>::kernel(), None),
        (Signed | Unsigned, Width::One) => (scatter_add::<u8, u8, 1, 4>::kernel(), None),
        (Signed | Unsigned, Width::Two) => (scatter_add::<u16, u16, 1, 4>::kernel(), None),
        (Signed | Unsigned, Width::Four) => (
            scatter_add::<u32, u32, 1, 8>::kernel(),
            Some(scatter_add_spans::<u32, u32, 4>::kernel()),
        ),
        (Signed | Unsigned, Width::Eight) => (
            scatter_add::<u64, u64, 1, 4>::kernel(),
            Some(scatter_add_spans::<u64, u64, 2>::kernel()),
        ),
        _ => unreachable!("no kernel adds {dtype}"),
    }
}
