//! Gathers rows: runs of the result that share one index.
//!
//! The result is cut into equal tiles, whatever the length of a row. A block first looks up where
//! each row of its tile starts, a row a thread. After that a piece costs only a short division and
//! a read of shared memory, so that even rows too odd for wide accesses move at memory speed.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::THREADS;
use super::gather::Gather;

/// The fewest pieces that a row may have.
pub const MIN_ROW: usize = 8;

/// The pieces of `bytes` bytes in a tile. Tuned on an H100.
pub const fn tile_len(bytes: usize) -> usize {
    THREADS as usize * if bytes > 4 { 64 / bytes } else { 16 }
}

/// The innermost axis of the result, which the plan's indexer leaves out.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Row {
    pub len: Divisor,
    /// The length, or that of a tile if that is less: what a tile can see of a row.
    pub visible: Divisor,
    pub target_stride: i64,
    pub source_stride: i64,
    /// The order to take the rows in, or null.
    pub order: Global<u32>,
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Offsets {
    target: i64,
    source: i64,
}

impl Row {
    fn advance(&self, start: Offsets, steps: i64) -> Offsets {
        Offsets {
            target: start.target + steps * self.target_stride,
            source: start.source + steps * self.source_stride,
        }
    }
}

/// # Safety
/// The plan must be [valid](Gather), with a block for each tile and rows of
/// at least [`MIN_ROW`] pieces. An order must name each row once.
#[kernel(unlisted, threads = THREADS, min_blocks = 4)]
pub unsafe fn gather_rows<P: Copy, const ITEMS: usize>(plan: Gather, row: Row) {
    let tile = const { tile_len(size_of::<P>()) as u64 };
    let starts = shared![Offsets; tile_len(size_of::<P>()) / MIN_ROW + 1];
    let first = u64::from(block::index()) * tile;
    let last = (plan.len - first).min(tile) as u32 - 1;
    let (first_row, first_column) = row.len.div_rem(first);
    // Only the visible end of the first row counts, which keeps the divisions within 32 bits.
    let skipped = row.visible.get().saturating_sub(row.len.get() - first_column) as u32;

    let mut slot = thread::thread_idx_x();
    while slot <= row.visible.div_rem_u32(skipped + last).0 {
        let turn = first_row + u64::from(slot);
        let number = if row.order.address() == 0 { turn } else { row.order.load(turn).into() };
        let [target, source, at] = plan.indexer.offsets(number);
        let [position] = plan.lookup.positions([at], |_| number);
        let start = Offsets { target, source: source + position as i64 * plan.stride };
        let hidden = if slot == 0 { first_column - u64::from(skipped) } else { 0 };
        starts.store(slot, row.advance(start, hidden as i64));
        slot += THREADS;
    }
    block::sync();

    let place = |item: usize| item as u32 * THREADS + thread::thread_idx_x();
    let offsets = |item: usize| {
        let (slot, column) = row.visible.div_rem_u32(skipped + place(item).min(last));
        row.advance(starts.load(slot), column.into())
    };
    let sources: [i64; ITEMS] = from_fn(|item| offsets(item).source);
    let pieces: [P; ITEMS] = sources.map(|source| plan.source.cast().load(source));
    for item in 0..ITEMS {
        if place(item) <= last {
            plan.target.cast().store(offsets(item).target, pieces[item]);
        }
    }
}
