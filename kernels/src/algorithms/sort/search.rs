//! Binary search, a thread for each needle. All take the same number of steps. It rests on a check
//! that the keys are in order.

use warpmat_std::prelude::*;

use super::{Encoding, Key};
use crate::Indexer;

pub const THREADS: u32 = 256;
/// The keys whose order a thread checks.
pub const CHECKED: usize = 8;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Haystack<K> {
    pub keys: Global<K>,
    pub step: i64,
    pub len: u64,
    pub encoding: Encoding<K>,
}

/// Lowers `first_fall` to each position whose key is below the one before it.
///
/// # Safety
/// The haystack must describe its keys, with a thread for every [`CHECKED`] of them.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn check_order<K: Key>(first_fall: GlobalMut<u64>, haystack: Haystack<K>) {
    let first = u64::from(block::index()) * u64::from(THREADS * CHECKED as u32)
        + u64::from(thread::thread_idx_x());
    let position = |item: usize| first + item as u64 * u64::from(THREADS) + 1;
    // Past the end the last key stands in.
    let rank = |position: u64| {
        let offset = position.min(haystack.len - 1) as i64 * haystack.step;
        haystack.keys.load(offset).rank(haystack.encoding)
    };
    let mut own = u64::MAX;
    for item in 0..CHECKED {
        if rank(position(item)) < rank(position(item) - 1) {
            own = own.min(position(item));
        }
    }
    if own < u64::MAX && own < first_fall.load_relaxed(0) {
        first_fall.atomic_min(0, own);
    }
}

/// Counts the keys below each needle, and also those equal to it if `passes_equals`. `indexer`
/// walks the output and the needles.
///
/// # Safety
/// `indexer` must describe `count` elements of both, and the haystack its keys. They need not be
/// sorted.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn search_sorted<K: Key>(
    output: GlobalMut<i64>,
    needles: Global<K>,
    indexer: Indexer<2>,
    count: u64,
    haystack: Haystack<K>,
    passes_equals: bool,
) {
    if grid::thread_index() >= count {
        return;
    }
    let [to, from] = indexer.offsets(grid::thread_index());
    let needle = needles.load(from).rank(haystack.encoding);
    // The answer is one of `choices` positions from `first` on.
    let (mut first, mut choices) = (0, haystack.len as i64 + 1);
    while choices > 1 {
        let half = choices / 2;
        let key = haystack.keys.load((first + half - 1) * haystack.step).rank(haystack.encoding);
        if key < needle || (passes_equals && key == needle) {
            first += half;
        }
        choices -= half;
    }
    output.store(to, first);
}
