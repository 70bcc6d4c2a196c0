//! Finds the true elements of a mask, and moves the elements of an array that they select.
//!
//! A first pass packs the mask into bits and counts those of each tile. Once the counts are summed,
//! each block lists its tile's set bits in shared memory, and its threads share out that list. So
//! the packed side is accessed in order, and an element that is not selected is never read.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::THREADS;
use crate::Indexer;

/// The bits in a tile: a word for each thread.
pub const TILE: u32 = THREADS * u32::BITS;
const ITEMS: usize = 4;
pub const MAX_SUMMED_TILES: usize = THREADS as usize * ITEMS - 1;

/// A mask of any layout. Its element `i`, in row-major order, becomes bit `skew + i`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Mask {
    pub data: Global<u8>,
    pub indexer: Indexer<1>,
    pub len: u64,
    /// If it is contiguous, this makes the bytes of each word start at a multiple of 16.
    pub skew: u64,
    pub is_contiguous: bool,
}

impl Mask {
    /// The 32 elements that become the bits from `first` on: by two wide loads, if all are there.
    ///
    /// # Safety
    /// The mask must be contiguous.
    unsafe fn dense_word(&self, first: u64) -> u32 {
        /// Multiplying by this brings the lowest bits of four bytes together, at the top.
        const BYTES_TO_BITS: u32 = 0x1020_4080;
        let start = self.data.at(first.wrapping_sub(self.skew));
        if first < self.skew || first + u64::from(u32::BITS) > self.skew + self.len {
            let is_there = |bit: usize| (first + bit as u64).wrapping_sub(self.skew) < self.len;
            let bytes: [u8; 32] = from_fn(|bit| if is_there(bit) { start.load(bit) } else { 0 });
            return (0..32).fold(0, |word, bit| word | u32::from(bytes[bit]) << bit);
        }
        let fours: [u32; 8] = start.cast().load_array(0);
        (0..8).fold(0, |word, i| word | (fours[i].wrapping_mul(BYTES_TO_BITS) >> 28) << (4 * i))
    }

    /// The same for any layout. The warp reads each of its words together.
    ///
    /// # Safety
    /// The warp must call it, for neighbouring words.
    unsafe fn strided_word(&self, first: u64) -> u32 {
        let lane = warp::lane_id();
        let (first_of_warp, mut own) = (first - u64::from(lane * u32::BITS), 0);
        for round in 0..thread::opaque(WARP_SIZE / ITEMS as u32) {
            let word = |item: usize| round * ITEMS as u32 + item as u32;
            let bytes: [u8; ITEMS] = from_fn(|item| {
                let bit = first_of_warp + u64::from(word(item) * u32::BITS + lane);
                let index = bit.wrapping_sub(self.skew);
                if index < self.len { self.data.load(self.indexer.offsets(index)[0]) } else { 0 }
            });
            for item in 0..ITEMS {
                let bits = warp::ballot(bytes[item] != 0);
                own = if lane == word(item) { bits } else { own };
            }
        }
        own
    }
}

/// Unless `before` is null, the last block to finish sums the counts into it: those before each tile, and then all.
///
/// # Safety
/// `mask` must describe its array. Each block needs a count, and each thread a word. With `before` there must be a
/// counter, and at most [`MAX_SUMMED_TILES`].
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn pack_mask(
    mask: Mask,
    words: GlobalMut<u32>,
    counts: GlobalMut<u32>,
    before: GlobalMut<i64>,
    arrivals: GlobalMut<u32>,
) {
    let first = grid::thread_index() * u64::from(u32::BITS);
    let word = if mask.is_contiguous { mask.dense_word(first) } else { mask.strided_word(first) };
    words.store(grid::thread_index(), word);
    let count = block::reduce(word.count_ones(), 0, |a, b| a + b);
    if thread::thread_idx_x() == 0 {
        counts.store(block::index(), count);
    }
    let tiles = thread::grid_dim_x();
    if before.address() == 0 || !grid::is_last_to_arrive(arrivals, tiles) {
        return;
    }
    let tile = |i: usize| thread::thread_idx_x() * ITEMS as u32 + i as u32;
    let own: [u32; ITEMS] =
        from_fn(|i| if tile(i) < tiles { counts.load_from_l2(tile(i)) } else { 0 });
    let (mut sum, _) = block::exclusive_scan(own.iter().sum::<u32>(), 0, |a, b| a + b);
    for i in 0..ITEMS {
        if tile(i) <= tiles {
            before.store(tile(i), sum.into());
        }
        sum += own[i];
    }
}

/// What [`pack_mask()`] made, with the counts summed.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Bits {
    pub words: Global<u32>,
    /// For each tile, the set bits before it.
    pub before: Global<i64>,
    pub skew: u64,
}

/// A true element of a mask.
#[derive(Clone, Copy)]
struct Found {
    /// Its place in the mask, in row-major order.
    place: u64,
    /// Its place among the true elements.
    rank: u64,
}

impl Bits {
    /// Calls `load`, and then `store` with its result, for each true element of this block's tile.
    ///
    /// # Safety
    /// The block must call it, with a block for each tile.
    unsafe fn for_each<V: Copy>(&self, load: impl Fn(Found) -> V, store: impl Fn(Found, V)) {
        let list = shared![u16; TILE];
        let mut word = self.words.load(grid::thread_index());
        let before = self.before.load(block::index()) as u64;
        let (mut slot, count) = block::exclusive_scan(word.count_ones(), 0, |a, b| a + b);
        while word != 0 {
            list.store(slot, (thread::thread_idx_x() * u32::BITS + word.trailing_zeros()) as u16);
            (slot, word) = (slot + 1, word & (word - 1));
        }
        block::sync();

        let start = u64::from(block::index()) * u64::from(TILE);
        let mut first = thread::thread_idx_x();
        while first < count {
            let slot = |item: usize| first + item as u32 * THREADS;
            let found: [Found; ITEMS] = from_fn(|item| {
                // Past the end it repeats its first, so that only stores need a test.
                let slot = if slot(item) < count { slot(item) } else { first };
                let place = start + u64::from(list.load(slot)) - self.skew;
                Found { place, rank: before + u64::from(slot) }
            });
            let values: [V; ITEMS] = from_fn(|item| load(found[item]));
            for item in 0..ITEMS {
                if slot(item) < count {
                    store(found[item], values[item]);
                }
            }
            first += THREADS * ITEMS as u32;
        }
    }
}

/// Writes `base` plus the offset that `indexer` gives each true element.
///
/// # Safety
/// There must be a block for each tile, and room in `out` for each true element.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn list_offsets(bits: Bits, out: GlobalMut<i64>, indexer: Indexer<1>, base: i64) {
    bits.for_each(
        |found| base + indexer.offsets(found.place)[0],
        |found, offset| out.store(found.rank, offset),
    );
}

/// One of the two arrays of [`move_masked()`].
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Side {
    pub data: GlobalMut<u8>,
    pub indexer: Indexer<1>,
    /// Whether it has an element for each true one of the mask, rather than for each one.
    pub is_packed: bool,
}

impl Side {
    fn element<W>(&self, found: Found) -> GlobalMut<W> {
        let [offset] = self.indexer.offsets(if self.is_packed { found.rank } else { found.place });
        self.data.cast().at(offset)
    }
}

/// # Safety
/// There must be a block for each tile, and each side must describe its array of `W`.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn move_masked<W: Copy>(bits: Bits, target: Side, source: Side) {
    bits.for_each(
        |found| source.element::<W>(found).read_only().load(0),
        |found, value| target.element(found).store(0, value),
    );
}
