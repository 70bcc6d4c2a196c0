//! Copies between any two layouts. Each thread loads all its elements before it stores any.

use warpmat_std::prelude::*;

use crate::Indexer;

pub const THREADS: u32 = 256;
pub const ITEMS: usize = 4;

#[kernel(threads = THREADS, for W in [u8, u32, u64])]
pub unsafe fn copy_strided<W: Copy + Default>(
    target: GlobalMut<W>,
    source: Global<W>,
    indexer: Indexer<2>,
    len: u64,
) {
    let first = u64::from(block::index()) * u64::from(THREADS) * ITEMS as u64
        + u64::from(thread::thread_idx_x());
    let index = |item: usize| first + item as u64 * u64::from(THREADS);
    let (mut values, mut places) = ([W::default(); ITEMS], [0; ITEMS]);
    for item in 0..ITEMS {
        if index(item) < len {
            let [to, from] = indexer.offsets(index(item));
            (values[item], places[item]) = (source.load(from), to);
        }
    }
    for item in 0..ITEMS {
        if index(item) < len {
            target.store(places[item], values[item]);
        }
    }
}
