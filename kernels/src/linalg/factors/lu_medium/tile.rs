//! A block's matrix, its elimination, and substitution with its factors.
//!
//! In both, a lane has every 32nd row, the same in each warp, and the warps share out the columns.

use core::hint::select_unpredictable;
use core::marker::PhantomData;

use warpmat_std::prelude::*;

use super::super::access::every;
use super::super::pivot::{Claim, is_usable};
use super::max_order;
use crate::Real;
use crate::array::from_fn;
use crate::linalg::products::Window;

/// The right-hand sides that a warp takes at a time.
pub const SIDES: usize = 2;
/// The columns or the lines that a thread has in flight.
const BATCH: usize = 4;
/// The step of a row that has not been a pivot's.
const WAITING: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Tile<T, const OWN: usize> {
    pub order: u32,
    element: PhantomData<T>,
}

impl<T: Real, const OWN: usize> Tile<T, OWN> {
    /// Two for each line.
    pub const THREADS: u32 = 2 * max_order(OWN) as u32;
    pub const WARPS: u32 = Self::THREADS / WARP_SIZE;

    pub fn at(self, row: u32, column: u32) -> Shared<T> {
        shared::dynamic::<T>().at(row * (self.order | 1) + column)
    }

    /// For each step, its row.
    pub fn pivot_rows(self) -> Shared<u32> {
        shared![u32; max_order(OWN)]
    }

    /// The other way round.
    pub fn steps(self) -> Shared<u32> {
        shared![u32; max_order(OWN)]
    }

    /// For each step, that of its pivot.
    fn reciprocals(self) -> Shared<T> {
        shared![T; max_order(OWN)]
    }

    pub fn has_row(self, i: usize) -> bool {
        warp::lane_id() + i as u32 * WARP_SIZE < self.order
    }

    /// Past the end the last row stands in.
    pub fn own_rows(self) -> [u32; OWN] {
        from_fn(|i| (warp::lane_id() + i as u32 * WARP_SIZE).min(self.order - 1))
    }

    /// # Safety
    /// The block must call it, with a square of at most [`max_order`] rows.
    pub unsafe fn load(a: Window<T>) -> Self {
        let tile = Self { order: a.rows as u32, element: PhantomData };
        let along = tile.own_rows();
        for first in every(block::warp_index(), tile.order, Self::WARPS * BATCH as u32) {
            let line = |b: usize| first + b as u32 * Self::WARPS;
            let place = |b: usize, i: usize| {
                let line = line(b).min(tile.order - 1);
                if a.is_row_major() { (line, along[i]) } else { (along[i], line) }
            };
            let values: [[T; OWN]; BATCH] =
                from_fn(|b| from_fn(|i| a.get(place(b, i).0, place(b, i).1)));
            for b in 0..BATCH {
                for i in 0..OWN {
                    if line(b) < tile.order && tile.has_row(i) {
                        tile.at(place(b, i).0, place(b, i).1).store(0, values[b][i]);
                    }
                }
            }
        }
        block::sync();
        tile
    }

    /// Returns the step of each of this lane's rows, and zero for those that it lacks.
    ///
    /// # Safety
    /// The block must call it.
    pub unsafe fn factor(self, report_bad_pivot: impl Fn(u32)) -> [u32; OWN] {
        let rows = self.own_rows();
        let mut steps: [u32; OWN] = from_fn(|i| if self.has_row(i) { WAITING } else { 0 });
        for step in 0..self.order {
            // Every warp finds the pivot for itself, which spares a barrier.
            let column: [T; OWN] =
                from_fn(
                    |i| if steps[i] == WAITING { self.at(rows[i], step).load(0) } else { T::ZERO },
                );
            let claim = |i: usize| {
                if steps[i] == WAITING { Claim::new(column[i], rows[i], 0) } else { Claim::NONE }
            };
            let best = (1..OWN).fold(claim(0), |best, i| best.better(claim(i)));
            let pivot_row = warp::shuffle(best.position(), best.best_lane());
            let pivot = self.at(pivot_row, step).load(0);
            let reciprocal = T::ONE / pivot;
            steps =
                from_fn(|i| if self.has_row(i) && rows[i] == pivot_row { step } else { steps[i] });
            let multipliers =
                column.map(|value| if pivot == T::ZERO { value } else { value * reciprocal });
            self.subtract(step + 1, pivot_row, multipliers, steps);
            block::sync();
            if block::warp_index() == step % Self::WARPS {
                for i in 0..OWN {
                    if steps[i] == WAITING {
                        self.at(rows[i], step).store(0, multipliers[i]);
                    }
                }
                if warp::lane_id() == 0 {
                    self.pivot_rows().store(step, pivot_row);
                    self.steps().store(pivot_row, step);
                    self.reciprocals().store(step, reciprocal);
                    if !is_usable(pivot) {
                        report_bad_pivot(step);
                    }
                }
            }
        }
        block::sync();
        steps
    }

