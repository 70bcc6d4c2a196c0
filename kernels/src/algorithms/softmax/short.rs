//! Softmax of [short lines](Short), each in the registers of one thread.

use warpmat_std::prelude::*;

use crate::algorithms::reduce::{CELL, LANES, Short, THREADS};
use crate::ops::reducers::Batch;
use crate::{Floating, Indexer, Scalar, Value};

pub const BLOCKS: u32 = 3;
/// Lines of two are common, and worth half the exponentials.
const PAIR: usize = 2;

/// A longer line keeps enough loads in flight in a row program.
pub const fn longest_line(element_bytes: usize) -> usize {
    size_of::<Pack<u8>>() / element_bytes
}

#[inline(always)]
fn normalised<T: Floating, const N: usize>(line: Batch<T, N>, is_logarithm: bool) -> [T::Wide; N] {
    let line = line.map(T::widened).padded(Scalar::LOWEST);
    let peak = line.fold(Scalar::LOWEST, Scalar::greatest);
    let shifted = line.map(|value| value - peak);
    let weights = shifted.map(GpuFloat::exp);
    if !is_logarithm {
        let scale = T::Wide::ONE / weights.sum(|weight| weight);
        return weights.map(|weight| weight * scale).items;
    }
    // The peak's own 1 is kept out of the sum, which it would swamp.
    let lesser = weights.filter(|weight| weight != Value::ONE);
    let ties = N as i32 - 1 - lesser.count() as i32;
    let total = (lesser.sum(|weight| weight) + ties.cast()).ln_1p();
    shifted.map(|value| value - total).items
}

/// The input is the first lane, and the output the last.
///
/// # Safety
/// `firsts` and `short` must describe both arrays, in lines of at most [`longest_line`], for so many `threads`.
/// The launch must have the [variant](Short::variant).
#[kernel(unlisted, threads = THREADS, min_blocks = BLOCKS)]
pub unsafe fn softmax_short<T: Floating>(
    input: Global<T>,
    output: GlobalMut<T>,
    firsts: Indexer<LANES>,
    threads: u64,
    short: Short<LANES>,
    is_logarithm: bool,
) {
    crate::closure::heaviest_variant!(longest_line(size_of::<T>()));
    let (thread, short) = (grid::thread_index(), short.known());
    if thread >= threads {
        return;
    }
    short.for_each_line(input, (thread, firsts.offsets(thread)), |[_, start], line| {
        let store = |results: &[T::Wide]| {
            for (i, result) in results.iter().enumerate() {
                if (i as u32) < thread::opaque(line.len) {
                    output.store(start + i as i64 * short.strides[LANES - 1], result.cast());
                }
            }
        };
        if const { longest_line(size_of::<T>()) <= PAIR } || line.len <= PAIR as u32 {
            store(&normalised::<T, PAIR>(line.batch(), is_logarithm));
        } else if const { longest_line(size_of::<T>()) <= CELL } || line.len <= CELL as u32 {
            store(&normalised::<T, CELL>(line.batch(), is_logarithm));
        } else {
            store(&normalised::<T, { 2 * CELL }>(line.batch(), is_logarithm));
        }
    });
}
