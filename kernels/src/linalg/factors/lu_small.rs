//! LU of matrices up to 32 x 32, and what follows from it, in one launch.
//!
//! Each matrix lies in shared memory and has a team of lanes. A lane takes a row to eliminate, and
//! a column to interchange or to solve for. The team also [balances](super::scaling) its matrix
//! and, before it solves, judges its [condition](super::condition).

use warpmat_std::prelude::*;

use super::Status;
use super::condition::{Round, Sensitivity};
use super::determinant::{Determinants, Teams, in_units};
use super::lu_panel::Pivoting;
use super::permute::Sides;
use super::pivot::{Claim, across_team, interchanged, is_usable, multiplier};
use super::scaling::{
    ByDiagonal, Candidates, Peak, Span, Units, Votes, divided, to_restore, widest_spread,
};
use crate::linalg::products::Window;
use crate::ops::exponent::Scaled;
use crate::{Field, Floating, Scalar};

pub const THREADS: u32 = 64;
pub const MAX_ORDER: usize = WARP_SIZE as usize;
/// From one element of a thread's own column to the next. It is odd, so that rows can be read too.
const COLUMN_PITCH: u32 = THREADS + 1;

/// The largest order whose solutions fit the shared memory of every card.
pub const fn max_solved_order<T>() -> usize {
    if size_of::<T>() > size_of::<f64>() { MAX_ORDER - 1 } else { MAX_ORDER }
}

/// What the kernel writes.
#[derive(Clone, Copy)]
#[repr(C)]
pub enum Goal<T: Field> {
    /// The factors, over the matrices.
    Factors(Pivoting),
    /// The solutions, contiguous; and which matrices are singular to working precision.
    Solutions(GlobalMut<T>, Sides<T>, Status),
    Determinants(Determinants<T>),
}

/// The dynamic shared memory of a block: a row for each thread and, to solve, a column too.
pub fn shared_bytes<T: Field>(order: usize, goal: &Goal<T>) -> usize {
    let column = if matches!(goal, Goal::Solutions(..)) { order } else { 0 };
    (THREADS as usize * (order | 1) + COLUMN_PITCH as usize * column) * size_of::<T>()
}

/// # Safety
/// `teams` must describe `a`, of order at most [`MAX_ORDER`], and the goal have room for each
/// matrix. A block needs [`shared_bytes`].
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn eliminate_small<T: Field>(a: Window<T>, teams: Teams, goal: Goal<T>, status: Status) {
    let (matrix, member) = teams.place();
    let (n, is_real) = (teams.order, matrix < teams.matrices);
    let first_thread = thread::thread_idx_x() - member;
    let elements = shared::dynamic::<T>().at(first_thread * (n | 1));
    let tile = Tile { elements, teams, member, is_real, has_line: is_real && member < n };
    let a = a.matrix(matrix);

    tile.for_each_element(a, |slot, element| {
        shared::copy_async(slot, element, size_of::<T>() as u32)
    });
    shared::commit_copies();
    shared::wait_for_copies::<0>();
    warp::sync();
    let units = tile.balance(widest_spread::<T>(matches!(goal, Goal::Factors(_))));
    let (origin, swaps) = tile.factor();
    let pivot = if tile.has_line { tile.at(member, member).load(0) } else { T::ONE };
    if !is_usable(pivot) {
        status.report(matrix, member);
    }

    match goal {
        Goal::Factors(pivoting) => {
            tile.restore(units, origin);
            tile.for_each_element(a, |slot, element| element.store(0, slot.load(0)));
            if tile.has_line {
                pivoting.origins.store(matrix * u64::from(n) + u64::from(member), origin.into());
            }
            if is_real && member == 0 {
                pivoting.swaps.store(matrix, swaps);
            }
        }
        Goal::Solutions(x, sides, condition) => {
            if let (true, Some(column)) = (is_real && member == 0, tile.singular_column(pivot)) {
                condition.report(matrix, column);
            }
            let x = x.at(matrix * u64::from(n) * sides.columns());
            tile.solve(x, sides, matrix, units, origin);
        }
        Goal::Determinants(determinants) => {
            let product = across_team(in_units(pivot, units), teams.lanes, Scaled::times);
            if is_real && member == 0 {
                determinants.store(matrix, product, swaps);
            }
        }
    }
}

/// A team's matrix, as one of its members sees it.
#[derive(Clone, Copy)]
struct Tile<T> {
    elements: Shared<T>,
    teams: Teams,
    member: u32,
    /// A team past the end of the batch only keeps its warp company.
    is_real: bool,
    /// Whether there is a row and a column for this member.
    has_line: bool,
}

impl<T: Field> Tile<T> {
    fn at(self, row: u32, column: u32) -> Shared<T> {
        self.elements.at(row * (self.teams.order | 1) + column)
    }

