//! Balances a matrix for LU: divides each row and column by a power of two, so that the choice of
//! pivots does not depend on their units, and nothing overflows or underflows on the way.
//!
//! Either the rows are divided by their largest elements and then the columns by theirs, or the other
//! way round. Both leave no element above 2, and the one is taken whose second step has less to do.
//! Neither finds the units of a band that is scaled on both sides. The roots of the diagonal do if it
//! is positive definite, so they are preferred wherever they leave no element above 4.

use warpmat_std::prelude::*;

use crate::array::every;
use crate::linalg::products::{Sweep, Window};
use crate::ops::exponent::{split, times_two_to};
use crate::{Field, Real, Scalar};

pub const THREADS: u32 = 256;
/// A warp of [`find_peaks()`] takes a square of this side.
pub const SIDE: u32 = WARP_SIZE;
/// The rows that it has in flight.
const BATCH: usize = 8;
/// Rows whose sizes lie within 2 to this power share a unit, and so are pivoted as LAPACK does it.
const TOLERATED_SPREAD: i32 = 12;

/// The exponents of the powers of two that divide a row, and the column of the same number.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub struct Units {
    pub row: i32,
    pub column: i32,
}

pub fn divided<T: Field>(value: T, exponent: i32) -> T {
    value.map_parts(|part| times_two_to(part.cast(), (-exponent).into()).cast())
}

/// The exponent of a line's largest element, kept so that zero stands for a line of zeros.
#[derive(Clone, Copy, Default)]
pub struct Peak(u32);

impl Peak {
    const BIAS: i32 = 1 << 14;

    /// Of one element.
    pub fn of<T: Field>(value: T) -> Self {
        Self(if value == T::ZERO { 0 } else { (split(value.largest_part()).1 + Self::BIAS) as u32 })
    }

    pub fn in_unit(self, unit: i32) -> Self {
        Self(if self.0 == 0 { 0 } else { (self.0 as i32 - unit) as u32 })
    }

    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    pub fn exponent(self) -> i32 {
        if self.0 == 0 { 0 } else { self.0 as i32 - Self::BIAS }
    }

    /// The exponent of its root.
    pub fn half(self) -> i32 {
        self.exponent() >> 1
    }
}

/// A line, measured by the roots of the diagonal.
#[derive(Clone, Copy)]
pub struct ByDiagonal {
    /// Its own element of the diagonal, unscaled.
    pub own: Peak,
    /// Its largest element, scaled.
    pub scaled: Peak,
}

/// The three ways to measure a line.
#[derive(Clone, Copy)]
pub struct Candidates {
    rows_first: Units,
    columns_first: Units,
    by_diagonal: ByDiagonal,
}

/// What some lines say about the way to balance their matrix.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Votes {
    /// By how many bits they are nearer to balance after the rows than after the columns.
    for_rows_first: i32,
    against_diagonal: u32,
}

impl Votes {
    pub fn join(self, other: Self) -> Self {
        Self {
            for_rows_first: self.for_rows_first.saturating_add(other.for_rows_first),
            against_diagonal: self.against_diagonal | other.against_diagonal,
        }
    }
}

impl Candidates {
    /// From the line's peaks, and from those that it has once the lines across it are divided by theirs.
    pub fn new(first: Units, second: Units, by_diagonal: ByDiagonal) -> Self {
        Self {
            rows_first: Units { row: first.row, column: second.column },
            columns_first: Units { row: second.row, column: first.column },
            by_diagonal,
        }
    }

    pub fn votes(self) -> Votes {
        let ByDiagonal { own, scaled } = self.by_diagonal;
        Votes {
            for_rows_first: self.rows_first.column - self.columns_first.row,
            against_diagonal: u32::from(own.0 == 0 || scaled.exponent() > 1),
        }
    }

    /// By the votes of all lines.
    pub fn pick(self, votes: Votes) -> Units {
        let pick = |rows_first, columns_first| match votes {
            Votes { against_diagonal: 0, .. } => self.by_diagonal.own.half(),
            Votes { for_rows_first: 1.., .. } => rows_first,
            _ => columns_first,
        };
        Units {
            row: pick(self.rows_first.row, self.columns_first.row),
            column: pick(self.rows_first.column, self.columns_first.column),
        }
    }
}

