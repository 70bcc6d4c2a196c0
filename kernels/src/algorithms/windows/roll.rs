//! Any reduction over any windows, of any type of element.
//!
//! A thread goes back through a group of its windows that overlap, and leaves each one's suffix in shared memory. Then it
//! goes forward, and adds the rest. The block finishes and writes them side by side.

use warpmat_std::prelude::*;

use super::Windows;
use super::pyramid::{Pyramid, push};
use crate::Value;
use crate::algorithms::map::convert::AnyArray;
use crate::algorithms::reduce::{Outcome, Target};
use crate::array::every;
use crate::ops::reducers::Reducer;

const THREADS: u32 = 64;
/// The windows of a thread. Odd, so that threads start in different banks.
const RUN: u32 = 7;
/// Those of a block.
pub const TILE: u32 = THREADS * RUN;

/// Unless all elements are present, `present_before` has how many before each are, and then how many in all.
///
/// # Safety
/// The arrays must be those of the windows, with a block for each [`TILE`]. The pyramid must be built, or have no levels.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn roll_windows<R: Reducer<Item: Value, Output: Outcome>>(
    reducer: R,
    values: AnyArray,
    windows: Windows,
    pyramid: Pyramid<R::State>,
    present_before: Global<u64>,
    results: Target,
) {
    let (starts, ends, states) = (shared![u64; TILE], shared![u64; TILE], shared![R::State; TILE]);
    let (first, thread) = (u64::from(block::index()) * u64::from(TILE), thread::thread_idx_x());
    let len = (windows.bounds.elements - first).min(TILE.into()) as u32;
    for slot in every(thread, len, THREADS) {
        let window = windows.of(first + u64::from(slot));
        starts.store(slot, window.start);
        ends.store(slot, window.end);
    }
    block::sync();

    let extend = |state, range| {
        pyramid.extend(
            state,
            (range, pyramid.levels > 0),
            |state, element| push(&reducer, state, (values, &windows), element),
            |state, chunks| pyramid.add_chunks(state, chunks, |a, b| reducer.merge(a, b)),
        )
    };
    let (mut group, end) = (thread * RUN, (thread * RUN + RUN).min(len));
    while group < end {
        let overlaps = |slot: &u32| starts.load(*slot) <= ends.load(group);
        let group_end = group + 1 + (group + 1..end).take_while(overlaps).count() as u32;
        let pivot = starts.load(group_end - 1);
        let (mut suffix, mut reached) = (reducer.identity(), pivot);
        for slot in (group..group_end).rev() {
            (suffix, reached) = (extend(suffix, starts.load(slot)..reached), starts.load(slot));
            states.store(slot, suffix);
        }
        let (mut rest, mut reached) = (reducer.identity(), pivot);
        for slot in group..group_end {
            (rest, reached) = (extend(rest, reached..ends.load(slot)), ends.load(slot));
            states.store(slot, reducer.merge(states.load(slot), rest));
        }
        group = group_end;
    }
    block::sync();

    for slot in every(thread, len, THREADS) {
        let before = |element| {
            if present_before.address() == 0 { element } else { present_before.load(element) }
        };
        let (element, count) =
            (first + u64::from(slot), before(ends.load(slot)) - before(starts.load(slot)));
        reducer.finish(states.load(slot), count).store_narrowed(results, element as i64);
        windows.judge(element, count);
    }
}