    /// Takes multiples of the pivot's row off the rows that wait, in this warp's columns from `start` on.
    ///
    /// # Safety
    /// No other warp may use those columns meanwhile.
    unsafe fn subtract(self, start: u32, pivot_row: u32, multipliers: [T; OWN], steps: [u32; OWN]) {
        let rows = self.own_rows();
        for first in every(
            start + block::warp_index() * BATCH as u32,
            self.order,
            Self::WARPS * BATCH as u32,
        ) {
            let exists = |b: usize| first + (b as u32) < self.order;
            let read = |row: u32, is_wanted: bool| -> [T; BATCH] {
                from_fn(
                    |b| if is_wanted & exists(b) { self.at(row, first).load(b) } else { T::ZERO },
                )
            };
            let above = read(pivot_row, true);
            let old: [_; OWN] = from_fn(|i| read(rows[i], steps[i] == WAITING));
            for i in 0..OWN {
                for b in 0..BATCH {
                    if (steps[i] == WAITING) & exists(b) {
                        self.at(rows[i], first)
                            .store(b, old[i][b].minus_product(multipliers[i], above[b]));
                    }
                }
            }
        }
    }

    /// Takes right-hand sides by this lane's rows. Returns the unknowns that have the numbers of their `steps`.
    ///
    /// # Safety
    /// The warp must call it, with what [`factor`](Self::factor) returned.
    pub unsafe fn solve(
        self,
        steps: [u32; OWN],
        mut sides: [[T; SIDES]; OWN],
    ) -> [[T; SIDES]; OWN] {
        let rows = self.own_rows();
        // What a step needs is fetched during the one before, so that only the unknowns wait for each other.
        let fetch = |step: u32| {
            (
                self.pivot_rows().load(step),
                self.reciprocals().load(step),
                rows.map(|row| self.at(row, step).load(0)),
            )
        };
        let mut next = fetch(0);
        for pass in 0..2 {
            let is_back = pass == 1;
            for turn in 0..self.order - 1 {
                let (step, (pivot_row, reciprocal, column)) =
                    (if is_back { self.order - 1 - turn } else { turn }, next);
                next = fetch(if is_back { step - 1 } else { step + 1 });
                let factors: [T; OWN] =
                    from_fn(|i| if is_back { column[i] * reciprocal } else { column[i] });
                for side in 0..SIDES {
                    let own = (1..OWN).fold(sides[0][side], |own, i| {
                        select_unpredictable(pivot_row / WARP_SIZE == i as u32, sides[i][side], own)
                    });
                    let known = warp::shuffle(own, pivot_row % WARP_SIZE);
                    for i in 0..OWN {
                        let is_left = if is_back { steps[i] < step } else { steps[i] > step };
                        if is_left {
                            sides[i][side] = sides[i][side].minus_product(factors[i], known);
                        }
                    }
                }
            }
        }
        from_fn(|i| {
            let pivot = self.at(rows[i], steps[i]).load(0);
            sides[i].map(|rest| rest / pivot)
        })
    }

    /// The row and the column that this thread shares with its neighbour. Past the end the last stands in.
    pub fn line(self) -> u32 {
        (thread::thread_idx_x() / 2).min(self.order - 1)
    }

    /// Whether this is the one thread that speaks for its line.
    pub fn leads_line(self) -> bool {
        thread::thread_idx_x() == 2 * self.line()
    }

    /// Joins the `term` of every line. Each of two neighbours takes half of them.
    ///
    /// # Safety
    /// The warp must call it.
    pub unsafe fn over_lines<V: Copy>(
        self,
        none: V,
        term: impl Fn(u32) -> V,
        join: impl Fn(V, V) -> V,
    ) -> V {
        let mut own = none;
        for first in every(thread::thread_idx_x() % 2, self.order, 2 * BATCH as u32) {
            let line = |b: usize| first + 2 * b as u32;
            let terms: [V; BATCH] = from_fn(|b| term(line(b).min(self.order - 1)));
            own = (0..BATCH)
                .fold(own, |own, b| join(own, if line(b) < self.order { terms[b] } else { none }));
        }
        join(own, warp::shuffle_xor(own, 1))
    }

    /// Makes each line's `value` known to all in `vector`.
    ///
    /// # Safety
    /// The block must call it.
    pub unsafe fn publish<V: Copy>(self, vector: Shared<V>, place: u32, value: V) {
        block::sync();
        if self.leads_line() {
            vector.store(place, value);
        }
        block::sync();
    }
}