/// The least and the greatest units of a matrix.
#[derive(Clone, Copy)]
pub struct Span([Units; 2]);

impl Span {
    pub const EMPTY: Self = Self([
        Units { row: i32::MAX, column: i32::MAX },
        Units { row: i32::MIN, column: i32::MIN },
    ]);

    pub fn of(units: Units) -> Self {
        Self([units; 2])
    }

    pub fn join(self, other: Self) -> Self {
        let ([a, b], [c, d]) = (self.0, other.0);
        Self([
            Units { row: a.row.min(c.row), column: a.column.min(c.column) },
            Units { row: b.row.max(d.row), column: b.column.max(d.column) },
        ])
    }

    /// A line's final units. Those of the rows lie within `widest` of each other. Rows and columns
    /// share the size of the whole evenly, which keeps a solution's intermediate values in range.
    pub fn settle(self, units: Units, widest: i32) -> Units {
        let [least, greatest] = self.0;
        let widest = if greatest.row - least.row <= TOLERATED_SPREAD { 0 } else { widest };
        let limited = |row: i32| row.max(greatest.row - widest);
        let shift = (limited(least.row) + greatest.row - least.column - greatest.column) / 4;
        Units { row: limited(units.row) - shift, column: units.column + shift }
    }
}

/// How far apart the units of rows may lie, for factors that are [restored](Rescaling::Factors) or
/// not. An element of L then grows by as much, and must not overflow.
pub fn widest_spread<T: Field>(is_restored: bool) -> i32 {
    if is_restored { split(T::Part::MAX).1 - 1 } else { Peak::BIAS }
}

/// The [`Peak`] of each row and column of a batch.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Peaks {
    pub rows: GlobalMut<u32>,
    pub columns: GlobalMut<u32>,
}

impl Peaks {
    /// Those of the transposes.
    pub fn t(self) -> Self {
        Self { rows: self.columns, columns: self.rows }
    }

    /// # Safety
    /// The batch must have that line.
    unsafe fn units(self, line: u64) -> Units {
        let exponent = |peaks: GlobalMut<u32>| Peak(peaks.load(line)).exponent();
        Units { row: exponent(self.rows), column: exponent(self.columns) }
    }
}

/// The [`ByDiagonal`] of each line of a batch.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DiagonalPeaks {
    pub own: GlobalMut<u32>,
    pub scaled: GlobalMut<u32>,
}

/// What one pass of [`find_peaks()`] does beside.
#[derive(Clone, Copy)]
#[repr(C, u32)]
pub enum Pass {
    /// It raises these too.
    First(DiagonalPeaks),
    /// It measures each line's elements in these peaks of the lines across it.
    Second(Peaks),
}

/// Raises `peaks` to those of the rows and columns of `a`.
///
/// # Safety
/// The matrices must be square, with a warp for each of their `squares` by `squares` parts, and the
/// peaks have a place for each line.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn find_peaks<T: Field>(peaks: Peaks, pass: Pass, a: Window<T>, squares: Divisor) {
    let (band, across) = squares.div_rem(grid::thread_index() / u64::from(WARP_SIZE));
    let (matrix, down) = squares.div_rem(band);
    if matrix >= a.count as u64 {
        return;
    }
    let (a, lane, last) = (a.matrix(matrix), warp::lane_id(), a.rows as u32 - 1);
    // Past the edge the last line stands in, which changes no peak.
    let row = |index: u32| (down as u32 * SIDE + index).min(last);
    let column = (across as u32 * SIDE + lane).min(last);
    let line = |index: u32| matrix * a.rows as u64 + u64::from(index);
    let on_diagonal = |index: u32| Peak::of(a.get(index, index));
    let (row_unit, column_unit) = match pass {
        Pass::First(_) => (on_diagonal(row(lane)).half(), on_diagonal(column).half()),
        Pass::Second(first) => (first.units(line(row(lane))).row, first.units(line(column)).column),
    };
    let unit_of_row = if let Pass::First(_) = pass { 0 } else { column_unit };
    let (mut of_row, mut plain, mut scaled) = (0, Peak::default(), Peak::default());
    for batch in 0..thread::opaque(SIDE / BATCH as u32) {
        let index = |i: usize| batch * BATCH as u32 + i as u32;
        let values: [T; BATCH] = core::array::from_fn(|i| a.get(row(index(i)), column));
        for i in 0..BATCH {
            let peak = Peak::of(values[i]);
            plain = plain.max(peak);
            scaled = scaled.max(peak.in_unit(warp::shuffle(row_unit, index(i))));
            let peak = warp::max(peak.in_unit(unit_of_row).0);
            of_row = if lane == index(i) { peak } else { of_row };
        }
    }
    peaks.rows.atomic_max(line(row(lane)), of_row);
    if let Pass::First(diagonal) = pass {
        peaks.columns.atomic_max(line(column), plain.0);
        diagonal.own.atomic_max(line(column), on_diagonal(column).0);
        diagonal.scaled.atomic_max(line(column), scaled.in_unit(column_unit).0);
    } else {
        peaks.columns.atomic_max(line(column), scaled.0);
    }
}

