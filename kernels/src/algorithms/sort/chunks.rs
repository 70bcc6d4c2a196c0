//! Narrows a line down to the chunks that can hold its first few keys.
//!
//! Rank the chunks by their best keys, with ties in order. The first `k` keys of the line then lie in the first `k`
//! chunks, whatever the data. So one pass over the line leaves two far shorter ones to choose from.

use warpmat_std::prelude::*;

use super::{Encoding, Key};
use crate::array::from_fn;

pub const THREADS: u32 = 256;
/// The keys of a chunk that a lane has in flight, and the chunks.
pub const ITEMS: usize = 4;
pub const CHUNKS: usize = 4;

/// Even lines of `len`, in chunks of 2 to the power `bits`, which is at least [`ITEMS`]. A line's last may be short.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Chunks<K> {
    pub keys: Global<K>,
    pub encoding: Encoding<K>,
    pub len: u64,
    pub bits: u32,
}

impl<K> Chunks<K> {
    /// Those that share a chunk.
    pub fn lanes(&self) -> u32 {
        ((1 << self.bits) / ITEMS as u32).min(WARP_SIZE)
    }
}

/// Writes the least rank of each of `count` chunks, of which a line has `per_line`.
///
/// # Safety
/// The arrays must be as described, with [`lanes`](Chunks::lanes) threads for every [`CHUNKS`].
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn rank_chunks<K: Key>(
    best: GlobalMut<K>,
    chunks: Chunks<K>,
    per_line: Divisor,
    count: u64,
) {
    let (lanes, thread) = (chunks.lanes(), thread::thread_idx_x());
    let (lane, teams) = (thread & (lanes - 1), u64::from(THREADS >> lanes.ilog2()));
    let first =
        u64::from(block::index()) * teams * CHUNKS as u64 + u64::from(thread >> lanes.ilog2());
    let own: [(Global<K>, u32); CHUNKS] = from_fn(|turn| {
        let (line, chunk) = per_line.div_rem((first + turn as u64 * teams).min(count - 1));
        let start = chunk << chunks.bits;
        (chunks.keys.at(line * chunks.len + start), (chunks.len - start - 1) as u32)
    });
    let (mut least, mut index) = ([K::HIGHEST; CHUNKS], lane);
    while index < 1 << chunks.bits {
        let keys: [[K; ITEMS]; CHUNKS] = own
            .map(|(keys, last)| from_fn(|item| keys.load((index + item as u32 * lanes).min(last))));
        least = from_fn(|turn| {
            keys[turn].iter().fold(least[turn], |it, key| it.least(key.rank(chunks.encoding)))
        });
        index += ITEMS as u32 * lanes;
    }
    for turn in 0..CHUNKS {
        let (chunk, rank) =
            (first + turn as u64 * teams, warp::reduce_groups(least[turn], lanes, K::least));
        if lane == 0 && chunk < count {
            best.store(chunk, rank);
        }
    }
}

/// Copies the `chosen` chunks, of which a line has `per_line`, into `count` keys. A thread takes [`ITEMS`] of them.
/// A short chunk is filled up with keys that sort last.
///
/// # Safety
/// The arrays must be as described, and the chosen chunks exist.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn copy_chunks<K: Key>(
    copies: GlobalMut<K>,
    chunks: Chunks<K>,
    chosen: Global<u64>,
    per_line: Divisor,
    count: u64,
) {
    let first = grid::thread_index() * ITEMS as u64;
    if first < count {
        let start =
            chosen.load(first >> chunks.bits) << chunks.bits | first & ((1 << chunks.bits) - 1);
        let keys = chunks.keys.at(per_line.div_rem(first >> chunks.bits).0 * chunks.len);
        let key = |index: u64| {
            if index < chunks.len { keys.load(index) } else { K::last(chunks.encoding) }
        };
        copies.store_array::<ITEMS>(first, from_fn(|item| key(start + item as u64)));
    }
}

/// Turns `count` positions among the copies into positions in their lines, a thread for each.
///
/// # Safety
/// A line must have `per_line` of them, and as many chosen chunks.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn trace_back(
    positions: GlobalMut<u64>,
    chosen: Global<u64>,
    bits: u32,
    per_line: Divisor,
    count: u64,
) {
    let own = grid::thread_index();
    if own < count {
        let position = positions.load(own);
        let chunk = chosen.load(own - per_line.div_rem(own).1 + (position >> bits));
        positions.store(own, chunk << bits | position & ((1 << bits) - 1));
    }
}
