//! Cumulative sums of lines that lie side by side, such as a matrix's columns.
//!
//! Each thread walks a strip of one line, and its neighbours walk the lines beside it. Lines of
//! several strips take two launches: the first finds the total of each strip, and the second starts
//! from the cumulative sums of those totals.

use warpmat_std::prelude::*;

use super::{Operator, Sum, Summand};
use crate::{Indexer, Scalar};

pub const THREADS: u32 = 256;
/// Loads in flight. Each batch is summed apart from the carry, which keeps the error small.
pub const BATCH: usize = 16;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Plan {
    /// The first element of each line, in the input and the output.
    pub lines: Indexer<2>,
    pub line_count: Divisor,
    /// The step along a line, in the input and the output.
    pub steps: [i64; 2],
    pub line_len: u64,
    pub strips_per_line: u64,
    pub strip_len: u32,
}

/// `carries` has an element for each strip, line by line. If `only_totals`, they are written and
/// the output is not; else all but the last of each line are read.
#[kernel(threads = THREADS, for T in [f32, f64, i32, u8, u32, u64])]
pub unsafe fn sum_strips<T: Summand>(
    input: Global<T>,
    output: GlobalMut<T::Sum>,
    plan: Plan,
    carries: GlobalMut<T::Carry>,
    only_totals: bool,
) {
    let (strip, line) = plan.line_count.div_rem(grid::thread_index());
    if strip >= plan.strips_per_line {
        return;
    }
    let first = strip * u64::from(plan.strip_len);
    let mut left = (plan.line_len - first).min(plan.strip_len.into()) as i32;
    let ([from, to], [step_in, step_out]) = (plan.lines.offsets(line), plan.steps);
    let mut input = input.at(from + first as i64 * step_in);
    let mut output = output.at(to + first as i64 * step_out);
    let own_carry = carries.at(line * plan.strips_per_line + strip);

    let (zero, add) = (Sum::<T>::identity(), Sum::<T>::combine);
    let mut carry = if only_totals || strip == 0 { zero } else { own_carry.load(-1) };
    while left > 0 {
        let mut values = [T::ZERO; BATCH];
        for i in 0..BATCH {
            if (i as i32) < left {
                values[i] = input.load(0);
            }
            input = input.at(step_in);
        }
        let mut sum = zero;
        for i in 0..BATCH {
            sum = add(sum, values[i].cast());
            if (i as i32) < left && !only_totals {
                output.store(0, add(carry, sum).cast());
            }
            output = output.at(step_out);
        }
        (carry, left) = (add(carry, sum), left - BATCH as i32);
    }
    if only_totals {
        own_carry.store(0, carry);
    }
}
