//! Adds values to the places that sorted keys name, in a fixed order and with no atomics.
//!
//! A thread takes one piece of each of a chunk of moves, and sums every run of equal keys. It adds
//! a run that starts in its chunk to the target. The rest of a run that started earlier is its
//! carry, and the carries are the values of the next launch. So the work is balanced however the
//! keys fall, and a long run is summed as a tree.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::THREADS;
use super::moves::{CHUNK, Move};
use super::scatter::Scatter;
use crate::Scalar;

/// An item is one piece, of `N` elements, of one chunk, and `carries` has room for each. Sums are
/// kept as `S`, and `BATCH` moves are in flight at a time. Tuned on an H100.
#[kernel(threads = THREADS, min_blocks = 3, for (T, S, N, BATCH) in [
    (f32, f64, 4, 4), (f32, f64, 1, 8), (f64, f64, 2, 4), (f64, f64, 1, 4),
    (u32, u32, 1, 8), (u64, u64, 1, 4), (u8, u8, 1, 4), (u8, bool, 1, 4)
])]
pub unsafe fn scatter_add<T: Scalar, S: Scalar, const N: usize, const BATCH: usize>(
    plan: Scatter,
    carries: GlobalMut<u8>,
) {
    let item = grid::thread_index();
    if item >= plan.items || plan.verdict.is_bad() {
        return;
    }
    let [to, from, first] = plan.indexer.offsets(item);
    let target = plan.target.cast::<T>().at(to * N as i64);
    let values = plan.values.cast::<T>().at(from * N as i64);
    let (chunk, len) = (plan.moves.at(first), CHUNK.min(plan.move_count - first as u64) as u32);

    // Adding plus zero would lose the sign of a minus zero.
    let no_sum = [S::from_f32(-0.0); N];
    let (mut sum, mut done) = (no_sum, 0);
    while done < len {
        let moves: [Move; BATCH] = from_fn(|i| match done + i as u32 {
            number if number < len => chunk.load(number),
            _ => Move { from: 0, to: Move::NOTHING },
        });
        // A load under a test would be converted there, and so be waited for before the next is
        // issued. A move that has no values thus reads what is at hand, to no effect.
        let added: [[T; N]; BATCH] = moves.map(|Move { from, to }| {
            if to == Move::NOTHING { chunk.cast() } else { values.at(from * N as i64) }
                .load_array(0)
        });
        let olds: [[T; N]; BATCH] =
            moves.map(
                |Move { to, .. }| {
                    if to >= 0 { target.load_array(to * N as i64) } else { [T::ZERO; N] }
                },
            );
        for i in 0..BATCH {
            sum = from_fn(|k| sum[k].plus(added[i][k].cast()));
            let to = moves[i].to;
            if to >= 0 {
                target.store_array::<N>(to * N as i64, from_fn(|k| add_to(olds[i][k], sum[k])));
            } else if to == Move::CARRY {
                carries.cast::<T>().store_array(item * N as u64, sum.map(S::cast));
            }
            sum = if to == Move::GOES_ON { sum } else { no_sum };
        }
        done += BATCH as u32;
    }
}

/// Floats are added as `T`, which spares a conversion. Bytes that are truth values must add as `S`.
fn add_to<T: Scalar, S: Scalar>(old: T, sum: S) -> T {
    if T::IS_FLOAT { old.plus(sum.cast()) } else { sum.plus(old.cast()).cast() }
}
