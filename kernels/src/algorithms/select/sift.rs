//! Counts a search's candidates on each side of its bracket, and copies those within it to a buffer, in any order.
//!
//! Those that equal an end are only counted, so ties cannot fill the buffer.

use warpmat_std::prelude::*;

use super::long::Searches;
use crate::algorithms::sort::Key;
use crate::array::{every, from_fn, load_striped};

pub const THREADS: u32 = 256;
const ITEMS: usize = 16;
/// The candidates that a block takes at a time.
pub const BATCH: u32 = THREADS * ITEMS as u32;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Tallies {
    pub(super) below_low: u32,
    pub(super) to_low: u32,
    pub(super) to_high: u32,
    /// Those that lack the highest rank.
    pub(super) lesser: u32,
    /// It goes on past the room of the buffer.
    pub(super) kept: u32,
}

/// The tallies before `kept`.
const LIMITS: usize = 4;

/// There is a block for each tile of a line and each search in it. A line's blocks share out whatever candidates are left.
///
/// # Safety
/// The round must have been started.
#[kernel(unlisted, threads = THREADS, min_blocks = if size_of::<K>() > 4 { 3 } else { 4 })]
pub unsafe fn sift<K: Key>(searches: Searches<K>) {
    let (tile, in_batch) = searches.count.div_rem_u32(block::index());
    if tile >= searches.lines.totals().1 {
        return;
    }
    let tile = searches.lines.tile(tile);
    let own = tile.number * searches.count.get() as u32 + in_batch;
    let (search, tallies) =
        (searches.states.read_only().load(own), searches.tallies.at(own).cast::<u32>());
    let (batches, [low, high]) = (search.len.div_ceil(BATCH), search.bracket);
    if search.room == 0 || tile.index >= batches {
        return;
    }
    let (thread, mut own) = (thread::thread_idx_x(), Tallies::default());
    let (above_low, width) =
        (low.plus(K::ONE), if low < high { high.minus(low).minus(K::ONE) } else { K::ZERO });
    for batch in every(tile.index, batches, tile.line_len.div_ceil(searches.lines.tile_len)) {
        let (keys, left) =
            (search.candidates.at(batch * BATCH + thread), search.len - batch * BATCH);
        let keys: [K; ITEMS] =
            load_striped(keys, THREADS, left.saturating_sub(thread), K::last(search.encoding));
        let ranks = keys.map(|key| key.rank(search.encoding));
        let count =
            |test: &dyn Fn(K) -> bool| ranks.iter().map(|&rank| u32::from(test(rank))).sum::<u32>();
        let within = (0..ITEMS).fold(0u32, |mask, item| {
            mask | u32::from(ranks[item].minus(above_low) < width) << item
        });
        let mut at = [0; 3];
        if ranks
            .iter()
            .fold(false, |any, &rank| any | (rank == low) | (rank == high) | (rank == K::HIGHEST))
        {
            at = [low, high, K::HIGHEST].map(|special| count(&|rank| rank == special));
        }
        let to_low = count(&|rank| rank <= low);
        own.below_low += to_low - at[0];
        own.to_low += to_low;
        own.to_high += to_low + within.count_ones() + if low < high { at[1] } else { 0 };
        own.lesser += ITEMS as u32 - at[2];
        let (before, kept) = block::exclusive_scan(within.count_ones(), 0, |a, b| a + b);
        let first =
            block::broadcast(if thread == 0 { tallies.atomic_add(LIMITS, kept) } else { 0 }, 0);
        let (mut slot, within) =
            (first + before, if first + kept <= search.room { within } else { 0 });
        for item in 0..ITEMS {
            if within & 1 << item != 0 {
                search.buffer.store(slot, ranks[item]);
                slot += 1;
            }
        }
    }
    let counts =
        block::reduce([own.below_low, own.to_low, own.to_high, own.lesser], [0; LIMITS], |a, b| {
            from_fn(|limit| a[limit] + b[limit])
        });
    if thread == 0 {
        (0..LIMITS).for_each(|limit| tallies.post_add(limit, counts[limit]));
    }
}
