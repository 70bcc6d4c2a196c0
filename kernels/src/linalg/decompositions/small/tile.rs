//! A team's matrix in shared memory, and reflections of its columns.

use warpmat_std::prelude::*;

use super::super::units::{Unit, element};
use super::super::{Reflector, square};
use super::Team;
use crate::array::{downward, every, in_batches};
use crate::linalg::products::Window;
use crate::{Field, Scalar, Value};

/// The elements that a member has in flight.
pub const BATCH: usize = 4;

#[derive(Clone, Copy)]
pub struct Tile<T> {
    data: Shared<T>,
    pub rows: u32,
    pub columns: u32,
    strides: [u32; 2],
}

impl<T: Field> Tile<T> {
    pub fn new(team: &mut Team, rows: u32, columns: u32) -> Self {
        // An odd pitch spreads a column over all banks.
        Self { data: team.take(rows * (columns | 1)), rows, columns, strides: [columns | 1, 1] }
    }

    pub fn t(self) -> Self {
        Self {
            rows: self.columns,
            columns: self.rows,
            strides: [self.strides[1], self.strides[0]],
            ..self
        }
    }

    pub fn at(self, row: u32, column: u32) -> Shared<T> {
        self.data.at(row * self.strides[0] + column * self.strides[1])
    }

    /// # Safety
    /// The element must exist.
    pub unsafe fn get(self, row: u32, column: u32) -> T {
        self.at(row, column).load(0)
    }

    /// Fills it with `a` in the unit that it returns.
    ///
    /// # Safety
    /// The block must call it, with a matrix of this shape, and room for each member in `peaks`.
    pub unsafe fn load(self, team: Team, a: Window<T>, peaks: Shared<T::Part>) -> Unit {
        let own = (team.member, self.rows * self.columns, team.members);
        let place = |index: u32| (index / self.columns, index % self.columns);
        let mut peak = T::Part::ZERO;
        let load = |index| element(a, place(index).0.into(), place(index).1.into());
        in_batches::<BATCH, _>(own, load, |index, value| {
            peak = peak.greatest(value.largest_part());
            self.at(place(index).0, place(index).1).store(0, value);
        });
        peaks.store(team.member, peak);
        block::sync();
        let unit = Unit::of((0..team.members).fold(peak, |peak, i| peak.greatest(peaks.load(i))));
        for (row, column) in every(own.0, own.1, own.2).map(place) {
            self.at(row, column).store(0, unit.measure(self.get(row, column)));
        }
        block::sync();
        unit
    }

    /// Finds the reflector of `column` from row `head` on, and puts the tail of its v there.
    ///
    /// # Safety
    /// The block must call it, with an element that exists.
    pub unsafe fn make_reflector(self, member: u32, head: u32, column: u32) -> Reflector<T> {
        let (load, mut tail) = (|row| self.get(row, column), T::Part::ZERO);
        in_batches::<BATCH, _>((head + 1, self.rows, 1), load, |_, value| tail += square(value));
        let reflector = Reflector::new(load(head), tail);
        block::sync();
        if (head..self.rows).contains(&member) {
            let v = if member == head { T::ONE } else { load(member).times(reflector.scale) };
            self.at(member, column).store(0, v);
        }
        block::sync();
        reflector
    }

    /// Applies to `column` the reflector whose v lies in a column of another tile, from row `head` on.
    ///
    /// # Safety
    /// The tiles must have as many rows, and no other thread use `column`.
    pub unsafe fn reflect(self, column: u32, (v, head, source): (Self, u32, u32), weight: T::Part) {
        let (rows, mut sum) = ((head, self.rows, 1), T::ZERO);
        let load = |row| [v.get(row, source), self.get(row, column)];
        in_batches::<BATCH, _>(rows, load, |_, [v, own]| {
            sum = sum.plus_product(v.conjugate(), own)
        });
        let multiple = sum.scaled(weight);
        in_batches::<BATCH, _>(rows, load, |row, [v, own]| {
            self.at(row, column).store(0, own.minus_product(v, multiple));
        });
    }

    /// Makes `column` that of the identity, times `diagonal`.
    ///
    /// # Safety
    /// It must exist, and no other thread use it.
    pub unsafe fn set_axis(self, column: u32, diagonal: T) {
        for row in 0..self.rows {
            self.at(row, column).store(0, if row == column { diagonal } else { T::ZERO });
        }
    }

    /// Applies the reflectors in the columns of `v`, from the last to the first, to a `column` that is an axis. The head
    /// of each lies `shift` rows below the diagonal.
    ///
    /// # Safety
    /// As [`reflect`](Self::reflect), with a weight for each.
    pub unsafe fn accumulate(self, column: u32, v: Self, shift: u32, weights: Shared<T::Part>) {
        for k in downward(self.columns - shift) {
            if k + shift <= column {
                self.reflect(column, (v, k + shift, k), weights.load(k));
            }
        }
    }

    /// Writes `column`, times `factor`, to column `place` of `target`.
    ///
    /// # Safety
    /// Both must exist, with as many rows.
    pub unsafe fn store(self, column: u32, factor: T::Part, target: Window<T>, place: u32) {
        for row in 0..self.rows {
            target.set(row, place, self.get(row, column).scaled(factor));
        }
    }
}
