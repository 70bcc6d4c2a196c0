//! Counts the values of every digit in one read of the keys, and notes the digits that all share.

use warpmat_std::prelude::*;

use super::{Encoding, Key, Progress, RADIX};

/// A thread for each value of a digit.
pub const THREADS: u32 = RADIX;
pub const ITEMS: usize = 16;

/// For the lowest `digits` places. Any number of blocks will do.
///
/// # Safety
/// There must be `len` keys, of at least that many digits, and `progress` must be fresh.
#[kernel(unlisted, threads = THREADS, min_blocks = 4)]
pub unsafe fn count_digits<K: Key>(
    keys: Global<K>,
    len: u32,
    encoding: Encoding<K>,
    digits: u32,
    progress: Progress,
) {
    let (counts, own) = (shared![u32; K::DIGITS * RADIX], thread::thread_idx_x());
    (0..K::DIGITS).for_each(|place| counts.store(place * RADIX + own, 0));
    block::sync();

    let tally = |key: K| {
        let rank = key.rank(encoding);
        for place in 0..K::DIGITS {
            counts.at(place * RADIX).atomic_add(rank.digit(place), 1);
        }
    };
    let tile_len = THREADS * ITEMS as u32;
    let (mut tile, whole_tiles) = (block::index(), len / tile_len);
    while tile < whole_tiles {
        let first = keys.at(tile * tile_len + own);
        let batch: [K; ITEMS] = core::array::from_fn(|item| first.load(item as u32 * THREADS));
        (0..ITEMS).for_each(|item| tally(batch[item]));
        tile += thread::grid_dim_x();
    }
    if tile == whole_tiles {
        let mut index = own;
        while index < len % tile_len {
            tally(keys.load(tile * tile_len + index));
            index += THREADS;
        }
    }
    block::sync();

    for place in 0..digits {
        let count = counts.load(place * RADIX + own);
        if count > 0 && progress.counts(place).atomic_add(own, count) + count == len {
            progress.shared_digits().atomic_or(0, 1 << place);
        }
    }
}
