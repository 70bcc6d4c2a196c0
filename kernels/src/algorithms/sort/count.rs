//! Counts the values of every digit in one read of the keys, and notes the digits that differ within some line.

use warpmat_std::prelude::*;

use super::pass::{MAX_ITEMS, SortPlan, items, tile_len};
use super::{Key, RADIX};
use crate::array::from_fn;

/// A thread for each value of a digit.
pub const THREADS: u32 = RADIX;
/// Those that share a multiprocessor. More than one wave would only add to the atomics that gather the counts.
pub const BLOCKS: u32 = 3;

/// Any number of blocks will do: each takes a run of tiles.
///
/// # Safety
/// The plan must describe its keys, and its progress be fresh.
#[kernel(unlisted, threads = THREADS, min_blocks = BLOCKS)]
pub unsafe fn count_digits<K: Key>(plan: SortPlan<K>) {
    let (counts, own) = (shared![u32; K::DIGITS * RADIX], thread::thread_idx_x());
    let (tiles, mut differing) = (plan.lines.totals().1, 0);
    let boundary =
        |block: u32| (u64::from(block) * u64::from(tiles) / u64::from(thread::grid_dim_x())) as u32;
    let (mut next, end) = (boundary(block::index()), boundary(block::index() + 1));
    while next < end {
        let tile = plan.lines.tile(next);
        let (keys, taken) =
            (plan.keys.at(tile.line_start), tile.line_len.div_ceil(tile_len::<K>()) - tile.index);
        let (taken, leader) = (taken.min(end - next), keys.load(0).rank(plan.encoding));
        (0..K::DIGITS).for_each(|place| counts.store(place * RADIX + own, 0));
        block::sync();
        for index in tile.index..tile.index + taken {
            let first = index * tile_len::<K>();
            tally(keys.at(first), tile.line_len - first, &plan, counts);
        }
        block::sync();
        for place in 0..plan.digits {
            let count = counts.load(place * RADIX + own);
            if count > 0 {
                plan.counts(tile.number, place).post_add(own, count);
                differing |= u32::from(own != leader.digit(place)) << place;
            }
        }
        next += taken;
    }
    let differing = block::reduce(differing, 0, |a, b| a | b);
    if own == 0 {
        plan.progress.differing_digits().atomic_or(0, differing);
    }
}

/// # Safety
/// There must be so many keys `left` in the line, of which it counts one tile.
#[inline(always)]
unsafe fn tally<K: Key>(keys: Global<K>, left: u32, plan: &SortPlan<K>, counts: Shared<u32>) {
    let (keys, left) =
        (keys.at(thread::thread_idx_x()), left.saturating_sub(thread::thread_idx_x()));
    let exists = |item: usize| (item as u32) < items::<K>() && item as u32 * THREADS < left;
    let batch: [K; MAX_ITEMS] =
        from_fn(|item| if exists(item) { keys.load(item as u32 * THREADS) } else { K::ZERO });
    for item in 0..MAX_ITEMS {
        if exists(item) {
            let rank = batch[item].rank(plan.encoding);
            for place in 0..K::DIGITS {
                counts.at(place * RADIX).atomic_add(rank.digit(place), 1);
            }
        }
    }
}
