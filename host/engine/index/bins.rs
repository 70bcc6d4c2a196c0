//! Plans and launches a scatter through bins, which needs no sort.

use warpmat_kernels::algorithms::index::binned::floats::{self, add_floats};
use warpmat_kernels::algorithms::index::binned::integers::{add_in_place, add_integers};
use warpmat_kernels::algorithms::index::binned::last::write_last;
use warpmat_kernels::algorithms::index::binned::{BLOCKS, Binned, ITEMS, Local};
use warpmat_kernels::algorithms::index::{THREADS, Verdict};
use warpmat_std::Global;
use warpmat_std::launcher::Kernel;
use warpmat_std::warp::WARP_SIZE;

use super::index_array::IndexArray;
use super::keys::{BATCH_LEN, Batch, KeySpace};
use super::pass::Update;
use super::pieces::shifted;
use super::read::spread;
use super::reader::Reader;
use super::selection::Selection;
use crate::device::{Grid, Limits, Scratch};
use crate::element::Kind;
use crate::engine::words::Width;
use crate::engine::{Erased, Shipped};
use crate::layout::{Layout, MAX_RANK, Walk};
use crate::{Device, Dtype, Result};

// Tuned on an H100.
/// Of the slots that items keep reaching, so many stay in the L2 cache.
const WINDOW_BYTES_PER_MULTIPROCESSOR: usize = 160 << 10;
/// Each window reads all indices again, which beyond this takes longer than sorting them.
const MOST_WINDOWS: usize = 8;
/// Longer rows share the cost of a sort among enough elements...
const LONGEST_ROW: usize = 4;
/// ...unless there are so few for each multiprocessor that its launches are all the cost.
const FEW_ITEMS: usize = 4096;
/// Every bin is cleared and read, so there may be only so many for each item, or for each multiprocessor.
const BINS_PER_ITEM: usize = 4;
const FEW_BINS: usize = 16 << 10;
/// Bins are copied until there are so many slots, as long as each gets so many items.
const ENOUGH_SLOTS: usize = 1 << 16;
const ITEMS_PER_SLOT: usize = 16;
/// A block has bins of its own if it gets so many items for each. It copies them until they take so many bytes.
const ITEMS_PER_LOCAL_BIN: usize = 2;
const ENOUGH_LOCAL_BYTES: usize = 16 << 10;
/// The shared memory of a block that the kernel and the driver take.
const RESERVED_BYTES: usize = 2 << 10;

/// The sizes of a scatter, in the parts that its kernel takes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bins {
    update: Update,
    part_bytes: usize,
    items: usize,
    bins: usize,
    window: usize,
    copy_bits: u32,
    /// Whether the target takes atomics itself, and there is no table.
    is_in_place: bool,
    /// Null unless means are added.
    counts: Global<u64>,
}

impl Bins {
    /// `None` if a sort is quicker, or needs much less scratch.
    pub fn new(
        selection: &Selection,
        update: Update,
        element_bytes: usize,
        limits: Limits,
    ) -> Option<Self> {
        if selection.is_void() || selection.is_distinct || selection.layout.rank() + 1 >= MAX_RANK {
            return None;
        }
        let (part_bytes, picks) =
            (update.part_bytes(element_bytes), selection.picked_shape().iter().product::<usize>());
        // Several arrays are first folded into a key for each pick, of which broadcasts can make very many.
        let is_stored = |array: &IndexArray| {
            array.indices.layout.axes().all(|(len, stride)| len == 1 || stride != 0)
        };
        if selection.arrays.len() != 1
            && picks > BATCH_LEN
            && !selection.arrays.iter().any(is_stored)
        {
            return None;
        }
        let items = selection.layout.size().checked_mul(element_bytes / part_bytes)?;
        let row = items / picks;
        let bins = KeySpace::of(&selection.arrays).len.checked_mul(row)?;
        Self::sized(update, part_bytes, [items, row, bins], limits)
    }

