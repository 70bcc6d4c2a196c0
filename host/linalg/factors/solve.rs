//! Solving and inverting general matrices, by LU.

use warpmat_kernels::linalg::factors::lu_small::{Goal, MAX_ORDER};
use warpmat_kernels::linalg::factors::permute::{Sides, THREADS, pivoted_sides};

use warpmat_kernels::linalg::factors::scaling::{Rescaling, Units};
use warpmat_std::Global;

use super::balance::{Balanced, rescale};
use super::condition::{Condition, Inverse};
use super::elimination::factor_small;
use crate::instances::Shipped;
use crate::linalg::products::{Part, solve, window};
use crate::linalg::square::Square;
use crate::linalg::verdict::{Check, Verdict};
use crate::{Array, ArrayRef, Deferred, Float, Result};

impl<T: Float, R> ArrayRef<T, R> {
    /// The X with A X = B, by LU with partial pivoting. Waits.
    ///
    /// For an n x n matrix, `b` has shape `[n]` or `[n, k]`. For a batch of them, it has the batch's
    /// axis before those. X has the shape of `b`. To solve with one A many times, keep its
    /// [`lu`](Self::lu).
    ///
    /// # Errors
    /// If the shapes do not fit; [`Singular`](crate::Error::Singular) if A is so to working precision,
    /// in whatever units its rows and columns are.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[0.0, 2.0, 4.0, 1.0])?;
    /// assert_eq!(a.solve(&dev.vector(&[6.0, 7.0])?)?.to_vec()?, [1.0, 3.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn solve<Q>(&self, b: &ArrayRef<T, Q>) -> Result<Array<T, Q>> {
        self.solve_deferred(b)?.wait()
    }

    /// As [`solve`](Self::solve), but does not wait.
    ///
    /// # Errors
    /// If the shapes do not fit. Whether A is singular is the verdict.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let singular = dev.matrix([2, 2], &[1.0, 2.0, 2.0, 4.0])?;
    /// assert!(singular.solve_deferred(&dev.vector(&[8.0, 12.0])?)?.check().is_err());
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn solve_deferred<Q>(&self, b: &ArrayRef<T, Q>) -> Result<Deferred<Array<T, Q>>> {
        factor_and_solve(Square::of("solve", self.shape())?, self.any_rank(), Some(b.any_rank()))
    }

    /// The inverse of a square matrix, or of each in a batch of rank 3. Waits.
    ///
    /// To apply an inverse, [`solve`](Self::solve) is quicker and more accurate.
    ///
    /// # Errors
    /// As `solve`.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// assert_eq!(a.inverse()?.to_vec()?, [0.3125, -0.125, -0.125, 0.25]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn inverse(&self) -> Result<Array<T, R>> {
        self.inverse_deferred()?.wait()
    }

    /// As [`inverse`](Self::inverse), but does not wait.
    ///
    /// # Errors
    /// If the matrices are not square. Whether A is singular is the verdict.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// assert_eq!(a.inverse_deferred()?.wait()?.to_vec()?, [0.3125, -0.125, -0.125, 0.25]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn inverse_deferred(&self) -> Result<Deferred<Array<T, R>>> {
        factor_and_solve(Square::of("inverse", self.shape())?, self.any_rank(), None)
    }
}

/// Checks `b`, for which `None` stands for the identity. Returns it as kernels take it, and the
/// shape of the solution.
fn sides<'a, T: Float>(
    square: Square,
    a: &'a ArrayRef<T>,
    b: Option<&'a ArrayRef<T>>,
) -> Result<(Sides<T>, &'a [usize])> {
    let shaped = b.unwrap_or(a);
    let sides = Sides { b: square.sides(a.device(), shaped)?, is_identity: b.is_none() };
    Ok((sides, shaped.shape()))
}

fn factor_and_solve<T: Float, Q>(
    square: Square,
    a: &ArrayRef<T>,
    b: Option<&ArrayRef<T>>,
) -> Result<Deferred<Array<T, Q>>> {
    let (sides, shape) = sides(square, a, b)?;
    if square.order.max(sides.columns() as usize) > MAX_ORDER {
        return balance_and_solve(square, a, b);
    }
    let verdict = Verdict::new(a.device(), square)?;
    // SAFETY: the launch writes every element.
    let mut x = unsafe { Array::uninit(square.op, a.device(), shape) }?;
    if !square.is_empty() {
        let goal = Goal::Solutions(x.data_mut(), sides, verdict.status(Check::Condition));
        // SAFETY: the matrices are small, and the sides and `x` fit them.
        unsafe { factor_small(a.device(), window(a), goal, verdict.status(Check::Pivots)) }?;
    }
    Ok(verdict.defer(square.op, x))
}

/// `b` must fit.
fn balance_and_solve<T: Float, Q>(
    square: Square,
    a: &ArrayRef<T>,
    b: Option<&ArrayRef<T>>,
) -> Result<Deferred<Array<T, Q>>> {
    let (dev, Balanced { factors, interchanges, units, verdict }) =
        (a.device(), Balanced::new(square, a)?);
    let permutation = &interchanges.permutation;
    let x: Array<T, Q> = with_factors(square, &factors, permutation, b, b.map(|_| units.ptr()))?;
    let columns = square.sides(dev, x.any_rank())?;
    let (inverse, origins, rescaling) = match b {
        Some(_) => (Inverse::BySolving, None, Rescaling::Solution),
        None => (Inverse::Known(columns), Some(permutation.data()), Rescaling::Inverse),
    };
    Condition::of_lu(dev, square, window(&factors), origins)?.judge(inverse, &verdict)?;
    // SAFETY: `x` is new, and has a row for each of the units.
    unsafe { rescale(dev, columns, columns, &units, rescaling) }?;
    Ok(verdict.defer(square.op, x))
}

/// X = U⁻¹ L⁻¹ P B, where the rows of B are measured in `units`, if there are any.
pub(super) fn with_factors<T: Float, Q>(
    square: Square,
    factors: &ArrayRef<T>,
    permutation: &ArrayRef<i64>,
    b: Option<&ArrayRef<T>>,
    units: Option<Global<Units>>,
) -> Result<Array<T, Q>> {
    let (dev, (sides, shape)) = (factors.device(), sides(square, factors, b)?);
    // SAFETY: the launch writes every element.
    let mut x: Array<T, Q> = unsafe { Array::uninit(square.op, dev, shape) }?;
    let len = x.size();
    let arguments = (
        x.data_mut(),
        len as u64,
        sides,
        permutation.data(),
        units.unwrap_or(Global::from_address(0)),
    );
    let columns = square.sides(dev, x.any_rank())?;
    // SAFETY: the new `x` has the shape of the sides, and the permutation picks among their rows.
    unsafe {
        dev.launch(pivoted_sides::<T>::kernel(), len.div_ceil(THREADS as usize), arguments)?;
        solve(dev, window(factors).only(Part::UNIT_LOWER), columns)?;
        solve(dev, window(factors).only(Part::UPPER), columns)?;
    }
    Ok(x)
}
