//! Writes values to the places that sorted keys name.
//!
//! The sort is stable, so of a run of equal keys the last entry is the last write. It alone is made.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::tile::Tile;
use super::{Indices, THREADS, Verdict};
use crate::Indexer;

pub const ITEMS: usize = 4;
/// Stands for no key.
pub(super) const NO_KEY: u64 = u64::MAX;

/// The places that a scatter writes to, with equal ones side by side.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Entries {
    pub keys: Indices,
    /// Where each key stood before the sort. Null if there was none.
    pub order: Global<u32>,
    pub len: u64,
    /// From where a key stood to the offset of its values.
    pub values: Indexer<1>,
}

impl Entries {
    /// Past the end there is [`NO_KEY`].
    pub(super) unsafe fn keys<const N: usize>(&self, entries: [u64; N]) -> [u64; N] {
        let keys = self.keys.load(entries.map(|entry| entry.min(self.len - 1) as i64));
        from_fn(|item| if entries[item] < self.len { keys[item] } else { NO_KEY })
    }

    /// Where the entries' keys stood.
    pub(super) unsafe fn origins<const N: usize>(&self, entries: [u64; N]) -> [u32; N] {
        let entries = entries.map(|entry| entry.min(self.len - 1) as u32);
        if self.order.address() == 0 {
            entries
        } else {
            entries.map(|entry| self.order.load(entry))
        }
    }
}

/// What both kinds of scatter are told. Offsets and strides count pieces.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Scatter {
    /// The place of key 0.
    pub target: GlobalMut<u8>,
    pub values: Global<u8>,
    pub entries: Entries,
    /// The step in the target from one key to the next.
    pub unit: i64,
    /// Gives an item's offsets along the kept axes of target and values, and its share of entries.
    pub indexer: Indexer<3>,
    pub items: u64,
    /// If it is bad, nothing is written.
    pub verdict: Verdict,
}

/// An item is one piece of one entry.
#[kernel(threads = THREADS, for P in [u8, u32, u64, Pack<u32>])]
pub unsafe fn scatter<P: Copy>(plan: Scatter) {
    if plan.verdict.is_bad() {
        return;
    }
    let tile = Tile::<ITEMS>::of(plan.items);
    let offsets = tile.offsets(&plan.indexer);
    let entries = offsets.map(|[.., entry]| entry as u64);
    let origins = plan.entries.origins(entries);
    let (keys, next_keys) = (plan.entries.keys(entries), plan.entries.keys(entries.map(|e| e + 1)));
    let pieces: [Option<P>; ITEMS] = from_fn(|item| {
        let [from] = plan.entries.values.offsets_u32(origins[item]);
        let is_last_write = tile.has(item) && keys[item] != next_keys[item];
        if is_last_write { Some(plan.values.cast().load(offsets[item][1] + from)) } else { None }
    });
    for item in 0..ITEMS {
        if let Some(piece) = pieces[item] {
            plan.target.cast().store(offsets[item][0] + keys[item] as i64 * plan.unit, piece);
        }
    }
}