    fn sized(
        update: Update,
        part_bytes: usize,
        [items, row, bins]: [usize; 3],
        limits: Limits,
    ) -> Option<Self> {
        let windows = bins.div_ceil(
            WINDOW_BYTES_PER_MULTIPROCESSOR * limits.multiprocessors / busy_bytes(update),
        );
        let are_few_enough = bins <= BINS_PER_ITEM * items + FEW_BINS * limits.multiprocessors;
        let has_atomics = matches!(update, Update::Add(dtype) if dtype.kind() != Kind::Float)
            && part_bytes >= size_of::<u32>();
        let is_in_place = has_atomics && (windows > 1 || bins > items);
        let is_quicker = items.max(bins) < i32::MAX as usize
            && (row <= LONGEST_ROW || items <= FEW_ITEMS * limits.multiprocessors)
            && (is_in_place || (are_few_enough && windows <= MOST_WINDOWS));
        let copies = (ENOUGH_SLOTS.min(items / ITEMS_PER_SLOT) / bins).clamp(1, WARP_SIZE as usize);
        let (window, copy_bits) =
            if is_in_place { (bins, 0) } else { (bins.div_ceil(windows), copies.ilog2()) };
        is_quicker.then_some(Self {
            update,
            part_bytes,
            items,
            bins,
            window,
            copy_bits,
            is_in_place,
            counts: Global::from_address(0),
        })
    }

    /// Adds the mean of each bin's `f32`, which it counts in the room that the slots of an `f64` have to spare.
    pub fn averaging(selection: &Selection, limits: Limits) -> Option<Self> {
        let wide = Self::new(selection, Update::Add(Dtype::F64), size_of::<f64>(), limits)?;
        Some(Self { part_bytes: size_of::<f32>(), ..wide })
    }

    fn counts_itself(self) -> bool {
        self.slot_float_bytes() > self.part_bytes
    }

    /// Those of the floats that the slots are made for.
    fn slot_float_bytes(self) -> usize {
        if let Update::Add(Dtype::F64) = self.update { size_of::<f64>() } else { self.part_bytes }
    }

    /// Adds the mean of each bin's floats, of which there are so many.
    pub fn dividing_by(self, counts: Global<u64>) -> Self {
        Self { counts, ..self }
    }

