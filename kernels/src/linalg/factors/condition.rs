//! Judges from its factors whether a matrix is singular to working precision, in any units.
//!
//! Rounding makes L U differ from A in each element by about epsilon times the norm of the terms
//! that were summed for it. So, starting from some *sizes* of the unknowns:
//!
//! 1. The *noise* is what such errors add to each equation: the norms of the rows of U, with the
//!    sizes as weights, and then those of L, weighted by the first.
//! 2. The *response* is the size of the unknowns that this noise causes, by way of the inverse.
//!
//! Each such round is a step of the power method on a matrix whose largest eigenvalue does not depend
//! on units. If a response is nearly as large as the sizes that caused it, no digit can be trusted.

use core::hint::select_unpredictable;

use warpmat_std::prelude::*;
use warpmat_std::random::Generator;

use super::Status;
use crate::algorithms::reduce::{self, Teams};
use crate::array::{every, from_fn};
use crate::linalg::products::Window;
use crate::ops::reducers::{Batch, EuclideanNorm, Reducer};
use crate::{Field, Floating, Real, Scalar, Value};

pub const THREADS: u32 = reduce::THREADS;
/// The random right-hand sides that stand for the noise, where the inverse is not at hand.
pub const PROBES: usize = 8;
/// The elements of a row that a thread has in flight.
pub const BATCH: usize = 4;

/// Noise is taken to be this large, not epsilon, which keeps two rounds within the range of `T`.
pub fn nudge<T: Field>() -> f64 {
    T::Part::EPSILON.sqrt().cast()
}

/// What is made of the norm of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Role {
    /// It stays as it is.
    Response,
    /// The row is a column of U, and the reciprocal a first size for its unknown.
    Start,
    /// The row is of U. Here and in L, an element that underflowed has the error of the least normal one.
    UpperNoise,
    /// The row is of L, and the norm is [nudged](nudge).
    LowerNoise,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Rows<T> {
    /// Only its part counts, which must be about the main diagonal.
    pub a: Window<T>,
    /// The rows of one matrix.
    pub order: Divisor,
    pub teams: Teams,
    /// One for each column of each matrix, or null.
    pub weights: Global<f64>,
    /// Unless it is null, the place of each row's result among those of its matrix.
    pub places: Global<i64>,
    pub role: Role,
}

/// The Euclidean norms of the rows, each found by a team.
///
/// # Safety
/// `norms` must have a place for each row, and `rows` hold what its fields name.
#[kernel(unlisted, threads = THREADS, min_blocks = if T::IS_COMPLEX { 3 } else { 0 })]
pub unsafe fn row_norms<T: Field>(norms: GlobalMut<f64>, rows: Rows<T>) {
    let (member, reducer) = (rows.teams.member(), EuclideanNorm::<f64>::default());
    let line = u64::from(block::index()) * u64::from(rows.teams.per_block) + u64::from(member.team);
    let (matrix, row) = rows.order.div_rem(line);
    let (exists, part, row) = (matrix < rows.a.count as u64, rows.a.part, row as u32);
    let first = if part.below { 0 } else { row };
    let end = if part.above { rows.a.columns as u32 } else { row + 1 };

    let (mut squares, lanes) = (reducer.identity(), rows.teams.lanes);
    for start in every(first + member.lane, if exists { end } else { 0 }, lanes * BATCH as u32) {
        let terms = rows.terms(matrix, row, from_fn(|i| start + i as u32 * lanes), end);
        squares = reducer.fold(squares, Batch::full(terms), u64::from);
    }
    let norm = reducer.finish(rows.teams.merge(&reducer, member, squares), 0);
    if exists && member.lane == 0 {
        let place = if rows.places.address() == 0 { row.into() } else { rows.places.load(line) };
        norms.store(matrix as i64 * rows.a.rows + place, rows.finish(norm));
    }
}

impl<T: Field> Rows<T> {
    /// Zero for the columns from `end` on. All loads come first, so that they are in flight together.
    ///
    /// # Safety
    /// The part must have the other columns of that row, and the one before `end`.
    unsafe fn terms(&self, matrix: u64, row: u32, columns: [u32; BATCH], end: u32) -> [f64; BATCH] {
        let is_one = |i: usize| self.a.part.unit & (columns[i].min(end - 1) == row);
        let (a, weights) = (self.a.matrix(matrix), self.weights.at(matrix * self.a.columns as u64));
        let values: [T; BATCH] =
            from_fn(|i| if is_one(i) { T::ONE } else { a.get(row, columns[i].min(end - 1)) });
        let weights: [f64; BATCH] = match self.weights.address() {
            0 => [1.0; BATCH],
            _ => from_fn(|i| weights.load(columns[i].min(end - 1))),
        };
        let is_noise = matches!(self.role, Role::UpperNoise | Role::LowerNoise);
        let least = if is_noise { T::Part::MIN_POSITIVE } else { T::Part::ZERO };
        from_fn(|i| {
            let term = values[i].modulus().greatest(least).cast::<f64>() * weights[i];
            if columns[i] < end { term } else { 0.0 }
        })
    }

    fn finish(&self, norm: f64) -> f64 {
        let (least, greatest) =
            (T::Part::MIN_POSITIVE / T::Part::EPSILON, T::Part::MAX * T::Part::EPSILON);
        match self.role {
            Role::Response | Role::UpperNoise => norm,
            Role::Start => (1.0 / norm).max(least.cast()).min(greatest.cast()),
            Role::LowerNoise => norm * nudge::<T>(),
        }
    }
}

