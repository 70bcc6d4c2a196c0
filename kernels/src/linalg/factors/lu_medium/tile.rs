//! A block's matrix, its elimination, and substitution with its factors.
//!
//! In both, a lane has every 32nd row, the same in each warp, and the warps share out the columns.

use core::marker::PhantomData;

use warpmat_std::prelude::*;

use super::super::pivot::{Claim, is_usable};
use super::{max_order, pitch};
use crate::Real;
use crate::array::{downward, every, from_fn};
use crate::linalg::products::Window;

/// The right-hand sides that a warp takes at a time.
pub const SIDES: usize = 2;
/// The columns or the lines that a thread has in flight.
pub const BATCH: usize = 4;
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
        shared::dynamic::<T>().at(row * pitch(self.order) + column)
    }

    /// For each step, its row.
    pub fn pivot_rows(self) -> Shared<u32> {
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
        if tile.leads_line() {
            (0..BATCH as u32 - 1)
                .for_each(|b| tile.at(tile.line(), tile.order + b).store(0, T::ZERO));
        }
        block::sync();
        tile
    }

    /// Leaves the rows of the factors in the order of their steps.
    ///
    /// # Safety
    /// The block must call it.
    pub unsafe fn factor(self, report_bad_pivot: impl Fn(u32)) {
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
                    self.reciprocals().store(step, reciprocal);
                    if !is_usable(pivot) {
                        report_bad_pivot(step);
                    }
                }
            }
        }
        block::sync();
        self.move_rows(steps);
        block::sync();
    }

    /// # Safety
    /// The block must call it, with a place of its own for each of a lane's rows.
    unsafe fn move_rows(self, places: [u32; OWN]) {
        for column in every(block::warp_index(), self.order, Self::WARPS) {
            let values = self.own_rows().map(|row| self.at(row, column).load(0));
            warp::sync();
            for i in 0..OWN {
                if self.has_row(i) {
                    self.at(places[i], column).store(0, values[i]);
                }
            }
        }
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
            let read = |row: u32| -> [T; BATCH] { from_fn(|b| self.at(row, first).load(b)) };
            let (above, old) = (read(pivot_row), rows.map(read));
            // Lanes past the end read the last row too.
            warp::sync();
            for i in 0..OWN {
                if steps[i] == WAITING {
                    for b in 0..BATCH {
                        self.at(rows[i], first)
                            .store(b, old[i][b].minus_product(multipliers[i], above[b]));
                    }
                }
            }
        }
    }

    /// Takes right-hand sides by this lane's rows of the factors, and returns those unknowns.
    ///
    /// # Safety
    /// The warp must call it, after [`factor`](Self::factor).
    pub unsafe fn solve(self, mut sides: [[T; SIDES]; OWN]) -> [[T; SIDES]; OWN] {
        let (rows, lane) = (self.own_rows(), warp::lane_id());
        let lanes_with_row =
            |i: usize| self.order.saturating_sub(i as u32 * WARP_SIZE).min(WARP_SIZE);
        for group in 0..OWN {
            for owner in 0..lanes_with_row(group) {
                let (step, known) =
                    (group as u32 * WARP_SIZE + owner, warp::shuffle(sides[group], owner));
                for i in group..OWN {
                    let factor = self.at(rows[i], step).load(0);
                    sides[i] = less_multiple(sides[i], i > group || lane > owner, factor, known);
                }
            }
        }
        for group in (0..OWN).rev() {
            for owner in downward(lanes_with_row(group)) {
                let (step, known) =
                    (group as u32 * WARP_SIZE + owner, warp::shuffle(sides[group], owner));
                let reciprocal = self.reciprocals().load(step);
                for i in 0..group + 1 {
                    let factor = self.at(rows[i], step).load(0) * reciprocal;
                    sides[i] = less_multiple(sides[i], i < group || lane < owner, factor, known);
                }
            }
        }
        from_fn(|i| {
            let pivot = self.at(rows[i], rows[i]).load(0);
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

fn less_multiple<T: Real>(
    sides: [T; SIDES],
    is_wanted: bool,
    factor: T,
    known: [T; SIDES],
) -> [T; SIDES] {
    from_fn(
        |side| if is_wanted { sides[side].minus_product(factor, known[side]) } else { sides[side] },
    )
}
