//! Conjugate gradients and LSQR.
//!
//! A solver's own idea of its residual drifts from the true one. So each run solves for a correction, from the true
//! residual in units that make it about 1, and only the true residual decides. Nearly always one run is enough.

use std::fmt;

use warpmat_kernels::sparse::iteration::Status;

use super::Csr;
use crate::engine::sparse::{Goal, Outcome, Product, conjugate_gradients, lsqr};
use crate::error::ensure;
use crate::{ArrayRef, Error, Float, Norm, Rank, Result, Vector};

/// By default there are ten steps for each unknown, within these bounds.
const STEPS_PER_UNKNOWN: usize = 10;
const DEFAULT_STEPS: [usize; 2] = [100, 100_000];
/// The roundings by which a residual, or its product with the transpose, may be off as it is computed.
const ROUNDINGS: f64 = 4.0;

type Line<T> = ArrayRef<T, Rank<1>>;

/// An iterative solve of A x = b, where A is a [`Csr`] or any closure.
///
/// Steps are queued in bursts of 8 to 64, with one wait after each, so a closure may be called some more times than there
/// are steps. The result has the same bits on every run, and is checked against its true residual.
///
/// ```
/// use warpmat::{Csr, Iterative};
/// # let dev = warpmat::Device::from_env()?;
/// let dense = dev.matrix([2, 2], &[4.0, 1.0, 1.0, 3.0])?;
/// let b = dev.vector(&[6.0, 7.0])?;
/// let solved = Iterative::new(&b).tolerance(1e-12).cg(&Csr::from_dense(&dense)?)?;
/// assert_eq!(format!("{:.9?}", solved.solution.to_vec()?), "[1.000000000, 2.000000000]");
/// assert_eq!(Iterative::new(&b).cg_with(|x| dense.matmul(x), None)?.steps, 2);
/// # Ok::<(), warpmat::Error>(())
/// ```
///
/// # Errors
/// Each solver gives [`Error::NotConverged`], with the residual, if the steps run out or stop helping. It refuses shapes that
/// do not fit, a negative tolerance, and numbers that are not finite.
#[derive(Clone, Copy)]
#[must_use = "it solves nothing until it is given a matrix"]
pub struct Iterative<'a, T> {
    b: &'a Line<T>,
    guess: Option<&'a Line<T>>,
    tolerance: f64,
    max_steps: Option<usize>,
}

/// What an [`Iterative`] solver found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Solved<T: Float> {
    /// x.
    pub solution: Vector<T>,
    /// The norm of b - A x.
    pub residual: f64,
    /// The steps that it took.
    pub steps: usize,
}

impl<'a, T: Float> Iterative<'a, T> {
    /// For the right-hand side `b`.
    pub fn new(b: &'a Line<T>) -> Self {
        Self { b, guess: None, tolerance: T::EPSILON.cast::<f64>().sqrt(), max_steps: None }
    }

    /// Stops once the norm of the residual is within this fraction of that of b. The default is the square root of the
    /// type's epsilon: 1.5e-8 for `f64`, and 3.5e-4 for `f32`.
    #[doc(alias = "rtol")]
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Gives up after so many steps. The default is ten for each unknown, but from 100 to 100,000.
    #[doc(alias = "maxiter")]
    pub fn max_steps(self, steps: usize) -> Self {
        Self { max_steps: Some(steps), ..self }
    }

    /// Sets out from here, and not from zero.
    #[doc(alias = "x0")]
    pub fn guess(self, guess: &'a Line<T>) -> Self {
        Self { guess: Some(guess), ..self }
    }

    /// Conjugate gradients with a Jacobi preconditioner, for a symmetric, positive definite matrix. Waits.
    ///
    /// # Errors
    /// [Those of each solver](Self#errors), or if the matrix shows itself not to be positive definite.
    #[doc(alias = "conjugate_gradient")]
    pub fn cg(self, a: &Csr<T>) -> Result<Solved<T>> {
        let (shape, len) = (a.shape(), self.b.size());
        ensure!(
            shape == [len; 2],
            Shape,
            "cg",
            "b has {len} elements, so the matrix cannot have shape {shape:?}"
        );
        self.cg_with(|x| a.matmul(x), Some(&a.diagonal()?))
    }

