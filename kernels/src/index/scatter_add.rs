//! Adds values to the places that sorted keys name, in a fixed order and with no atomics.
//!
//! A thread takes one piece of each of a chunk of entries, and sums every run of equal keys. It
//! adds a run that starts in its chunk to the target. The rest of a run that started earlier is its
//! carry, and the carries are the entries of the next launch. So the work is balanced however the
//! keys fall, and a long run is summed as a tree.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::THREADS;
use super::scatter::{NO_KEY, Scatter};
use crate::Scalar;

pub const CHUNK: usize = 16;

/// Where a launch leaves its carries. With only one chunk there are none, and both may be null.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Carries {
    /// For each chunk. One that has no carry gets [`NO_KEY`].
    pub keys: GlobalMut<u64>,
    /// For each item.
    pub sums: GlobalMut<u8>,
}

/// An item is one piece, of `N` elements, of one chunk. Sums are kept as `S`, and `BATCH` entries
/// are in flight at a time.
#[kernel(threads = THREADS, for (T, S, N, BATCH) in [
    (f32, f64, 4, 4), (f32, f64, 1, 8), (f64, f64, 2, 4), (f64, f64, 1, 8),
    (u32, u32, 1, 8), (u64, u64, 1, 8), (u8, u8, 1, 4), (bool, bool, 1, 4)
])]
pub unsafe fn scatter_add<T: Scalar, S: Scalar, const N: usize, const BATCH: usize>(
    plan: Scatter,
    carries: Carries,
) {
    let item = grid::thread_index();
    if item >= plan.items || plan.verdict.is_bad() {
        return;
    }
    let [to, from, chunk] = plan.indexer.offsets(item);
    let (start, entries) = (chunk as u64 * CHUNK as u64, &plan.entries);
    let [key_before, first_key] = entries.keys([start.wrapping_sub(1), start]);
    let carried_key = if key_before == first_key { first_key } else { NO_KEY };
    if to == 0 && entries.len > CHUNK as u64 {
        carries.keys.store(chunk, carried_key);
    }

    let target =
        |key: u64| plan.target.cast::<[T; N]>().at(to + key as i64 * plan.unit).cast::<T>();
    let value = |origin: u32| {
        plan.values.cast::<[T; N]>().at(from + entries.values.offsets_u32(origin)[0]).cast::<T>()
    };
    // Adding plus zero would lose the sign of a minus zero.
    let nothing = [S::from_f32(-0.0); N];
    let mut sum = nothing;
    for batch in 0..thread::opaque((CHUNK / BATCH) as u32) as usize {
        let numbers: [u64; BATCH] = from_fn(|i| start + (batch * BATCH + i) as u64);
        let (origins, keys) = (entries.origins(numbers), entries.keys(numbers));
        let is_last_batch = batch + 1 == CHUNK / BATCH;
        let [key_after] =
            entries.keys([if is_last_batch { u64::MAX } else { numbers[BATCH - 1] + 1 }]);
        let ends_run = |i: usize| keys[i] != if i + 1 < BATCH { keys[i + 1] } else { key_after };

        let (mut values, mut olds) = ([[T::ZERO; N]; BATCH], [[T::ZERO; N]; BATCH]);
        for i in 0..BATCH {
            if keys[i] != NO_KEY {
                values[i] = value(origins[i]).load_array(0);
            }
            if keys[i] != NO_KEY && keys[i] != carried_key && ends_run(i) {
                olds[i] = target(keys[i]).load_array(0);
            }
        }
        for i in 0..BATCH {
            if keys[i] == NO_KEY {
                continue;
            }
            sum = plus(sum, values[i]);
            if ends_run(i) {
                if keys[i] == carried_key {
                    carries.sums.cast::<T>().store_array(item * N as u64, sum.map(S::cast));
                } else {
                    target(keys[i]).store_array(0, plus(sum, olds[i]).map(S::cast));
                }
                sum = nothing;
            }
        }
    }
}

fn plus<S: Scalar, T: Scalar, const N: usize>(sum: [S; N], more: [T; N]) -> [S; N] {
    from_fn(|i| sum[i].plus(more[i].cast()))
}
