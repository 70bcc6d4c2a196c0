//! Queues the rounds that judge whether factors are those of a singular matrix. Their kernels say how.

use warpmat_kernels::algorithms::reduce::Teams;
use warpmat_kernels::linalg::factors::condition::{
    BATCH, PROBES, Role, Rounds, Rows, THREADS, draw_probes, judge, row_norms,
};
use warpmat_std::warp::WARP_SIZE;
use warpmat_std::{Divisor, Global};

use super::square::Square;
use super::verdict::{Check, Verdict};
use super::{Part, Window, solve};
use crate::device::Scratch;
use crate::engine::Shipped;
use crate::{Device, Field, Result};

/// A number for each row of a batch.
type Sizes = Scratch<f64>;

/// How noise is taken through the inverse.
#[derive(Clone, Copy)]
pub(crate) enum Inverse<T> {
    /// By solving for random right-hand sides.
    BySolving,
    /// The inverse is at hand.
    Known(Window<T>),
}

/// A first round as far as its noise. For Cholesky with a known inverse, that is all that is needed
/// of the factor; otherwise the factors must outlive it.
pub(crate) struct Condition<'a, T> {
    factors: Factors<'a, T>,
    /// A Cholesky factor starts from the best units, so that one round is enough.
    is_cholesky: bool,
    diagonal: Sizes,
    start: Sizes,
    noise: Sizes,
}

#[derive(Clone, Copy)]
struct Factors<'a, T> {
    dev: &'a Device,
    square: Square,
    lower: Window<T>,
    upper: Window<T>,
    /// The column of a known inverse that goes with each row of the factors, unless it is the same.
    origins: Option<Global<i64>>,
}

impl<'a, T: Field> Condition<'a, T> {
    /// For a known inverse, `origins` must be the permutation.
    pub fn of_lu(
        dev: &'a Device,
        square: Square,
        lu: Window<T>,
        origins: Option<Global<i64>>,
    ) -> Result<Self> {
        let (lower, upper) = (lu.only(Part::UNIT_LOWER), lu.only(Part::UPPER));
        Self::new(Factors { dev, square, lower, upper, origins }, false)
    }

    pub fn of_cholesky(dev: &'a Device, square: Square, l: Window<T>) -> Result<Self> {
        let lower = l.only(Part::LOWER);
        Self::new(Factors { dev, square, lower, upper: lower.adjoint(), origins: None }, true)
    }

    fn new(factors: Factors<'a, T>, is_cholesky: bool) -> Result<Self> {
        let upper = factors.upper;
        let step = upper.row_stride + upper.column_stride;
        let diagonal = Window { columns: 1, row_stride: step, ..upper.only(Part::ALL) };
        let diagonal = factors.row_norms(diagonal, None, None, Role::Response)?;
        let start = factors.row_norms(upper.t(), None, None, Role::Start)?;
        let noise = factors.noise(&start)?;
        Ok(Self { factors, is_cholesky, diagonal, start, noise })
    }

    pub fn judge(self, inverse: Inverse<T>, verdict: &Verdict) -> Result<()> {
        let Self { factors, is_cholesky, diagonal, start, mut noise } = self;
        let (mut size, mut response) = (None, factors.response(inverse, &noise, 0)?);
        if !is_cholesky {
            noise = factors.noise(size.insert(response))?;
            response = factors.response(inverse, &noise, 1)?;
        }
        let rounds = Rounds {
            diagonal: diagonal.ptr(),
            start: start.ptr(),
            size: size.as_ref().unwrap_or(&start).ptr(),
            noise: noise.ptr(),
            response: response.ptr(),
            origins: factors.origins.unwrap_or(Global::from_address(0)),
        };
        let blocks = if factors.square.is_empty() { 0 } else { factors.square.matrices() };
        let arguments = (rounds, is_cholesky, verdict.status(Check::Condition));
        // SAFETY: each vector has a number for each row.
        unsafe { factors.dev.launch(judge::<T>::kernel(), blocks, arguments) }
    }
}

impl<T: Field> Factors<'_, T> {
    fn noise(self, sizes: &Sizes) -> Result<Sizes> {
        let through_upper = self.row_norms(self.upper, Some(sizes), None, Role::UpperNoise)?;
        self.row_norms(self.lower, Some(&through_upper), self.origins, Role::LowerNoise)
    }

    fn response(self, inverse: Inverse<T>, noise: &Sizes, round: u32) -> Result<Sizes> {
        if let Inverse::Known(inverse) = inverse {
            return self.row_norms(inverse, Some(noise), None, Role::Response);
        }
        let (lines, order, width) = (self.square.lines(), self.upper.rows, PROBES as i64);
        let probes = Scratch::new(self.dev, lines * PROBES)?;
        let x = Window::new(probes.ptr_mut(), [order, width], [width, 1])
            .batched(self.upper.count, order * width);
        let arguments = (probes.ptr_mut(), noise.ptr(), lines as u64, self.order(), round);
        let blocks = (lines * PROBES).div_ceil(THREADS as usize);
        // SAFETY: there is a row of probes for each row of the factors.
        unsafe {
            self.dev.launch(draw_probes::<T>::kernel(), blocks, arguments)?;
            solve(self.dev, self.lower, x)?;
            solve(self.dev, self.upper, x)?;
        }
        self.row_norms(x, None, None, Role::Response)
    }

    /// `a` must have the rows of the factors, and `weights` one for each of its columns.
    fn row_norms(
        self,
        a: Window<T>,
        weights: Option<&Sizes>,
        places: Option<Global<i64>>,
        role: Role,
    ) -> Result<Sizes> {
        let lanes = ((a.columns as usize / BATCH) as u32).next_power_of_two().min(WARP_SIZE);
        let teams = match a.is_row_major() {
            true => Teams::along_rows(lanes),
            false => Teams::down_columns(THREADS / lanes),
        };
        let weights = weights.map_or(Global::from_address(0), Scratch::ptr);
        let places = places.unwrap_or(Global::from_address(0));
        let rows = Rows { a, order: self.order(), teams, weights, places, role };
        let norms = Scratch::new(self.dev, self.square.lines())?;
        let blocks = self.square.lines().div_ceil(teams.per_block as usize);
        // SAFETY: there is a team and a norm for each row.
        unsafe { self.dev.launch(row_norms::<T>::kernel(), blocks, (norms.ptr_mut(), rows)) }?;
        Ok(norms)
    }

    fn order(self) -> Divisor {
        Divisor::new(self.square.order.max(1) as u64)
    }
}