    /// As [`cg`](Self::cg), for the matrix whose product with a vector `times` gives. With its `diagonal`, the steps are
    /// preconditioned.
    ///
    /// # Errors
    /// Also those of `times`.
    pub fn cg_with(
        self,
        times: impl FnMut(&Line<T>) -> Result<Vector<T>>,
        diagonal: Option<&Line<T>>,
    ) -> Result<Solved<T>> {
        const OP: &str = "cg";
        let len = self.b.size();
        let weights = diagonal.map(|diagonal| self.weights(OP, diagonal)).transpose()?;
        let run = |times: Product<'_, T>, residual, goal| {
            conjugate_gradients(times, weights.as_ref(), residual, goal)
        };
        self.refine(OP, len, &mut self.checked(OP, times, len), run, |_, _, _| Ok(false))
    }

    /// LSQR, for a matrix of any shape and rank: the x with the least residual, and of those the nearest to the guess. It
    /// also stops once the residual is orthogonal to the columns, to within the tolerance. Waits.
    ///
    /// # Errors
    /// [Those of each solver](Self#errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = warpmat::Csr::from_dense(&dev.matrix([2, 1], &[1.0, 1.0])?)?;
    /// let fit = warpmat::Iterative::new(&dev.vector(&[1.0, 3.0])?).lsqr(&a)?;
    /// assert_eq!(format!("{:.3} {:.3}", fit.solution.item()?, fit.residual), "2.000 1.414");
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn lsqr(self, a: &Csr<T>) -> Result<Solved<T>> {
        let (shape, len) = (a.shape(), self.b.size());
        ensure!(
            shape[0] == len,
            Shape,
            "lsqr",
            "b has {len} elements, so the matrix cannot have shape {shape:?}"
        );
        let transpose = a.transpose()?;
        self.lsqr_with(shape[1], |x| a.matmul(x), |y| transpose.matmul(y))
    }

    /// As [`lsqr`](Self::lsqr), for the matrix of so many `columns` whose product with a vector `times` gives, and whose
    /// transpose's `transposed_times`.
    ///
    /// # Errors
    /// Also those of the closures.
    pub fn lsqr_with(
        self,
        columns: usize,
        times: impl FnMut(&Line<T>) -> Result<Vector<T>>,
        transposed_times: impl FnMut(&Line<T>) -> Result<Vector<T>>,
    ) -> Result<Solved<T>> {
        const OP: &str = "lsqr";
        let transposed = std::cell::RefCell::new(self.checked(OP, transposed_times, columns));
        let tolerance = self.tolerance.max(epsilon::<T>());
        let run = |times: Product<'_, T>, residual, goal| {
            lsqr([times, &mut *transposed.borrow_mut()], residual, columns, goal, tolerance)
        };
        let is_least = |residual: &Line<T>, noise: f64, matrix_norm: f64| {
            let slope = norm(&*transposed.borrow_mut()(residual)?)?;
            Ok(slope <= matrix_norm * (self.tolerance * norm(residual)? + noise))
        };
        self.refine(OP, columns, &mut self.checked(OP, times, self.b.size()), run, is_least)
    }

    fn require_vector(
        &self,
        op: &'static str,
        what: &str,
        vector: &Line<T>,
        needed: usize,
    ) -> Result<()> {
        let found = vector.size();
        ensure!(found == needed, Shape, op, "{what} has {found} elements, not {needed}");
        self.b.device().require_same(op, vector.device())
    }

    fn checked(
        self,
        op: &'static str,
        mut times: impl FnMut(&Line<T>) -> Result<Vector<T>>,
        len: usize,
    ) -> impl FnMut(&Line<T>) -> Result<Vector<T>> {
        move |vector| {
            let product = times(vector)?;
            self.require_vector(op, "the closure's product", &product, len).map(|()| product)
        }
    }

    fn weights(&self, op: &'static str, diagonal: &Line<T>) -> Result<Vector<T>> {
        self.require_vector(op, "the diagonal", diagonal, self.b.size())?;
        let is_positive = diagonal.greater(T::ZERO)?;
        if !is_positive.all()? {
            let row = is_positive.argmin()?;
            let element = diagonal.slice(crate::ix![row])?.item()?;
            let problem = format!(
                "the matrix is not positive definite: its diagonal has {element} in row {row}"
            );
            return Err(Error::Argument { op, problem });
        }
        diagonal.recip()
    }

    /// `is_least` is given a residual that is too large, how much of it may be rounding, and the norm of the matrix.
    fn refine(
        &self,
        op: &'static str,
        unknowns: usize,
        times: Product<'_, T>,
        run: impl Fn(Product<'_, T>, Vector<T>, Goal) -> Result<Outcome<T>>,
        is_least: impl Fn(&Line<T>, f64, f64) -> Result<bool>,
    ) -> Result<Solved<T>> {
        let Self { b, tolerance, .. } = *self;
        ensure!(tolerance >= 0.0, Argument, op, "the tolerance {tolerance} is not zero or more");
        self.guess.map_or(Ok(()), |guess| self.require_vector(op, "the guess", guess, unknowns))?;
        let b_norm = norm(b)?;
        ensure!(b_norm.is_finite(), Argument, op, "b is not finite");
        let guess = self.guess.filter(|_| b_norm > 0.0);
        let mut solution = guess.map_or_else(|| b.device().zeros([unknowns]), Line::try_clone)?;
        let mut residual = guess.map_or_else(|| b.try_clone(), |guess| b.sub(&times(guess)?))?;

        let most_steps = self.max_steps.unwrap_or(
            unknowns.saturating_mul(STEPS_PER_UNKNOWN).clamp(DEFAULT_STEPS[0], DEFAULT_STEPS[1]),
        );
        let (goal, mut steps, mut last_norm, mut matrix_norm) =
            (tolerance * b_norm, 0, f64::INFINITY, 0.0);
        loop {
            let left = norm(&residual)?;
            ensure!(
                left.is_finite(),
                Argument,
                op,
                "the matrix or the guess is not finite, or their product overflows"
            );
            let unit = power_of_two_below(left).max(T::MIN_POSITIVE.cast());
            residual.div_in_place(T::from_f64(unit))?;
            let noise = ROUNDINGS * epsilon::<T>() * (b_norm + matrix_norm * norm(&solution)?);
            if left <= goal
                || (last_norm.is_finite() && is_least(&residual, noise / unit, matrix_norm)?)
            {
                return Ok(Solved { solution, residual: left, steps });
            }
            let why = if steps == most_steps {
                "allow more with `max_steps`"
            } else {
                "more would not help"
            };
            ensure!(
                steps < most_steps && left < last_norm,
                NotConverged,
                op,
                "after {steps} steps the residual is {left:.3e}, which is {:.3e} of b and not within {tolerance:e}; {why}",
                left / b_norm
            );

            let goal = Goal {
                residual: (goal / unit).max(epsilon::<T>()),
                most_steps: most_steps - steps,
            };
            let outcome = run(times, residual, goal)?;
            steps += outcome.steps;
            ensure!(
                outcome.status != Status::NotPositiveDefinite,
                Argument,
                op,
                "the matrix is not positive definite, as step {} shows",
                steps + 1
            );
            ensure!(
                outcome.status != Status::NotFinite,
                Argument,
                op,
                "the matrix is not finite, or its products overflow"
            );
            solution.axpy(T::from_f64(unit), &outcome.solution)?;
            (residual, last_norm, matrix_norm) =
                (b.sub(&times(&solution)?)?, left, outcome.matrix_norm.max(matrix_norm));
        }
    }
}

fn norm<T: Float>(vector: &Line<T>) -> Result<f64> {
    Ok(vector.norm(Norm::L2)?.cast())
}

/// Dividing by it rounds nothing.
fn power_of_two_below(norm: f64) -> f64 {
    f64::from_bits(norm.to_bits() & f64::INFINITY.to_bits())
}

fn epsilon<T: Float>() -> f64 {
    T::EPSILON.cast()
}

/// Never waits.
impl<T: Float> fmt::Debug for Iterative<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an iterative solve to within {:e} of {:?}", self.tolerance, self.b)
    }
}
