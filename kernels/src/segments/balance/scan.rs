//! A scan that starts again at each segment, in one pass.
//!
//! Each thread combines its chunk from the last boundary on. A scan of those across the block, and
//! a look back across tiles, tell it what came before; it then goes through its chunk again.

use warpmat_std::prelude::*;

use super::staged::Staged;
use super::{CHUNK, THREADS, Tiling};
use crate::scan::{LookBack, Operator, Running};

/// Scans the elements that `load` reads by their index, and hands `store` each one's index and
/// result. A block of [`THREADS`] threads takes a tile.
pub unsafe fn scan_segments<O: Operator>(
    tiling: Tiling,
    look_back: LookBack<Running<O::State>>,
    load: impl Fn(u64) -> O::Input,
    store: impl Fn(u64, O::Value),
) {
    let index = look_back.take_tile();
    let staged = Staged::load(&tiling, index.into(), |element| O::read(load(element)));
    let chunk = staged.chunk();
    let (values, len) = (staged.values.at(chunk.start), chunk.end - chunk.start);
    let go_through = |mut state: O::State, writes: bool| {
        for item in 0..CHUNK {
            if staged.boundaries & (1 << item) != 0 {
                state = O::identity();
            }
            if item < len {
                state = O::combine(state, O::lift(values.load(item)));
                if writes {
                    values.store(item, O::finish(state));
                }
            }
        }
        state
    };

    let then = |earlier: Running<O::State>, later| earlier.then(later, O::combine);
    let nothing = Running { state: O::identity(), restarts: 0 };
    let own = Running { state: go_through(O::identity(), false), restarts: staged.boundaries };
    let (in_tile, total) = block::exclusive_scan(own, nothing, then);
    let before_tile = look_back.prefix(index, total, nothing, then);
    go_through(then(before_tile, in_tile).state, true);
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