    /// In the column that `member` has for itself.
    fn own(self, row: u32, member: u32) -> Shared<T> {
        let columns = shared::dynamic::<T>().at(THREADS * (self.teams.order | 1));
        columns.at(row * COLUMN_PITCH + thread::thread_idx_x() - self.member + member)
    }

    /// # Safety
    /// The warp must call it.
    unsafe fn of_member<V: Copy>(self, member: u32, value: V) -> V {
        warp::shuffle(value, warp::lane_id() - self.member + member)
    }

    /// Shows a member that has a line the number and the `value` of each member that has one.
    ///
    /// # Safety
    /// The warp must call it.
    unsafe fn for_each_line<V: Copy>(self, value: V, mut visit: impl FnMut(u32, V)) {
        for line in 0..self.teams.order {
            let theirs = self.of_member(line, value);
            if self.has_line {
                visit(line, theirs);
            }
        }
    }

    /// # Safety
    /// `visit` may access both elements if `a` is the team's matrix.
    unsafe fn for_each_element(self, a: Window<T>, visit: impl Fn(Shared<T>, GlobalMut<T>)) {
        for line in 0..if self.has_line { self.teams.order } else { 0 } {
            let (row, column) =
                if a.is_row_major() { (line, self.member) } else { (self.member, line) };
            visit(self.at(row, column), a.element(row, column));
        }
    }

    /// The peaks of this member's row and column, measured in the `units` of the lines across them.
    ///
    /// # Safety
    /// The warp must call it, with its matrices in their tiles.
    unsafe fn peaks(self, units: Units) -> Units {
        let (mut row, mut column) = (Peak::default(), Peak::default());
        self.for_each_line(units, |line, theirs| {
            row = row.max(Peak::of(self.at(self.member, line).load(0)).in_unit(theirs.column));
            column = column.max(Peak::of(self.at(line, self.member).load(0)).in_unit(theirs.row));
        });
        Units { row: row.exponent(), column: column.exponent() }
    }

    /// # Safety
    /// The warp must call it, with its matrices in their tiles.
    unsafe fn by_diagonal(self) -> ByDiagonal {
        let peak = |column| Peak::of(self.at(self.member, column).load(0));
        let own = if self.has_line { peak(self.member) } else { Peak::of(T::ONE) };
        let mut scaled = Peak::default();
        self.for_each_line(own.half(), |line, unit| scaled = scaled.max(peak(line).in_unit(unit)));
        ByDiagonal { own, scaled: scaled.in_unit(own.half()) }
    }

    /// Divides this member's row by 2 to the power that `exponent` makes of each member's `value`.
    ///
    /// # Safety
    /// The warp must call it, with its matrices in their tiles.
    unsafe fn divide_row(self, value: Units, exponent: impl Fn(u32, Units) -> i32) {
        warp::sync();
        self.for_each_line(value, |column, theirs| {
            let element = self.at(self.member, column);
            element.store(0, divided(element.load(0), exponent(column, theirs)));
        });
        warp::sync();
    }

    /// Returns the units of this member's row and column.
    ///
    /// # Safety
    /// The warp must call it, with its matrices in their tiles.
    unsafe fn balance(self, widest: i32) -> Units {
        let (first, lanes) = (self.peaks(Units::default()), self.teams.lanes);
        let candidates = Candidates::new(first, self.peaks(first), self.by_diagonal());
        let picked = candidates.pick(across_team(candidates.votes(), lanes, Votes::join));
        let span = if self.has_line { Span::of(picked) } else { Span::EMPTY };
        let span = across_team(span, lanes, Span::join);
        let units = if self.has_line { span.settle(picked, widest) } else { Units::default() };
        self.divide_row(units, |_, theirs| units.row + theirs.column);
        units
    }

    /// Turns the factors of the balanced matrix into those of the original.
    ///
    /// # Safety
    /// The warp must call it, after [`factor`](Self::factor).
    unsafe fn restore(self, units: Units, origin: u32) {
        let own = Units { row: self.of_member(origin, units.row), ..units };
        self.divide_row(own, |column, theirs| {
            to_restore(column < self.member, own.row, theirs.row, theirs.column)
        });
    }

