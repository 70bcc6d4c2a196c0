//! From keys to [`Starts`](super::starts::Starts): sets the bit of each row whose key differs from
//! the one before it.
//!
//! A warp reads its rows 32 at a time, so any stride and alignment will do. Each lane takes the key
//! before its own from its neighbour, and one vote makes a word.

use warpmat_std::prelude::*;

use super::starts::WORD_BITS;
use crate::Scalar;

pub const THREADS: u32 = 256;
/// Also the loads that a thread has in flight, which is enough to saturate an H100.
pub const WORDS_PER_WARP: usize = 16;
pub const ROWS_PER_WARP: u64 = WORDS_PER_WARP as u64 * WORD_BITS;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct MarkPlan {
    /// Not zero.
    pub rows: u64,
    pub key_stride: i64,
    pub warps: u64,
    /// Whether the words hold the starts of earlier key columns, to add to.
    pub refines: bool,
}

/// Floats compare as numbers, so -0 equals 0, but all NaNs are one key.
fn differ<K: Scalar>(a: K, b: K) -> bool {
    a != b && !(a.is_nan() && b.is_nan())
}

/// # Safety
/// The plan must describe `keys`, and there must be [`WORDS_PER_WARP`] words for each of its warps.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn mark_starts<K: Scalar>(words: GlobalMut<u32>, keys: Global<K>, plan: MarkPlan) {
    let (warp, lane) = (grid::thread_index() / u64::from(WARP_SIZE), warp::lane_id());
    if warp >= plan.warps {
        return;
    }
    // Rows past the end repeat the last key, and so start nothing.
    let first = (warp * ROWS_PER_WARP).min(plan.rows - 1);
    let last = (plan.rows - 1 - first).min(ROWS_PER_WARP) as u32;
    let keys = keys.at(first as i64 * plan.key_stride);
    let mut own = [K::ZERO; WORDS_PER_WARP];
    for word in 0..WORDS_PER_WARP {
        let row = (word as u32 * WARP_SIZE + lane).min(last);
        own[word] = keys.load(i64::from(row) * plan.key_stride);
    }
    let has_row_before = warp > 0 && warp * ROWS_PER_WARP < plan.rows;
    let mut earlier = keys.load(if has_row_before { -plan.key_stride } else { 0 });

    let mut starts = 0;
    for word in 0..WORDS_PER_WARP {
        let offered = if lane == WARP_SIZE - 1 { earlier } else { own[word] };
        let before = warp::shuffle(offered, (lane + WARP_SIZE - 1) % WARP_SIZE);
        let votes = warp::ballot(differ(own[word], before));
        if lane == word as u32 {
            starts = votes;
        }
        earlier = own[word];
    }

    if lane < WORDS_PER_WARP as u32 {
        let word = warp * WORDS_PER_WARP as u64 + u64::from(lane);
        let bit_of = |row: u64| u32::from(row / WORD_BITS == word) << (row % WORD_BITS);
        let known = if plan.refines { words.load(word) } else { bit_of(0) | bit_of(plan.rows) };
        words.store(word, starts | known);
    }
}
