//! Softmax in two passes, for lines that are too long for a [row program](crate::closure::rows) to hold, or that
//! lie side by side.
//!
//! A team of threads finds a line's peak and its sum of exponentials, and then goes back over the line, whose end
//! is still in the cache, to write it. Where lines are too few to fill the card, several blocks share each, and
//! the passes are two launches.

use warpmat_std::prelude::*;

use crate::algorithms::reduce::{THREADS, Teams};
use crate::array::from_fn;
use crate::ops::reducers::{Batch, Exponentials, LogSumExp, Reducer};
use crate::{Floating, Indexer, Scalar};

pub const BLOCKS: u32 = 3;

/// The elements that a thread has in flight.
pub const fn batch_len(bytes: usize) -> usize {
    if bytes > 4 { 8 } else { 16 }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Passes {
    Both,
    /// It leaves the sums of each part of each line.
    First,
    /// It starts from those.
    Second,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct SoftmaxPlan {
    /// The first element of each line, and the step along it, in the input and the output.
    pub lines: Indexer<2>,
    pub steps: [i64; 2],
    pub line_count: u64,
    pub line_len: u64,
    pub teams: Teams,
    /// The groups of lines that fill a block.
    pub tiles: Divisor,
    pub parts: u32,
    /// The batches that a thread takes of a part, at most.
    pub turns: u64,
    pub is_logarithm: bool,
}

/// # Safety
/// The plan must describe both arrays, with a block for each part of each tile. Unless it makes both `passes`,
/// `sums` must have a place for each part of each line.
#[kernel(unlisted, threads = THREADS, min_blocks = BLOCKS)]
pub unsafe fn softmax_in_passes<T: Floating>(
    input: Global<T>,
    output: GlobalMut<T>,
    plan: SoftmaxPlan,
    passes: Passes,
    sums: GlobalMut<Exponentials<T::Wide>>,
) {
    if const { batch_len(size_of::<T>()) == 8 } {
        in_batches::<T, 8>(input, output, &plan, passes, sums);
    } else {
        in_batches::<T, 16>(input, output, &plan, passes, sums);
    }
}

/// # Safety
/// As for [`softmax_in_passes()`].
#[inline(always)]
unsafe fn in_batches<T: Floating, const N: usize>(
    input: Global<T>,
    output: GlobalMut<T>,
    plan: &SoftmaxPlan,
    passes: Passes,
    sums: GlobalMut<Exponentials<T::Wide>>,
) {
    let (reducer, member, lanes) =
        (LogSumExp::<T>::default(), plan.teams.member(), plan.teams.lanes);
    let (part, tile) = plan.tiles.div_rem_u32(block::index());
    let line = u64::from(tile) * u64::from(plan.teams.per_block) + u64::from(member.team);
    let is_active = member.lane < lanes && line < plan.line_count;
    let ([from, to], [step_in, step_out]) = (plan.lines.offsets(line), plan.steps);

    // A turn's first element, and how many it has.
    let batch = |turn: u64| {
        let first = (u64::from(part) * plan.turns + turn) * N as u64 * u64::from(lanes)
            + u64::from(member.lane);
        let left = if is_active {
            plan.line_len.saturating_sub(first).min(N as u64 * u64::from(lanes))
        } else {
            0
        };
        (first as i64, left as u32)
    };
    let load = |(first, left): (i64, u32)| {
        let mut next = input.at(from + first * step_in);
        Batch::<T, N>::full(from_fn(|i| {
            let value = if i as u32 * lanes < left { next.load(0) } else { T::LOWEST };
            next = next.at(step_in * i64::from(lanes));
            value
        }))
    };

    let (mut state, sums) = (reducer.identity(), sums.at(line));
    if passes == Passes::Second {
        let mut part = member.lane;
        while is_active && part < plan.parts {
            state = reducer.merge(state, sums.load(u64::from(part) * plan.line_count));
            part += lanes;
        }
    } else {
        for turn in 0..plan.turns {
            state = reducer.fold(state, load(batch(turn)), u64::from);
        }
    }
    let state = plan.teams.merge(&reducer, member, state);
    let is_leader = is_active && member.lane == 0;
    if passes == Passes::First {
        if is_leader {
            sums.store(u64::from(part) * plan.line_count, state);
        }
        return;
    }

    let of_team = shared![[T::Wide; 2]; THREADS].at(member.team);
    if is_leader {
        of_team.store(0, state.peak_and(plan.is_logarithm));
    }
    block::sync();
    let [peak, total] = if is_active { of_team.load(0) } else { return };
    for turn in (0..plan.turns).rev() {
        let (first, left) = batch(turn);
        let shifted = load((first, left)).map(|value| value.widened() - peak);
        let results = if plan.is_logarithm {
            shifted.map(|it| it - total)
        } else {
            shifted.map(|it| it.exp() * total)
        };
        let mut next = output.at(to + first * step_out);
        for i in 0..N {
            if i as u32 * lanes < left {
                next.store(0, results.items[i].cast());
            }
            next = next.at(step_out * i64::from(lanes));
        }
    }
}
