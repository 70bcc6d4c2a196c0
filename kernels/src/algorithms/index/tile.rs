//! A block's share of a run of items.

use core::array::from_fn;

use warpmat_std::prelude::*;

use crate::Indexer;

pub const THREADS: u32 = 256;

/// `ITEMS` items for each thread, dealt out in turn, so that a warp's are neighbours.
pub(super) struct Tile<const ITEMS: usize> {
    /// This thread's first item.
    first: u64,
    len: u64,
}

impl<const ITEMS: usize> Tile<ITEMS> {
    /// This block's tile of `len` items.
    pub fn of(len: u64) -> Self {
        let start = u64::from(block::index()) * u64::from(THREADS) * ITEMS as u64;
        Self { first: start + u64::from(thread::thread_idx_x()), len }
    }

    pub fn has(&self, item: usize) -> bool {
        self.first + item as u64 * u64::from(THREADS) < self.len
    }

    /// Past the end it is the last item, so that only stores need a test.
    pub fn index(&self, item: usize) -> u64 {
        (self.first + item as u64 * u64::from(THREADS)).min(self.len - 1)
    }

    /// The same, for fewer than 2^31 items.
    pub fn small_index(&self, item: usize) -> u32 {
        (self.first as u32 + item as u32 * THREADS).min(self.len as u32 - 1)
    }

    pub fn offsets<const N: usize>(&self, indexer: &Indexer<N>) -> [[i64; N]; ITEMS] {
        if self.len < 1 << 31 {
            from_fn(|item| indexer.offsets_u32(self.small_index(item)))
        } else {
            from_fn(|item| indexer.offsets(self.index(item)))
        }
    }
}