    /// Checks the indices, and writes nothing unless `verdict` stays good.
    ///
    /// # Safety
    /// As for [`Writer::write`](super::write::Writer::write), with the selection that this was made for.
    pub unsafe fn write(
        self,
        (op, device): (&'static str, &Device),
        selection: &Selection,
        [target, values]: [Erased; 2],
        verdict: Verdict,
    ) -> Result<()> {
        let (space, keys);
        let (array, shift) = if let [array] = selection.arrays[..] {
            (array, 0)
        } else {
            let shape = selection.picked_shape();
            space = KeySpace::of(&selection.arrays);
            // SAFETY: the arrays are those of the space, whose keys are no more than the bins.
            keys = unsafe {
                space.keys::<u32>(device, &selection.arrays, &Batch::whole(shape), verdict)
            }?
            .into_shape(shape)?;
            (space.index_array(Erased::of(&keys)), space.lowest)
        };
        let parts = target.bytes() / self.part_bytes;
        let target =
            target.with(shifted(&selection.layout, shift)).in_parts_of(op, self.part_bytes)?;
        let values = values.in_parts_of(op, self.part_bytes)?;
        let array = spread(array, &target.layout, selection.picked.start);

        // The bins are in row-major order, with the indexed axis in place of the picked ones.
        let mut places: Vec<_> = target.layout.axes().collect();
        places.splice(
            selection.picked.clone(),
            [(array.axis.len, array.axis.stride * parts as isize)],
        );
        let table_layout =
            Layout::row_major(op, &Vec::from_iter(places.iter().map(|&(len, _)| len)))?;
        let (mut first_bins, indexed) =
            (Vec::from_iter(table_layout.axes()), selection.picked.start);
        first_bins.splice(indexed..=indexed, selection.picked_shape().iter().map(|&len| (len, 0)));
        let items =
            Walk::new([&Layout::from_axes(0, first_bins), &values.layout, &array.indices.layout]);

        let slots = if self.is_in_place { 0 } else { self.window << self.copy_bits };
        let blocks = (self.items.max(slots).div_ceil(THREADS as usize * ITEMS))
            .min(BLOCKS as usize * device.limits().multiprocessors);
        let local = self.local(blocks, device.limits());
        let table = Scratch::new(device, self.table_bytes(slots, blocks))?;
        let plan = Binned {
            target: target.ptr_mut(),
            values: values.ptr(),
            lookup: array.lookup(0, verdict),
            items: items.indexer(),
            item_count: self.items as u32,
            bin_stride: table_layout.strides()[indexed] as u32,
            places: Walk::from_axes(places.into_iter().map(|(len, stride)| (len, [stride])))
                .indexer(),
            bin_count: self.bins as u32,
            window: self.window as u32,
            copy_bits: self.copy_bits,
            local,
            has_gaps: array.axis.len
                > selection.arrays.iter().map(|array| array.axis.len).product(),
            counts: self.counts,
            table: table.ptr_mut(),
            of_floats: floats::Table::new(table.ptr_mut(), self.slot_float_bytes(), slots, blocks),
            barrier: device.barrier(),
        };
        let grid = Grid::from(blocks).shared_bytes(local.words() as usize * size_of::<u32>());
        // SAFETY: the plan is of the caller's arrays, and the blocks fit the card together.
        unsafe { device.launch(self.kernel(), grid.cooperative(), (plan,)) }
    }

    fn local(self, blocks: usize, limits: Limits) -> Local {
        let (bin_bytes, room) =
            (busy_bytes(self.update), limits.shared_bytes / BLOCKS as usize - RESERVED_BYTES);
        let items_per_bin = self.items / (blocks * self.bins);
        let fits = !self.is_in_place && self.window == self.bins && self.bins * bin_bytes <= room;
        if !fits || items_per_bin < ITEMS_PER_LOCAL_BIN {
            return Local::NONE;
        }
        let copies =
            (ENOUGH_LOCAL_BYTES / (self.bins * bin_bytes)).min(items_per_bin / ITEMS_PER_SLOT);
        Local {
            bins: self.bins as u32,
            copy_bits: copies.clamp(1, WARP_SIZE as usize).ilog2(),
            planes: (bin_bytes / size_of::<u32>()) as u32,
        }
    }

    fn table_bytes(self, slots: usize, blocks: usize) -> usize {
        match self.update {
            Update::Add(dtype) if dtype.kind() == Kind::Float => {
                floats::table_bytes(self.slot_float_bytes(), slots, blocks)
            }
            update => slots * busy_bytes(update),
        }
    }

    fn kernel(self) -> Kernel<(Binned,)> {
        use Width::{Eight, Four, One, Sixteen, Two};
        let kind = if let Update::Add(dtype) = self.update { Some(dtype.kind()) } else { None };
        match (kind, Width::of(self.part_bytes)) {
            (None, One) => write_last::<u8>::kernel(),
            (None, Two) => write_last::<u16>::kernel(),
            (None, Four) => write_last::<u32>::kernel(),
            (None, Eight) => write_last::<u64>::kernel(),
            (Some(Kind::Float), Four) if self.counts_itself() => add_floats::<f32, 3>::kernel(),
            (Some(Kind::Float), Four) => add_floats::<f32, 2>::kernel(),
            (Some(Kind::Float), Eight) => add_floats::<f64, 3>::kernel(),
            (Some(Kind::Float), One | Two) | (_, Sixteen) => unreachable!("no part is such"),
            (Some(Kind::Bool), _) => add_integers::<bool>::kernel(),
            (_, One) => add_integers::<u8>::kernel(),
            (_, Two) => add_integers::<u16>::kernel(),
            (_, Four) if self.is_in_place => add_in_place::<u32>::kernel(),
            (_, Eight) if self.is_in_place => add_in_place::<u64>::kernel(),
            (_, Four) => add_integers::<u32>::kernel(),
            (_, Eight) => add_integers::<u64>::kernel(),
        }
    }
}

/// Those of a slot that most items reach.
fn busy_bytes(update: Update) -> usize {
    match update {
        Update::Overwrite => size_of::<u32>(),
        Update::Add(dtype) if dtype.kind() == Kind::Float => floats::busy_bytes(dtype.size()),
        Update::Add(_) => size_of::<u64>(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_are_bounded_and_a_target_has_no_copies() {
        let sizes = [1, 100, 30_000, 1 << 20, 1 << 30];
        let cards =
            Limits::of_all_cards().flat_map(|card| [card, Limits { multiprocessors: 1, ..card }]);
        for (limits, update) in
            cards.flat_map(|card| [Dtype::I32, Dtype::F32].map(|it| (card, Update::Add(it))))
        {
            let problems = sizes.into_iter().flat_map(|items| sizes.map(|bins| [items, 1, bins]));
            for plan in problems.filter_map(|sizes| Bins::sized(update, 4, sizes, limits)) {
                let most = ENOUGH_SLOTS.max(
                    WINDOW_BYTES_PER_MULTIPROCESSOR * limits.multiprocessors / busy_bytes(update),
                );
                let local_bytes = plan.local(1, limits).words() as usize * size_of::<u32>();
                assert!(
                    BLOCKS as usize * (local_bytes + RESERVED_BYTES) <= limits.shared_bytes,
                    "{plan:?}"
                );
                if plan.is_in_place {
                    assert_eq!((plan.window, plan.copy_bits), (plan.bins, 0));
                } else {
                    assert!(plan.window << plan.copy_bits <= most, "{plan:?}");
                }
            }
        }
    }
}
