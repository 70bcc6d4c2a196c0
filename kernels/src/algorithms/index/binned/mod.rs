//! Scatters single elements and short rows with no sort, in one cooperative launch.
//!
//! Each place of the target has a bin of scratch, into which the items go by integer atomics, whose
//! order does not matter. Once all are in, and every index has proved to be in range, each bin is carried
//! over to the target. Bins are taken a window at a time, so that they stay in the L2 cache. Where they
//! are few, there are several copies of each, so that warps do not queue for them, and each block first gathers
//! its items in [bins of its own](Local).

mod exponents;
mod fixed_point;
pub mod floats;
pub mod integers;
pub mod last;
mod local;

pub use local::Local;
use warpmat_std::prelude::*;

use super::{Lookup, THREADS};
use crate::array::{every, from_fn};
use crate::{Indexer, Scalar};

pub const ITEMS: usize = 4;
/// The items that a block takes at a time.
const TILE: u32 = THREADS * ITEMS as u32;
/// The blocks that fit a multiprocessor of any card.
pub const BLOCKS: u32 = 3;
/// The slot of an item that is past the end, or outside the window.
const NOWHERE: u32 = u32::MAX;

/// There are fewer than 2^31 items, and as few bins.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Binned {
    pub target: GlobalMut<u8>,
    pub values: Global<u8>,
    pub lookup: Lookup,
    /// Gives an item's bin for position 0, and its offsets in the values and the indices.
    pub items: Indexer<3>,
    pub item_count: u32,
    /// The bins from one position on the indexed axis to the next.
    pub bin_stride: u32,
    /// Gives a bin's offset in the target.
    pub places: Indexer<1>,
    pub bin_count: u32,
    pub window: u32,
    /// A window has 2 to this power of copies, at most a warp of them. Each copy of a bin is a slot.
    pub copy_bits: u32,
    /// Only where there is one window.
    pub local: Local,
    /// Whether some bins stand for memory that lies between the elements of the target.
    pub has_gaps: bool,
    /// Null, or for floats the number of items in each bin, which then adds their mean.
    pub counts: Global<u64>,
    pub table: GlobalMut<u8>,
    /// The same, for floats.
    pub of_floats: floats::Table,
    pub barrier: GlobalMut<u32>,
}

/// A thread's part in carrying a bin over.
#[derive(Clone, Copy)]
struct Slot {
    /// [`NOWHERE`] if the thread only keeps its warp company.
    number: u32,
    /// Only for a bin's first copy, whose number is that of the bin in its window.
    place: Option<i64>,
}

impl Binned {
    pub fn slots(&self) -> u32 {
        self.window << self.copy_bits
    }

    /// The first bin of each.
    fn for_each_window(&self, mut visit: impl FnMut(u32) -> bool) {
        let mut first = 0;
        while first < self.bin_count && visit(first) {
            first += self.window;
        }
    }

    /// This thread's items in the tile from `first` on, and whether each exists. Past the end the last stands in.
    fn items_from(&self, first: u32) -> ([u32; ITEMS], [bool; ITEMS]) {
        let item = |i: usize| first + i as u32 * THREADS + thread::thread_idx_x();
        (from_fn(|i| item(i).min(self.item_count - 1)), from_fn(|i| item(i) < self.item_count))
    }

    /// Checks the indices. Shows `visit` each item's bin in the window from `first` on, or [`NOWHERE`], and
    /// what `load` makes of its number and its offset among the values. Whole warps visit together. Tiles go
    /// from the last to the first.
    ///
    /// # Safety
    /// The plan must describe the indices.
    unsafe fn for_each_item<V: Copy>(
        &self,
        first: u32,
        load: impl Fn(u32, i64) -> V,
        mut visit: impl FnMut(u32, V),
    ) {
        let tiles = self.item_count.div_ceil(TILE);
        for from_end in every(block::index(), tiles, thread::grid_dim_x()) {
            let (items, exist) = self.items_from((tiles - 1 - from_end) * TILE);
            let offsets = self.items.offsets_of_each(items);
            let loaded: [V; ITEMS] = from_fn(|i| load(items[i], offsets[i][1]));
            let positions = self
                .lookup
                .positions(offsets.map(|[.., at]| at), |i| (items[0] + i as u32 * THREADS).into());
            for i in 0..ITEMS {
                let bin = (offsets[i][0] as u32 + positions[i] as u32 * self.bin_stride)
                    .wrapping_sub(first);
                visit(if exist[i] && bin < self.window { bin } else { NOWHERE }, loaded[i]);
            }
        }
    }

