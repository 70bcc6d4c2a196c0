//! Powers of two in which the largest element of a matrix, or of each column, is from 1 to 2.
//!
//! A window that has only its lower part stands for a Hermitian matrix.

use warpmat_std::prelude::*;

use super::real;
use crate::linalg::factors::Status;
use crate::linalg::products::{Sweep, Window};
use crate::ops::exponent::{split, times_two_to};
use crate::{Field, Real, Scalar};

/// Its number is larger for a larger unit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(super) struct Unit(u32);

impl Unit {
    /// That of zeros, which counts as one.
    pub const NONE: Self = Self(0);
    pub const NOT_FINITE: Self = Self(u32::MAX);
    const BIAS: i32 = 2 * f64::MAX_EXP;

    pub fn of<F: Real>(peak: F) -> Self {
        match peak {
            _ if peak == F::ZERO => Self::NONE,
            _ if peak <= F::MAX => Self((split(peak).1 + Self::BIAS) as u32),
            _ => Self::NOT_FINITE,
        }
    }

    fn exponent(self) -> i64 {
        if self == Self::NONE { 0 } else { i64::from(self.0) - i64::from(Self::BIAS) }
    }

    /// A `value` in this unit, in the other. If either is not finite, each part is the `stand_in`.
    fn convert<T: Field>(self, value: T, to: Self, stand_in: T::Part) -> T {
        value.map_parts(|part| match self.max(to) {
            Self::NOT_FINITE => stand_in,
            _ => times_two_to(part.cast(), self.exponent() - to.exponent()).cast(),
        })
    }

    /// A matrix that is not finite becomes zeros, with which every iteration ends at once.
    pub fn measure<T: Field>(self, value: T) -> T {
        Self::NONE.convert(value, self, crate::Value::ZERO)
    }

    /// The way back, on which the results of such a matrix become NaN.
    pub fn restore<F: Real>(self, value: F) -> F {
        self.convert(value, Self::NONE, F::NAN)
    }
}

/// One for each matrix of a batch, or for each of their columns.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Units {
    /// With null, all are one.
    pub numbers: GlobalMut<u32>,
    pub matrix_stride: i64,
    pub column_stride: i64,
}

impl Units {
    fn at(self, matrix: i64, column: i64) -> GlobalMut<u32> {
        self.numbers.at(matrix * self.matrix_stride + column * self.column_stride)
    }

    /// # Safety
    /// There must be such a column.
    unsafe fn get(self, matrix: i64, column: i64) -> Unit {
        if self.numbers.address() == 0 { Unit::NONE } else { Unit(self.at(matrix, column).load(0)) }
    }
}

/// # Safety
/// The element must exist.
pub(super) unsafe fn element<T: Field>(a: Window<T>, row: i64, column: i64) -> T {
    let is_mirrored = !a.part.above && row < column;
    let value = a.meaning(if is_mirrored { a.at(column, row) } else { a.at(row, column) }.load(0));
    match is_mirrored {
        true => value.conjugate(),
        false if !a.part.above && row == column => real(value.parts().0),
        false => value,
    }
}

/// Also reports each matrix that is not finite.
///
/// # Safety
/// `sweep` must be over the matrices, and `units` be theirs and start as zeros.
#[kernel(unlisted, threads = Sweep::THREADS)]
pub unsafe fn find_units<T: Field>(a: Window<T>, sweep: Sweep, units: Units, status: Status) {
    let Some(share) = sweep.share() else { return };
    let (a, mut peak) = (a.of_batch(share.matrix), T::ZERO.largest_part());
    share.for_each(
        |row| element(a, row, share.column),
        |_, value| peak = peak.greatest(value.largest_part()),
    );
    let (unit, slot) = (Unit::of(peak), units.at(share.matrix, share.column));
    if unit.0 > slot.load_relaxed(0) {
        slot.atomic_max(0, unit.0);
        if unit == Unit::NOT_FINITE {
            status.report(share.matrix as u64, 0);
        }
    }
}

/// Copies `source`, which is in the units `from`, to `target` in the units `to`. Where one is not finite, it writes the
/// `stand_in`.
///
/// # Safety
/// `sweep` must be over both, and the units be theirs.
#[kernel(unlisted, threads = Sweep::THREADS)]
pub unsafe fn change_units<T: Field>(
    target: Window<T>,
    source: Window<T>,
    sweep: Sweep,
    from: Units,
    to: Units,
    stand_in: T::Part,
) {
    let Some(share) = sweep.share() else { return };
    let (matrix, column) = (share.matrix, share.column);
    let (target, source) = (target.of_batch(matrix), source.of_batch(matrix));
    let (from, to) = (from.get(matrix, column), to.get(matrix, column));
    share.for_each(
        |row| element(source, row, column),
        |row, value| target.at(row, column).store(0, from.convert(value, to, stand_in)),
    );
}
