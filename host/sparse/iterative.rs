//! Conjugate gradients and LSQR.

use std::fmt;

use super::Csr;
use super::refine::{Method, Problem, epsilon};
use crate::engine::sparse::Product;
use crate::error::ensure;
use crate::{ArrayRef, Error, Float, Rank, Result, Vector, ix};

/// By default there are ten steps for each unknown, within these bounds.
const STEPS_PER_UNKNOWN: usize = 10;
const DEFAULT_STEPS: [usize; 2] = [100, 100_000];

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
    orthogonality: f64,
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
        let (tolerance, orthogonality) = (epsilon::<T>().sqrt(), epsilon::<T>());
        Self { b, guess: None, tolerance, orthogonality, max_steps: None }
    }

    /// Stops once the norm of the residual is within this fraction of that of b. The default is the square root of the
    /// type's epsilon: 1.5e-8 for `f64`, and 3.5e-4 for `f32`.
    #[doc(alias = "rtol")]
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Lets [`lsqr`](Self::lsqr) stop once ‖Aᵀ r‖ is within this fraction of ‖A‖ ‖r‖. The default is the type's epsilon.
    /// More saves steps, but loses the parts of x whose singular values lie below that fraction of the largest.
    #[doc(alias = "atol")]
    pub fn orthogonality(self, orthogonality: f64) -> Self {
        Self { orthogonality, ..self }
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

    /// Conjugate gradients with a Jacobi preconditioner, for a symmetric, positive definite matrix, or a
    /// semidefinite one that has b in its range. Waits.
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
        self.solve(OP, Method::Cg(weights), &mut self.checked(OP, times, len), len)
    }

    /// LSQR, for a matrix of any shape and rank: the x with the least residual, and of those the nearest to the guess. It
    /// also stops once the residual is [orthogonal](Self::orthogonality) to the columns. Waits.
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
        let (given, transposed_times) =
            (self.orthogonality, &mut self.checked(OP, transposed_times, columns));
        ensure!(given >= 0.0, Argument, OP, "the orthogonality {given} is not zero or more");
        let method = Method::Lsqr { transposed_times, orthogonality: given.max(epsilon::<T>()) };
        self.solve(OP, method, &mut self.checked(OP, times, self.b.size()), columns)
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
        let may_be_definite = diagonal.greater_equal(T::ZERO)?;
        if !may_be_definite.all()? {
            let row = may_be_definite.argmin()?;
            let element = diagonal.slice(ix![row])?.item()?;
            let problem = format!(
                "the matrix is not positive definite: its diagonal has {element} in row {row}"
            );
            return Err(Error::Argument { op, problem });
        }
        // A row of zeros, as of a node with no edges, leaves a matrix semidefinite.
        diagonal.equal(T::ZERO)?.select(T::ONE, diagonal)?.recip()
    }

    fn solve<'b>(
        &'b self,
        op: &'static str,
        method: Method<'b, T>,
        times: Product<'b, T>,
        unknowns: usize,
    ) -> Result<Solved<T>> {
        let Self { b, guess, tolerance, .. } = *self;
        ensure!(tolerance >= 0.0, Argument, op, "the tolerance {tolerance} is not zero or more");
        guess.map_or(Ok(()), |guess| self.require_vector(op, "the guess", guess, unknowns))?;
        let by_default =
            unknowns.saturating_mul(STEPS_PER_UNKNOWN).clamp(DEFAULT_STEPS[0], DEFAULT_STEPS[1]);
        let most_steps = self.max_steps.unwrap_or(by_default);
        Problem { op, method, times, b, unknowns, tolerance, most_steps }.solve(guess)
    }
}

/// Never waits.
impl<T: Float> fmt::Debug for Iterative<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an iterative solve to within {:e} of {:?}", self.tolerance, self.b)
    }
}
