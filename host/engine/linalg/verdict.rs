//! What kernels find wrong with matrices, and the errors that it makes.

use std::sync::{Arc, OnceLock};

use warpmat_kernels::linalg::factors::Status;
use warpmat_kernels::linalg::factors::checks::{THREADS, Upper, check_diagonal, check_upper};
use warpmat_kernels::linalg::products::Sweep;
use warpmat_kernels::{Floating, Scalar};
use warpmat_std::Divisor;

use super::Window;
use super::square::Square;
use crate::device::{Buffer, Scratch};
use crate::engine::Shipped;
use crate::error::the_matrix;
use crate::{Deferred, Device, Error, Field, Result};

/// Of two that one matrix fails, the earlier is reported.
#[derive(Clone, Copy)]
pub(crate) enum Check {
    Finite,
    /// The same for right-hand sides.
    FiniteSides,
    Symmetric,
    /// The other triangle of a factor is zero.
    Triangular,
    /// Cholesky's pivots are positive.
    Definite,
    /// None is zero or NaN.
    Pivots,
    Condition,
    Converged,
}

const CHECKS: [Check; 8] = {
    use Check::*;
    [Finite, FiniteSides, Symmetric, Triangular, Definite, Pivots, Condition, Converged]
};

/// Where kernels note the first place that fails each check. A clone is the same notes.
#[derive(Clone)]
pub(crate) struct Verdict(Arc<Notes>);

struct Notes {
    device: Device,
    square: Square,
    first_bad: Scratch<u64>,
    /// They are read once, unless a replay may write them again.
    known: Option<OnceLock<Vec<u64>>>,
}

impl Verdict {
    pub fn new(device: &Device, square: Square) -> Result<Self> {
        let first_bad = Scratch::filled(device, CHECKS.len(), Status::ALL_GOOD as u8)?;
        let known = (!device.is_recording()).then(OnceLock::new);
        Ok(Self(Arc::new(Notes { device: device.clone(), square, first_bad, known })))
    }

    pub fn status(&self, check: Check) -> Status {
        let first_bad = self.0.first_bad.ptr_mut().at(check as usize);
        Status { first_bad, order: self.0.square.order as u64, origin: 0 }
    }

    /// Checks the diagonals of `a`. Like the other checks, it takes this verdict's own matrices.
    pub fn require_pivots<T: Field>(&self, a: Window<T>) -> Result<()> {
        let Notes { device, square, .. } = &*self.0;
        let arguments = (a, Divisor::new(square.order.max(1) as u64), self.status(Check::Pivots));
        let blocks = square.lines().div_ceil(THREADS as usize);
        // SAFETY: that is the order of the matrices.
        unsafe { device.launch(check_diagonal::<T>::kernel(), blocks, arguments) }
    }

    pub fn require_symmetric<T: Field>(&self, a: Window<T>) -> Result<()> {
        // Half the digits, as an inverse by LU loses symmetry with its condition.
        let tolerance = T::Modulus::EPSILON.cast::<f64>().sqrt();
        self.require_upper(a, Upper::Mirrored(tolerance), Check::Symmetric)
    }

    pub fn require_lower<T: Field>(&self, a: Window<T>) -> Result<()> {
        self.require_upper(a, Upper::Zero, Check::Triangular)
    }

    fn require_upper<T: Field>(&self, a: Window<T>, upper: Upper, check: Check) -> Result<()> {
        let sweep = Sweep::over(a);
        let arguments = (a, sweep, upper, self.status(check));
        // SAFETY: the sweep is over these square matrices.
        unsafe { self.0.device.launch(check_upper::<T>::kernel(), sweep.blocks(), arguments) }
    }

    pub fn defer<V>(self, op: &'static str, value: V) -> Deferred<V> {
        Deferred::new(value, move || self.0.check(op))
    }
}

impl Notes {
    fn read(&self) -> Result<Vec<u64>> {
        let read = || self.first_bad.read(0..CHECKS.len());
        let Some(known) = &self.known else { return read() };
        if let Some(places) = known.get() {
            return Ok(places.clone());
        }
        let places = self.device.unrecorded(read)?;
        Ok(known.get_or_init(|| places).clone())
    }

    fn check(&self, op: &'static str) -> Result<()> {
        let Square { batch, order, .. } = self.square;
        let failed = CHECKS.into_iter().zip(self.read()?).filter(|it| it.1 != Status::ALL_GOOD);
        let Some((check, place)) = failed.min_by_key(|&(_, place)| place as usize / order) else {
            return Ok(());
        };
        let (matrix, pivot) = (batch.map(|_| place as usize / order), place as usize % order);
        let wrong = |fault: String| Error::Argument { op, problem: the_matrix(matrix) + &fault };
        Err(match check {
            Check::Finite => {
                wrong(" is not finite: it holds a NaN or an infinity, or its norm overflows".into())
            }
            Check::FiniteSides => {
                wrong(" has a right-hand side that holds a NaN or an infinity".into())
            }
            Check::Converged => Error::NotConverged {
                op,
                problem: format!("the iteration for {} did not converge", the_matrix(matrix)),
            },
            Check::Symmetric => wrong(format!(
                " is not symmetric: row {pivot} does not mirror column {pivot}; use `slogdet` for \
                 any matrix, or `cholesky_factor` to read one triangle"
            )),
            Check::Triangular => wrong(format!(
                " is no factor in that triangle: the other is not zero at row or column {pivot}; \
                 name the triangle that holds the factor, or make one with `cholesky_factor`"
            )),
            Check::Definite => Error::NotPositiveDefinite { op, matrix, pivot },
            Check::Pivots | Check::Condition => Error::Singular { op, matrix, pivot },
        })
    }
}

/// The verdict on the condition of a factor object.
pub(crate) enum Judgement {
    Once(OnceLock<Verdict>),
    /// An earlier recording may write the factors at any time.
    EachTime,
}

impl Judgement {
    /// Factors that a replay makes anew are judged with them. Others are left until they are used.
    pub fn new(factors: &Buffer, judge: impl FnOnce() -> Result<Verdict>) -> Result<Self> {
        Ok(if factors.is_in_finished_recording() {
            Self::EachTime
        } else if factors.device().is_recording() {
            Self::Once(judge()?.into())
        } else {
            Self::Once(OnceLock::new())
        })
    }

    pub fn verdict(
        &self,
        device: &Device,
        judge: impl FnOnce() -> Result<Verdict>,
    ) -> Result<Verdict> {
        let Self::Once(known) = self else { return judge() };
        if let Some(verdict) = known.get() {
            return Ok(verdict.clone());
        }
        let verdict = device.unrecorded(judge)?;
        Ok(known.get_or_init(|| verdict).clone())
    }
}
