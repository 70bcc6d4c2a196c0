//! A scan that starts again at each segment, in one pass.
//!
//! Each thread combines its chunk from the last boundary on. A scan of those across the block, and
//! a look back across tiles, tell it what came before; it then goes through its chunk again.
//! A block looks back only as far as its first segment reaches.

use warpmat_std::prelude::*;

use super::staged::{Reader, Staged};
use super::{CHUNK, SLOTS, THREADS, Tiling};
use crate::algorithms::scan::{Bounds, Landing, LookBack, Running};
use crate::ops::scanners::Scanner;

/// Scans the values that `reader` has, and hands `store` each one's index and
/// result.
///
/// # Safety
/// Every thread must call it, in a block of [`THREADS`] for each tile of a [valid](Tiling) tiling.
/// `look_back` must be fresh, with as many tiles.
#[inline(always)]
pub unsafe fn scan_segments<O: Scanner>(
    tiling: Tiling,
    look_back: LookBack<Running<O::State>>,
    reader: impl Reader<O::Value>,
    store: impl Fn(u64, O::Value),
) {
    let index = look_back.take_tile();
    let staged = Staged::load(&tiling, index.into(), reader);
    let then = |earlier: Running<O::State>, later| earlier.then(later, O::combine);
    let nothing = Running { state: O::identity(), restarts: 0 };
    let (state, landing) = combine_tail::<O>(&staged);
    let (own, landing) = (Running { state, restarts: staged.boundaries }, landing.now::<O>());

    let last_marker = (staged.first_start + staged.tile.first_segment).saturating_sub(1);
    let look_back = look_back.since((last_marker / u64::from(SLOTS)) as u32);
    let Bounds { before, through } = look_back.scan::<THREADS>(index, own, nothing, then);
    scan_chunk::<O>(&staged, before.state, landing, O::finish(through.state));
    block::sync();

    let thread = thread::thread_idx_x();
    let first = staged.tile.first_element + u64::from(thread);
    for stripe in 0..CHUNK {
        if stripe * THREADS + thread < staged.tile.len {
            let value = staged.values.at(thread).load(stripe * THREADS);
            store(first + u64::from(stripe * THREADS), value);
        }
    }
}

/// # Safety
/// No other thread may write this one's chunk meanwhile.
unsafe fn combine_tail<O: Scanner>(staged: &Staged<O::Value>) -> (O::State, Landing) {
    let tail = staged.chunk_tail();
    let (values, len) = (staged.values.at(tail.start), tail.end - tail.start);
    let mut landing = Landing::unless_restarted(staged.boundaries);
    let load = |item| if item < len { values.load(item) } else { O::finish(O::identity()) };
    let state = O::run(O::identity(), (CHUNK, 0), load, |item, value, _| {
        landing = landing.with::<O>(item, value)
    });
    (state, landing)
}

/// Replaces the thread's values by their results, from `state` on and up to `end`.
///
/// # Safety
/// No other thread may use this one's chunk meanwhile.
unsafe fn scan_chunk<O: Scanner>(
    staged: &Staged<O::Value>,
    state: O::State,
    landing: Landing,
    end: O::Value,
) {
    let chunk = staged.chunk();
    let (values, len) = (staged.values.at(chunk.start), chunk.end - chunk.start);
    let load = |item| if item < len { values.load(item) } else { O::finish(O::identity()) };
    O::run(state, (CHUNK, staged.boundaries), load, |item, _, result| {
        if item < len {
            values.store(item, result);
        }
    });
    landing.land::<O>(values, len, end);
}
