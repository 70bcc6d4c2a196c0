//! Shifts of a vector whose partitions are scattered over its rows.
//!
//! A write to a random row costs a read and a write of memory around it. So the first kernel only
//! lists the moves, in buckets by the row that they write. The second makes them a bucket at a time,
//! and the cache joins its writes. Every row is written once, so the sizes of the buckets are known
//! beforehand, and the order within one does not show in the result.

use core::array;

use warpmat_std::memory::Hint;
use warpmat_std::prelude::*;

use super::shift::{Order, Shift};
use super::starts::NEAR;
use crate::Scalar;

pub const THREADS: u32 = 256;
/// Enough that a bucket of 2^28 rows fits the L2 cache of an H100.
pub const BUCKETS: u32 = 128;
/// The moves that a thread lists: as many as one question to the starts covers.
const LISTED: usize = NEAR as usize;
pub const TILE: u32 = THREADS * LISTED as u32;
/// The moves that a thread makes.
pub const MADE: usize = 4;

#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub struct Move {
    to: u32,
    from: u32,
}

/// Stands for the fill. An order has too few rows for one to have this number.
const NO_ROW: u32 = u32::MAX;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Buckets {
    pub moves: GlobalMut<Move>,
    /// How many moves each holds so far: zero at launch.
    pub filled: GlobalMut<u32>,
    /// A bucket has 2 to this power rows.
    pub row_bits: u32,
}

/// # Safety
/// There must be a block for each [`TILE`] rows, and room for a move a row in at most [`BUCKETS`]
/// buckets. The starts must be valid, and each order name every row once.
#[kernel(unlisted, threads = THREADS, min_blocks = 2)]
pub unsafe fn list_moves(buckets: Buckets, shift: Shift, from: Order, to: Order) {
    let (staged, counts) = (shared![Move; TILE], shared![u32; BUCKETS]);
    let to_global = shared![u32; BUCKETS];
    let (thread, lane) = (thread::thread_idx_x(), warp::lane_id());
    let bucket_of = |step: Move| step.to >> buckets.row_bits;
    let (rows, first) = (shift.starts.rows, u64::from(block::index()) * u64::from(TILE));
    let len = (rows - first).min(TILE.into()) as u32;
    let slot = |item: usize| (thread - lane) * LISTED as u32 + item as u32 * WARP_SIZE + lane;

    let mut moves: [Move; LISTED] = array::from_fn(|item| {
        let place = first + u64::from(slot(item).min(len - 1));
        Move { to: to.row_at(place) as u32, from: from.row_at(shift.source_of(place)) as u32 }
    });
    let crossings = shift.starts.crossings(first + u64::from(thread) * NEAR, shift.offset);
    if thread < BUCKETS {
        counts.store(thread, 0);
    }
    block::sync();

    let mut ranks = [0; LISTED];
    for item in 0..LISTED {
        let (asker, bit) = (slot(item) / NEAR as u32, slot(item) % NEAR as u32);
        if warp::shuffle(crossings, asker % WARP_SIZE) >> bit & 1 == 1 {
            moves[item].from = NO_ROW;
        }
        if slot(item) < len {
            ranks[item] = counts.atomic_add(bucket_of(moves[item]), 1);
        }
    }
    block::sync();

    // Each bucket's count becomes its start in the tile, and claims room in the whole list.
    let count = if thread < BUCKETS { counts.load(thread) } else { 0 };
    let (start, _) = block::exclusive_scan(count, 0, |a, b| a + b);
    if count > 0 {
        let claimed = (thread << buckets.row_bits) + buckets.filled.atomic_add(thread, count);
        counts.store(thread, start);
        to_global.store(thread, claimed.wrapping_sub(start));
    }
    block::sync();

    for item in 0..LISTED {
        if slot(item) < len {
            staged.store(counts.load(bucket_of(moves[item])) + ranks[item], moves[item]);
        }
    }
    block::sync();

    for item in 0..LISTED {
        if slot(item) < len {
            let step = staged.load(slot(item));
            buckets.moves.store(to_global.load(bucket_of(step)).wrapping_add(slot(item)), step);
        }
    }
}

/// # Safety
/// `moves` must be what [`list_moves()`] made for this many rows, at least one, which both arrays
/// must have.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn make_moves<W: Scalar>(
    target: GlobalMut<W>,
    source: Global<W>,
    stride: i64,
    moves: Global<Move>,
    rows: u64,
    fill: W,
) {
    let first = u64::from(block::index()) * u64::from(THREADS) * MADE as u64
        + u64::from(thread::thread_idx_x());
    let index = |item: usize| first + item as u64 * u64::from(THREADS);
    let steps: [Move; MADE] =
        array::from_fn(|item| moves.load_with(index(item).min(rows - 1), Hint::Streaming));
    let values: [W; MADE] = array::from_fn(|item| match steps[item].from {
        NO_ROW => fill,
        row => source.load(i64::from(row) * stride),
    });
    for item in 0..MADE {
        if index(item) < rows {
            target.store(steps[item].to, values[item]);
        }
    }
}