    /// The copy of `bin` for the warp or the block of this number.
    fn slot(&self, bin: u32, number: u32) -> u32 {
        if bin == NOWHERE { bin } else { bin + number % (1 << self.copy_bits) * self.window }
    }

    /// This warp's slot for `bin`. Where lanes share a bin, one of them may get all their values, and the
    /// others no slot.
    ///
    /// # Safety
    /// The warp must call it.
    unsafe fn pooled<V: Copy>(
        &self,
        bin: u32,
        mut value: V,
        merge: impl Fn(V, V) -> V,
    ) -> (u32, V) {
        let slot = self.slot(bin, (grid::thread_index() / u64::from(WARP_SIZE)) as u32);
        // Matching is slow, and a bin that no two neighbours share is not crowded.
        if !warp::any((bin == warp::shuffle_xor(bin, 1)) & (bin != NOWHERE)) {
            return (slot, value);
        }
        let peers = warp::match_any(bin);
        let (mut rank, mut later) =
            ((peers & warp::lanes_below()).count_ones(), peers & !1 << warp::lane_id());
        let is_first = rank == 0;
        while warp::any(later != 0) {
            let theirs = warp::shuffle(value, later.trailing_zeros() % WARP_SIZE);
            value = if later == 0 { value } else { merge(value, theirs) };
            (later, rank) = (later & warp::ballot(rank % 2 == 0), rank / 2);
        }
        (if is_first { slot } else { NOWHERE }, value)
    }

    /// Shows `visit` this thread's slots in the window from `first` on. The copies of a bin go to
    /// neighbouring lanes, and all threads of a block take as many turns.
    fn for_each_slot(&self, first: u32, visit: impl Fn(Slot)) {
        let (bins, mut start) = (self.window.min(self.bin_count - first), block::index() * THREADS);
        while start >> self.copy_bits < bins {
            let own = start + thread::thread_idx_x();
            let (bin, copy) = (own >> self.copy_bits, own % (1 << self.copy_bits));
            visit(Slot {
                number: if bin < bins { copy * self.window + bin } else { NOWHERE },
                place: (bin < bins && copy == 0).then(|| self.places.offsets_u32(first + bin)[0]),
            });
            start += thread::grid_dim_x() * THREADS;
        }
    }

    /// Gives the thread of a bin's first copy what all copies hold.
    ///
    /// # Safety
    /// The warp must call it.
    unsafe fn of_all_copies<V: Copy>(&self, own: V, merge: impl Fn(V, V) -> V) -> V {
        warp::reduce_groups(own, 1 << self.copy_bits, merge)
    }

    /// The body of a kernel whose slots are one word each, which starts as zero. `fill` must `merge` the items
    /// into the window that starts at some bin, and `carry_over` gets the bins that are not zero.
    ///
    /// # Safety
    /// Every thread of a cooperative launch must call it, in blocks of [`THREADS`]. The plan must describe its
    /// arrays, with a table of such slots.
    #[inline(always)]
    unsafe fn by_words<W: Scalar>(
        &self,
        fill: impl Fn(u32),
        merge: impl Fn(W, W) -> W,
        carry_over: impl Fn(i64, W),
    ) {
        let table = self.table.cast::<W>();
        self.for_each_window(|first| {
            self.for_each_slot(first, |Slot { number, .. }| {
                if number != NOWHERE {
                    table.store(number, W::ZERO);
                }
            });
            grid::sync(self.barrier);
            fill(first);
            grid::sync(self.barrier);
            let is_good = !self.lookup.verdict.is_bad_so_far();
            self.for_each_slot(first, |Slot { number, place }| {
                let own = if number == NOWHERE { W::ZERO } else { table.load_from_l2(number) };
                let word = self.of_all_copies(own, &merge);
                if let Some(place) = place.filter(|_| is_good && word != W::ZERO) {
                    carry_over(place, word);
                }
            });
            is_good
        });
    }
}
