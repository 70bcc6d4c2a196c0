//! Runs a solver until the true residual passes.
//!
//! A solver's own idea of its residual drifts from the true one. So each run solves for a correction, from the true
//! residual in units that make it about 1. Nearly always one run is enough.

use warpmat_kernels::sparse::iteration::Status;

use super::Solved;
use crate::engine::sparse::{Goal, Outcome, Product, conjugate_gradients, lsqr};
use crate::error::ensure;
use crate::{ArrayRef, Error, Float, Norm, Rank, Result, Vector};

/// The roundings by which a residual may be off as it is computed.
const ROUNDINGS: f64 = 4.0;

pub(super) enum Method<'a, T> {
    /// With the inverse of the diagonal.
    Cg(Option<Vector<T>>),
    Lsqr {
        transposed_times: Product<'a, T>,
        orthogonality: f64,
    },
}

pub(super) struct Problem<'a, T> {
    pub op: &'static str,
    pub method: Method<'a, T>,
    pub times: Product<'a, T>,
    pub b: &'a ArrayRef<T, Rank<1>>,
    pub unknowns: usize,
    pub tolerance: f64,
    pub most_steps: usize,
}

impl<T: Float> Problem<'_, T> {
    pub fn solve(mut self, guess: Option<&ArrayRef<T, Rank<1>>>) -> Result<Solved<T>> {
        let Self { op, b, tolerance, most_steps, .. } = self;
        let b_norm = norm(b)?;
        ensure!(b_norm.is_finite(), Argument, op, "b is not finite, or its norm overflows");
        // A definite matrix takes only zero to zero, which no tolerance would let the steps reach.
        let guess = guess.filter(|_| b_norm > 0.0 || matches!(self.method, Method::Lsqr { .. }));
        let mut solution =
            guess.map_or_else(|| b.device().zeros([self.unknowns]), ArrayRef::try_clone)?;
        let mut residual =
            guess.map_or_else(|| b.try_clone(), |guess| b.sub(&(self.times)(guess)?))?;

        let (goal, guess_norm) = (tolerance * b_norm, guess.map_or(Ok(0.0), norm)?);
        let (mut steps, mut status, mut matrix_norm, mut left_before) =
            (0, Status::Running, 0.0, f64::INFINITY);
        loop {
            let left = norm(&residual)?;
            let is_finite = left.is_finite() && status != Status::NotFinite;
            ensure!(
                is_finite,
                Argument,
                op,
                "the matrix or the guess is not finite, or its products leave the range of {}",
                T::DTYPE
            );
            let unit = power_of_two_below(left).max(T::MIN_POSITIVE.cast());
            residual.div_in_place(T::from_f64(unit))?;
            let noise = || {
                Ok(ROUNDINGS
                    * epsilon::<T>()
                    * (b_norm + matrix_norm * guess_norm.max(norm(&solution)?))
                    / unit)
            };
            if left <= goal
                || (status == Status::Converged && self.is_least(&residual, matrix_norm, noise)?)
            {
                return Ok(Solved { solution, residual: left, steps });
            }
            if status == Status::NotPositiveDefinite || steps == most_steps || left >= left_before {
                return Err(self.failure(status, steps, [left, left / b_norm]));
            }

            let goal = Goal {
                residual: (goal / unit).max(epsilon::<T>()),
                most_steps: most_steps - steps,
            };
            let outcome = self.run(residual, goal)?;
            solution.axpy(T::from_f64(unit), &outcome.solution)?;
            residual = b.sub(&(self.times)(&solution)?)?;
            (steps, status, left_before) = (steps + outcome.steps, outcome.status, left);
            matrix_norm = outcome.matrix_norm.max(matrix_norm);
        }
    }

    fn run(&mut self, residual: Vector<T>, goal: Goal) -> Result<Outcome<T>> {
        match &mut self.method {
            Method::Cg(weights) => {
                conjugate_gradients(self.times, weights.as_ref(), residual, goal)
            }
            Method::Lsqr { transposed_times, orthogonality } => {
                lsqr([self.times, transposed_times], residual, self.unknowns, goal, *orthogonality)
            }
        }
    }

    /// Whether a residual is orthogonal to the columns, but for the `noise` that it may hold.
    fn is_least(
        &mut self,
        residual: &Vector<T>,
        matrix_norm: f64,
        noise: impl Fn() -> Result<f64>,
    ) -> Result<bool> {
        let Method::Lsqr { transposed_times, orthogonality } = &mut self.method else {
            return Ok(false);
        };
        Ok(norm(&*transposed_times(residual)?)?
            <= matrix_norm * (*orthogonality * norm(residual)? + noise()?))
    }

    fn failure(&self, status: Status, steps: usize, [residual, relative]: [f64; 2]) -> Error {
        let also = if matches!(self.method, Method::Lsqr { .. }) {
            ", nor orthogonal to the columns"
        } else {
            ""
        };
        let why = match status {
            Status::NotPositiveDefinite => {
                "the matrix is not positive definite, or it is singular and no x comes that near to b"
            }
            _ if steps == self.most_steps => "allow more with `max_steps`",
            _ => "more would not help",
        };
        let problem = format!(
            "after {steps} steps the residual is {residual:.3e}, or {relative:.1e} of b, which is not within {:.1e}{also}; {why}",
            self.tolerance
        );
        Error::NotConverged { op: self.op, problem }
    }
}

fn norm<T: Float>(vector: &ArrayRef<T, Rank<1>>) -> Result<f64> {
    Ok(vector.norm(Norm::L2)?.cast())
}

/// Dividing by it rounds nothing.
fn power_of_two_below(norm: f64) -> f64 {
    f64::from_bits(norm.to_bits() & f64::INFINITY.to_bits())
}

pub(super) fn epsilon<T: Float>() -> f64 {
    T::EPSILON.cast()
}
