//! Safe kernels that count in shared memory.

#![forbid(unsafe_code)]

use core::sync::atomic::AtomicU32;

use warpmat_std::kernel;
use warpmat_std::safe::{Phases, Tally, View, share, tally};

pub const MAX_BINS: usize = 300;

/// Each of `calls`, which must be whole tiles, takes every so manyth value.
#[kernel(tile = [64])]
pub fn count_values(i: usize, totals: &[AtomicU32], x: &[u32], calls: usize) -> impl Phases<()> {
    tally::<MAX_BINS>(totals, move |counts| {
        x.iter().skip(i).step_by(calls).for_each(|&value| counts.add(value as usize, 1));
    })
}

/// Sums the elements by their parity, then counts them by their last digit, and then turns the tile.
#[kernel(tile = [3, 5])]
pub fn in_turn(
    [i, j]: [usize; 2],
    sums: &[AtomicU32],
    digits: &[AtomicU32],
    x: &View<u32, 2>,
) -> impl Phases<u32> {
    let own = x.get([i, j]).copied();
    let add = move |counts: &Tally, bins: u32, amount| {
        own.iter().for_each(|value| counts.add((value % bins) as usize, amount));
    };
    tally::<10>(sums, move |counts| add(counts, 2, own.unwrap_or(0)))
        .then(move |()| tally::<10>(digits, move |counts| add(counts, 10, 1)))
        .then(move |()| share(own.unwrap_or(0), |tile| tile[[0, 0]]))
}

/// Each run of `calls` has two totals of its own.
#[kernel(tile = [32])]
pub fn by_runs(i: usize, totals: &[AtomicU32], calls: usize) -> impl Phases<()> {
    tally::<2>(&totals[i / calls * 2..][..2], move |counts| counts.add(i % 2, i as u32))
}
