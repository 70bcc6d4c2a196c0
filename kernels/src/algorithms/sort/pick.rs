//! Lines keys up in the order that a sort is to start from.

use warpmat_std::prelude::*;

pub const THREADS: u32 = 256;

/// `picked[i] = keys[order[i] * step]`, a thread for each.
///
/// # Safety
/// Each array must have `len` elements.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn pick_keys<K: Copy>(
    picked: GlobalMut<K>,
    keys: Global<K>,
    step: i64,
    order: Global<u32>,
    len: u32,
) {
    let index = grid::thread_index();
    if index < len.into() {
        picked.store(index, keys.load(i64::from(order.load(index).min(len - 1)) * step));
    }
}
