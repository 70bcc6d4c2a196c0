//! Judges the [condition](crate::linalg::factors::condition) of a block's factors, by sums of squares.

use warpmat_std::prelude::*;

use super::super::condition::{PROBES, Round, Sensitivity, nudge, probe};
use super::{SIDES, Tile, max_order};
use crate::Real;
use crate::array::from_fn;
use crate::ops::exponent::two_to;

const PROBING_WARPS: u32 = (PROBES / SIDES) as u32;
/// Balanced factors have no tiny responses, but those of a band can be huge. So sizes are squared in this unit.
const UNIT: f64 = two_to(400);

fn squared_size<T: Real>(size: T) -> f64 {
    square(size.cast::<f64>() / UNIT)
}

fn size_from(squared: f64) -> f64 {
    GpuFloat::sqrt(squared) * UNIT
}

fn square<T: Real>(value: T) -> f64 {
    value.cast::<f64>() * value.cast::<f64>()
}

impl<T: Real, const OWN: usize> Tile<T, OWN> {
    /// A thread's line is a row, and the unknown of that number. All sizes are [squared](squared_size).
    ///
    /// # Safety
    /// The block must call it, after [`factor`](Self::factor).
    pub unsafe fn singular_column(self) -> Option<u32> {
        let (row, weights) = (self.line(), shared![f64; max_order(OWN)]);
        let sum = |term: &dyn Fn(u32) -> f64| self.over_lines(0.0, term, |a, b| a + b);
        let weighted = |is_wanted: bool, column| {
            let element: f64 = self.at(row, column).load(0).cast();
            let term = element * (element * weights.load(column));
            if is_wanted { term } else { 0.0 }
        };
        let in_upper = |other| {
            let term = square(self.at(other, row).load(0));
            if other <= row { term } else { 0.0 }
        };
        let start = squared_size(1.0) / sum(&in_upper);
        let (mut size, mut noise, mut response) = (start, 1.0, start);
        for round in 0..thread::opaque(2) {
            size = response;
            self.publish(weights, row, size);
            let through_upper = sum(&|column| weighted(column >= row, column));
            self.publish(weights, row, through_upper);
            noise = (through_upper + sum(&|column| weighted(column < row, column)))
                * square(nudge::<T>());
            self.publish(weights, row, noise);
            response = self.response(weights, round);
        }
        let [start, size, noise, response] = [start, size, noise, response].map(size_from);
        let pivot = self.at(row, row).load(0).abs().cast();
        let own = Sensitivity::of(row, Round { start, size, noise, response, pivot });
        let own = if self.leads_line() { own } else { Sensitivity::NONE };
        block::reduce(own, Sensitivity::NONE, Sensitivity::join).singular_column::<T>(self.order)
    }

    /// That of this thread's line to the `noise` of each step.
    ///
    /// # Safety
    /// As for [`singular_column`](Self::singular_column).
    unsafe fn response(self, noise: Shared<f64>, round: u32) -> f64 {
        let squares = shared![f64; max_order(OWN) * PROBING_WARPS as usize];
        let (warp, rows) = (block::warp_index(), self.own_rows());
        if warp < PROBING_WARPS {
            let probes = from_fn(|i| {
                // Hidden, or the random numbers of both rounds would share work, and hold on to registers.
                let (step, noise) = (thread::opaque(rows[i]), size_from(noise.load(rows[i])));
                from_fn(|side| {
                    probe(step.into(), (warp * SIDES as u32 + side as u32).into(), round, noise)
                })
            });
            let found = self.solve(probes);
            for i in 0..OWN {
                if self.has_row(i) {
                    squares.store(
                        rows[i] * PROBING_WARPS + warp,
                        found[i].map(squared_size).iter().sum(),
                    );
                }
            }
        }
        block::sync();
        (0..PROBING_WARPS).map(|warp| squares.load(self.line() * PROBING_WARPS + warp)).sum()
    }
}
