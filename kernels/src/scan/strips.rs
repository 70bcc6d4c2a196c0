//! Cumulative sums of lines that lie side by side, such as a matrix's columns.
//!
//! Each thread walks a strip of one line, and its neighbours walk the lines beside it. Where there
//! are too few lines to fill a warp, a team of its lanes shares each strip, taking turns.
//!
//! Lines of several strips take two launches: the first finds the total of each strip, and the
//! second starts from the cumulative sums of those totals.

use warpmat_std::prelude::*;

use super::{Operator, Sum, Summand};
use crate::{Indexer, Scalar};

pub const THREADS: u32 = 256;
/// Loads in flight. Each batch is summed apart from the carry, which keeps the error small.
pub const BATCH: usize = 12;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Plan {
    /// The first element of each line, in the input and the output.
    pub lines: Indexer<2>,
    pub line_count: u64,
    /// Threads side by side: one for each line, or with teams the next power of two.
    pub width: Divisor,
    /// The lanes that share a strip: as many as fill the warp.
    pub team: u32,
    /// The step along a line, in the input and the output.
    pub steps: [i64; 2],
    pub line_len: u64,
    pub strips_per_line: u64,
    pub strip_len: u32,
}

/// `carries` has an element for each strip, line by line. If `only_totals`, they are written and
/// the output is not; else all but the last of each line are read.
#[kernel(threads = THREADS, min_blocks = 3, for T in [f32, f64, i32, u8, u32, u64])]
pub unsafe fn sum_strips<T: Summand>(
    input: Global<T>,
    output: GlobalMut<T::Sum>,
    plan: Plan,
    carries: GlobalMut<T::Carry>,
    only_totals: bool,
) {
    let (row, line) = plan.width.div_rem(grid::thread_index());
    let (strip, member) = (row >> plan.team.trailing_zeros(), row as u32 & (plan.team - 1));
    if strip >= plan.strips_per_line {
        return;
    }
    let first = strip * u64::from(plan.strip_len);
    let len = (plan.line_len - first).min(plan.strip_len.into()) as u32;
    let has_line = line < plan.line_count;
    let own_len = if has_line { (len + plan.team - 1 - member) / plan.team } else { 0 };
    let [from, to] = plan.lines.offsets(line);
    let mut input = input.at(from + (first as i64 + i64::from(member)) * plan.steps[0]);
    let mut output = output.at(to + (first as i64 + i64::from(member)) * plan.steps[1]);
    let [step_in, step_out] = plan.steps.map(|step| step * i64::from(plan.team));
    let own_carry = carries.at(line * plan.strips_per_line + strip);

    let (zero, add) = (Sum::<T>::identity(), Sum::<T>::combine);
    let mut carry = if only_totals || strip == 0 || !has_line { zero } else { own_carry.load(-1) };
    for batch in 0..len.div_ceil(plan.team * BATCH as u32) {
        let left = own_len as i32 - (batch * BATCH as u32) as i32;
        let mut values = [T::ZERO; BATCH];
        for i in 0..BATCH {
            if (i as i32) < left {
                values[i] = input.load(0);
            }
            input = input.at(step_in);
        }
        let mut values = core::array::from_fn(|i| values[i].cast());
        let total = scan_batch::<T>(&mut values, plan.team);
        for i in 0..BATCH {
            if (i as i32) < left && !only_totals {
                output.store(0, add(carry, values[i]).cast());
            }
            output = output.at(step_out);
        }
        carry = add(carry, total);
    }
    if only_totals && has_line && member == 0 {
        own_carry.store(0, carry);
    }
}

/// Turns a team's values, which it took in turns, into their cumulative sums. Returns their total.
unsafe fn scan_batch<T: Summand>(values: &mut [T::Carry; BATCH], team: u32) -> T::Carry {
    let (add, lane) = (Sum::<T>::combine, warp::lane_id());
    let width = WARP_SIZE >> team.trailing_zeros();
    let mut distance = width;
    while distance < WARP_SIZE {
        for value in &mut *values {
            let before = warp::shuffle_up(*value, distance);
            *value = if lane >= distance { add(before, *value) } else { *value };
        }
        distance *= 2;
    }
    let mut total = Sum::<T>::identity();
    for value in values {
        *value = add(total, *value);
        total = if team > 1 { warp::shuffle(*value, lane | (WARP_SIZE - width)) } else { *value };
    }
    total
}