    /// Returns where this member's row came from, and the number of interchanges.
    ///
    /// # Safety
    /// The warp must call it, with its matrices in their tiles.
    unsafe fn factor(self) -> (u32, u32) {
        let (member, n) = (self.member, self.teams.order);
        let (mut origin, mut swaps) = (member, 0);
        for column in 0..n {
            let is_in = self.has_line && member >= column;
            let claim = if is_in {
                Claim::new(self.at(member, column).load(0), member, 0)
            } else {
                Claim::NONE
            };
            let best = across_team(claim, self.teams.lanes, Claim::better);
            let chosen = if best.is_none() { column } else { best.position() };
            origin = self.of_member(interchanged(member, column, chosen), origin);
            swaps += u32::from(chosen != column);
            warp::sync();
            if self.has_line {
                let (upper, lower) = (self.at(column, member), self.at(chosen, member));
                let (sinking, rising) = (upper.load(0), lower.load(0));
                upper.store(0, rising);
                lower.store(0, sinking);
            }
            warp::sync();
            if self.has_line && member > column {
                let (row, above) = (self.at(member, 0), self.at(column, 0));
                let factor = multiplier(row.load(column), above.load(column));
                row.store(column, factor);
                for later in column + 1..n {
                    row.store(later, row.load(later).minus_product(factor, above.load(later)));
                }
            }
            warp::sync();
        }
        (origin, swaps)
    }

    /// Forward and back substitution, in this member's own column.
    ///
    /// # Safety
    /// The tile must hold factors, and the column a right-hand side.
    unsafe fn substitute(self) {
        let (n, own) = (self.teams.order, |row| self.own(row, self.member));
        let remainder = |row: u32, known: core::ops::Range<u32>| {
            known.fold(own(row).load(0), |rest, k| {
                rest.minus_product(self.at(row, k).load(0), own(k).load(0))
            })
        };
        for row in 0..n {
            own(row).store(0, remainder(row, 0..row));
        }
        for row in (0..n).rev() {
            own(row).store(0, remainder(row, row + 1..n).over(self.at(row, row).load(0)));
        }
    }

    /// The square of the norm of this member's row of `element`, with the roots of `weight`.
    ///
    /// # Safety
    /// The warp must call it.
    unsafe fn squares(self, weight: f64, element: impl Fn(u32) -> T) -> f64 {
        let mut sum = 0.0;
        self.for_each_line(weight, |column, weight| {
            sum = GpuFloat::mul_add(square(element(column)), weight, sum);
        });
        sum
    }

    /// Takes two rounds with the inverse, which it makes in the members' own columns.
    ///
    /// # Safety
    /// The warp must call it, after [`factor`](Self::factor).
    unsafe fn singular_column(self, pivot: T) -> Option<u32> {
        let (row, n) = (self.member, self.teams.order);
        if self.has_line {
            (0..n).for_each(|k| self.own(k, row).store(0, if k == row { T::ONE } else { T::ZERO }));
            self.substitute();
        }
        warp::sync();
        let factor = |column| self.at(row, column).load(0);
        let upper = |column| if column >= row { factor(column) } else { T::ZERO };
        let lower = |column| if column < row { factor(column) } else { (column == row).cast() };
        let (mut size, mut noise, mut response) = (1.0, 1.0, 1.0);
        for _ in 0..thread::opaque(2) {
            size = response;
            noise = self.squares(self.squares(size, upper), lower) * T::Part::EPSILON.cast::<f64>();
            response = self.squares(noise, |column| self.own(row, column).load(0));
        }
        warp::sync();
        let [size, noise, response] = [size, noise, response].map(GpuFloat::sqrt);
        let round = Round { start: 1.0, size, noise, response, pivot: pivot.modulus().cast() };
        let own = if self.has_line { Sensitivity::of(row, round) } else { Sensitivity::NONE };
        across_team(own, self.teams.lanes, Sensitivity::join).singular_column::<T>(n)
    }

    /// # Safety
    /// The warp must call it, after [`factor`](Self::factor). `x` must have room for the team's
    /// solution.
    unsafe fn solve(
        self,
        x: GlobalMut<T>,
        sides: Sides<T>,
        matrix: u64,
        units: Units,
        origin: u32,
    ) {
        let (n, row_unit) = (self.teams.order, self.of_member(origin, units.row));
        let mut column = u64::from(self.member);
        while column - u64::from(self.member) < sides.columns() {
            let has_column = self.is_real && column < sides.columns();
            for row in 0..n {
                let (source, unit) = self.of_member(row, (origin, row_unit));
                if has_column {
                    let value = divided(sides.load(matrix, source, column), unit);
                    self.own(row, self.member).store(0, value);
                }
            }
            if has_column {
                self.substitute();
            }
            for row in 0..n {
                let unit = self.of_member(row, units.column);
                if has_column {
                    let value = divided(self.own(row, self.member).load(0), unit);
                    x.store(u64::from(row) * sides.columns() + column, value);
                }
            }
            column += u64::from(self.teams.lanes);
        }
    }
}

/// That of the absolute value.
fn square<T: Field>(value: T) -> f64 {
    let (re, im): (f64, f64) = (value.parts().0.cast(), value.parts().1.cast());
    if T::IS_COMPLEX { re * re + im * im } else { re * re }
}