/// Fills a row of [`PROBES`] random numbers for each `noise`, which is then the norm that they are
/// expected to have. They are the same for each matrix. A thread takes one.
///
/// # Safety
/// `noise` must have `lines` elements, and `probes` as many rows.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn draw_probes<T: Field>(
    probes: GlobalMut<T>,
    noise: Global<f64>,
    lines: u64,
    order: Divisor,
    round: u32,
) {
    let (line, number) =
        (grid::thread_index() / PROBES as u64, grid::thread_index() % PROBES as u64);
    if line < lines {
        probes.store(
            grid::thread_index(),
            probe(order.div_rem(line).1, number, round, noise.load(line)),
        );
    }
}

/// One of the [`PROBES`] of a row.
pub(super) fn probe<T: Field>(row: u64, number: u64, round: u32, noise: f64) -> T {
    /// The variance of a uniform number from -1 to 1.
    const VARIANCE: f64 = 1.0 / 3.0;
    let draw = f64::from(2.0 * Generator::new(number, round, row).uniform::<f32>() - 1.0);
    T::from_f64(draw * (noise * GpuFloat::rsqrt(VARIANCE * PROBES as f64)))
}

/// A round, as one unknown and its equation see it.
#[derive(Clone, Copy)]
pub struct Round {
    /// The unknown's size before the first round, and before this one.
    pub start: f64,
    pub size: f64,
    pub noise: f64,
    pub response: f64,
    pub pivot: f64,
}

/// What the last round says of some of the unknowns.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Sensitivity {
    /// The most that an unknown grew by.
    growth: f64,
    /// Where a matrix is regular, errors in its pivots may all have one sign. This is the square of
    /// the growth that they would cause.
    coherent: f64,
    /// The unknown that has grown most since the start, and by how much.
    worst: u32,
    worst_growth: f64,
}

impl Sensitivity {
    pub const NONE: Self = Self { growth: 0.0, coherent: 0.0, worst: u32::MAX, worst_growth: 0.0 };

    pub fn of(unknown: u32, Round { start, size, noise, response, pivot }: Round) -> Self {
        let coherent = pivot * response / noise;
        Self {
            growth: response / size,
            coherent: coherent * coherent,
            worst: unknown,
            worst_growth: (response / start).min(f64::INFINITY),
        }
    }

    pub fn join(self, other: Self) -> Self {
        let is_worse = other.worst_growth > self.worst_growth
            || (other.worst_growth == self.worst_growth && other.worst < self.worst);
        Self {
            growth: crate::Scalar::greatest(self.growth, other.growth),
            coherent: self.coherent + other.coherent,
            worst: select_unpredictable(is_worse, other.worst, self.worst),
            worst_growth: self.worst_growth.max(other.worst_growth),
        }
    }

    /// The column that depends most on the others, if the matrix is singular.
    ///
    /// Exactly singular matrices come to twice one of the limits, or more. The first rises with the
    /// order, because the more errors there are, the surer is their average.
    pub fn singular_column<T: Field>(self, order: u32) -> Option<u32> {
        const GROWTH_LIMITS: (f64, f64) = (1.0 / 32.0, 1.0 / 4.0);
        const LIMIT_PER_ROOT_OF_ORDER: f64 = 1.0 / 128.0;
        const COHERENT_LIMIT: f64 = 0.1;
        let limit = GpuFloat::sqrt(f64::from(order)) * LIMIT_PER_ROOT_OF_ORDER;
        let limit = limit.max(GROWTH_LIMITS.0).min(GROWTH_LIMITS.1);
        let is_sound = self.growth * nudge::<T>() < limit
            && GpuFloat::sqrt(self.coherent) * T::Part::EPSILON.cast::<f64>() < COHERENT_LIMIT;
        (!is_sound).then_some(self.worst)
    }
}

/// The vectors of the last round. Each has a place for every row of the batch.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Rounds {
    /// That of U.
    pub diagonal: Global<f64>,
    pub start: Global<f64>,
    pub size: Global<f64>,
    pub noise: Global<f64>,
    pub response: Global<f64>,
    /// Unless it is null, the place of each row's noise.
    pub origins: Global<i64>,
}

/// Reports each singular matrix. A block takes one. If `is_cholesky`, a pivot is the square of what
/// the diagonal holds.
///
/// # Safety
/// `rounds` must have the rows of a matrix of `status` for each block.
#[kernel(unlisted, threads = THREADS, min_blocks = 2)]
pub unsafe fn judge<T: Field>(rounds: Rounds, is_cholesky: bool, status: Status) {
    let (matrix, order) = (u64::from(block::index()), status.order as u32);
    let first = matrix * status.order;
    let mut own = Sensitivity::NONE;
    for unknown in every(thread::thread_idx_x(), order, THREADS) {
        let load = |vector: Global<f64>| vector.at(first).load(unknown);
        let equation = match rounds.origins.address() {
            0 => unknown.into(),
            _ => rounds.origins.at(first).load(unknown),
        };
        let diagonal = load(rounds.diagonal);
        let round = Round {
            start: load(rounds.start),
            size: load(rounds.size),
            noise: rounds.noise.at(first).load(equation),
            response: load(rounds.response),
            pivot: if is_cholesky { diagonal * diagonal } else { diagonal },
        };
        own = own.join(Sensitivity::of(unknown, round));
    }
    let all = block::reduce(own, Sensitivity::NONE, Sensitivity::join);
    if let (0, Some(column)) = (thread::thread_idx_x(), all.singular_column::<T>(order)) {
        status.report(matrix, column);
    }
}
