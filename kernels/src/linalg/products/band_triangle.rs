//! The triangle at the end of a band, in shared memory, and substitution with it by one warp.
//!
//! In each turn all lanes solve for their own rows. The one whose sides are final hands its unknowns
//! round, and all take them from their sides. Every later unknown waits for this chain, so whatever
//! can be is worked out when the triangle is loaded.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::Window;
use super::band::{LANES, MAX_OWN_ROWS, MAX_TERMS, band_rows, own_row, own_rows, place, terms};
use super::substitute::lift_for;
use crate::{Field, Value};

/// A value for each of a lane's own rows.
type Own<T> = [T; MAX_OWN_ROWS];

#[derive(Clone, Copy)]
pub struct BandTriangle<T: Field> {
    /// Of the elements below the diagonal, column by column, with zeros around them.
    opposites: Shared<T>,
    /// Of the pivots, each first multiplied by its lift.
    reciprocals: Shared<T>,
    lifts: Shared<T::Part>,
}

impl<T: Field> BandTriangle<T> {
    /// Spreads the columns that a warp stores over the banks.
    const PITCH: u32 = band_rows::<T>() + LANES;

    /// # Safety
    /// The block must call it, once, with a square of at most [`band_rows`].
    pub unsafe fn load(a: Window<T>) -> Self {
        let triangle = Self {
            opposites: shared![T; band_rows::<T>() * Self::PITCH],
            reciprocals: shared![T; band_rows::<T>()],
            lifts: shared![T::Part; band_rows::<T>()],
        };
        let (row, lane) = place();
        let get = |is_read: bool, column: u32, otherwise: T| {
            let is_read = is_read && i64::from(row) < a.rows;
            if is_read { a.at(row.into(), column.into()).load(0) } else { otherwise }
        };
        let column = |i: usize| lane + i as u32 * LANES;
        let pivot = get(!a.part.unit, row, T::ONE);
        let values: [T; MAX_TERMS] = from_fn(|i| get(column(i) < row, column(i), T::ZERO));
        for i in 0..terms::<T>() {
            triangle
                .opposites
                .store(column(i) * Self::PITCH + row, a.meaning(values[i]).opposite());
        }
        if lane == 0 {
            let lift = lift_for(pivot.largest_part());
            triangle.reciprocals.store(row, T::ONE.over(a.meaning(pivot).scaled(lift)));
            triangle.lifts.store(row, lift);
        }
        triangle
    }

    /// The unknowns of this lane's own rows.
    ///
    /// # Safety
    /// One warp must call it, after a barrier, with one of `sides` for each row of a band.
    pub unsafe fn solve(self, sides: Shared<T>) -> Own<T> {
        let sides = from_fn(|i| sides.load(own_row::<T>(i)));
        let reciprocals: Own<T> = from_fn(|i| self.reciprocals.load(own_row::<T>(i)));
        let lifts: Own<T::Part> = from_fn(|i| self.lifts.load(own_row::<T>(i)));
        // Lifts are nearly always one, and would lengthen the chain by a quarter.
        if warp::any(lifts != [Value::ONE; MAX_OWN_ROWS]) {
            self.substitute(sides, |i, side| side.scaled(lifts[i]).times(reciprocals[i]))
        } else {
            self.substitute(sides, |i, side| side.times(reciprocals[i]))
        }
    }

    /// # Safety
    /// As [`solve`](Self::solve).
    unsafe fn substitute(self, mut sides: Own<T>, divide: impl Fn(usize, T) -> T) -> Own<T> {
        let opposite = |i, column: u32| self.opposites.load(column * Self::PITCH + own_row::<T>(i));
        let between = opposite(1, own_row::<T>(0));
        let mut unknowns = [T::ZERO; MAX_OWN_ROWS];
        // Unrolled, it would run only once, at the speed of fetching its code.
        for owner in 0..thread::opaque(WARP_SIZE) {
            let column = |k: usize| owner * own_rows::<T>() as u32 + (k % own_rows::<T>()) as u32;
            let factors: Own<Own<T>> = from_fn(|k| from_fn(|i| opposite(i, column(k))));
            let upper = divide(0, sides[0]);
            let found = [upper, divide(1, sides[1].plus_product(between, upper))];
            if warp::lane_id() == owner {
                unknowns = found;
            }
            // Lanes that have had their turn join in, as their sides no longer matter.
            for k in 0..own_rows::<T>() {
                let unknown = warp::shuffle(found[k], owner);
                sides = from_fn(|i| sides[i].plus_product(factors[k][i], unknown));
            }
        }
        unknowns
    }
}
