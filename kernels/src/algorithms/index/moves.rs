//! Turns the sorted keys of a scatter into a list of moves.
//!
//! What an index means is thus worked out once, however many elements it selects.

use warpmat_std::prelude::*;

use super::{Indices, THREADS};
use crate::Indexer;

/// The moves that one thread adds up.
pub const CHUNK: u64 = 16;
/// The key of a chunk that has no carry.
const NO_KEY: u64 = u64::MAX;

/// Where the values of one key are, and what becomes of them. Offsets count pieces.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub struct Move {
    pub(super) from: i64,
    /// At the end of a run of equal keys, their offset in the target. Else one of the constants.
    pub(super) to: i64,
}

impl Move {
    /// The end, in this chunk, of a run that started in an earlier one.
    pub(super) const CARRY: i64 = -1;
    /// The next key is the same.
    pub(super) const GOES_ON: i64 = -2;
    /// There are no values.
    pub(super) const NOTHING: i64 = -3;
}

/// Keys, with equal ones side by side.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SortedKeys {
    pub keys: Indices,
    /// Where each key stood before the sort. Null if there was none.
    pub order: Global<u32>,
    pub len: u64,
}

/// `values` leads from where a key stood to its values, and `unit` from a key to its target.
/// Unless `carry_keys` is null, runs are cut into chunks, and it gets the key of each one's carry.
///
/// # Safety
/// `sorted` must describe its arrays, with room for a move for each key and, unless it is null, a
/// carry key for each chunk.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn keys_to_moves(
    moves: GlobalMut<Move>,
    sorted: SortedKeys,
    values: Indexer<1>,
    unit: i64,
    carry_keys: GlobalMut<u64>,
) {
    let number = grid::thread_index();
    if number >= sorted.len {
        return;
    }
    let origin =
        if sorted.order.address() == 0 { number as u32 } else { sorted.order.load(number) };
    let (start, last) = (number - number % CHUNK, sorted.len - 1);
    let around = [number, last.min(number + 1), start.saturating_sub(1)];
    let [key, next_key, key_before_chunk] = sorted.keys.load(around.map(|at| at as i64));

    let is_chunked = carry_keys.address() != 0;
    let is_carried = is_chunked && start > 0 && key == key_before_chunk;
    let is_cut = number == last || is_chunked && number + 1 == start + CHUNK;
    let to = match key {
        NO_KEY => Move::NOTHING,
        _ if key == next_key && !is_cut => Move::GOES_ON,
        _ if is_carried => Move::CARRY,
        _ => key as i64 * unit,
    };
    moves.store(number, Move { from: values.offsets_u32(origin)[0], to });
    if is_chunked && number == start {
        carry_keys.store(number / CHUNK, if is_carried { key } else { NO_KEY });
    }
}