/// Writes the units of each line, from the `first` and the `second` peaks. A block takes a matrix.
///
/// # Safety
/// All four must have `order` lines for each block.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn choose_units(
    units: GlobalMut<Units>,
    first: Peaks,
    second: Peaks,
    diagonal: DiagonalPeaks,
    order: u32,
    widest: i32,
) {
    let start = u64::from(block::index()) * u64::from(order);
    let lines = || every(thread::thread_idx_x(), order, THREADS).map(|own| start + u64::from(own));
    let candidates = |line| {
        let [own, scaled] = [diagonal.own, diagonal.scaled].map(|peaks| Peak(peaks.load(line)));
        Candidates::new(first.units(line), second.units(line), ByDiagonal { own, scaled })
    };
    let votes = lines().map(|line| candidates(line).votes()).fold(Votes::default(), Votes::join);
    let votes = block::reduce(votes, Votes::default(), Votes::join);
    let picked = |line| candidates(line).pick(votes);
    let span = lines().fold(Span::EMPTY, |span, line| span.join(Span::of(picked(line))));
    let span = block::reduce(span, Span::EMPTY, Span::join);
    lines().for_each(|line| units.store(line, span.settle(picked(line), widest)));
}

/// What is to be scaled, where R A C is the balanced matrix.
#[derive(Clone, Copy)]
#[repr(C, u32)]
pub enum Rescaling {
    /// A, into R A C.
    Matrix,
    /// The factors of R A C, into those of A. These are the rows that they came from.
    Factors(Global<i64>),
    /// The solution for R A C and R B, into that for A and B.
    Solution,
    /// The inverse of R A C, into that of A.
    Inverse,
}

/// The exponent by which an element of the balanced matrix's factors is to be divided.
pub fn to_restore(is_in_l: bool, row_unit: i32, pivot_row_unit: i32, column_unit: i32) -> i32 {
    if is_in_l { pivot_row_unit - row_unit } else { -row_unit - column_unit }
}

/// # Safety
/// `sweep` must be over both batches, which may be the same, and `units` have a place for each row.
#[kernel(unlisted, threads = Sweep::THREADS)]
pub unsafe fn rescale<T: Field>(
    target: Window<T>,
    source: Window<T>,
    sweep: Sweep,
    units: Global<Units>,
    rescaling: Rescaling,
) {
    let Some(share) = sweep.share() else { return };
    let (first_line, column) = (share.matrix * source.rows, share.column);
    let [target, source] = [target, source].map(|all| all.of_batch(share.matrix));
    let units = |line: i64| units.load(first_line + line);
    let exponent = |row: i64| match rescaling {
        Rescaling::Matrix => units(row).row + units(column).column,
        Rescaling::Factors(origins) => {
            let unit = |line: i64| units(origins.load(first_line + line)).row;
            to_restore(column < row, unit(row), unit(column), units(column).column)
        }
        Rescaling::Solution => units(row).column,
        Rescaling::Inverse => units(row).column + units(column).row,
    };
    share.for_each(
        |row| (source.at(row, column).load(0), exponent(row)),
        |row, (value, exponent)| target.at(row, column).store(0, divided(value, exponent)),
    );
}
