//! LU of balanced matrices, and the solutions and inverses that follow from it.

use warpmat_kernels::linalg::factors::Status;
use warpmat_kernels::linalg::factors::lu_medium::{self, solve_medium};
use warpmat_kernels::linalg::factors::lu_small::{Goal, MAX_ORDER, max_solved_order};
use warpmat_kernels::linalg::factors::permute::{Sides, THREADS, pivoted_sides};
use warpmat_kernels::linalg::factors::scaling::{Rescaling, Units};
use warpmat_std::launcher::Kernel;
use warpmat_std::{Global, GlobalMut};

use super::balance::{Balanced, balance, rescale};
use super::condition::{Condition, Inverse};
use super::elimination::{Interchanges, eliminate, factor_small};
use super::square::Square;
use super::tuning::{LU_BATCH_FOR_BLOCKS, LU_BLOCKS_AT_ONCE, LU_ORDER_FOR_BLOCKS};
use super::verdict::{Check, Verdict};
use super::{Part, Window, solve, window};
use crate::device::{Grid, Limits};
use crate::engine::Shipped;
use crate::{Array, ArrayRef, Deferred, Field, Float, Result};

pub(crate) fn new_factors<T: Field, R>(
    square: Square,
    a: &ArrayRef<T>,
) -> Result<(Array<T, R>, Interchanges, Verdict)> {
    // SAFETY: `factor` writes every element.
    let mut factors = unsafe { Array::uninit(square.op, a.device(), a.shape()) }?;
    let (interchanges, verdict) = factor(square, Some(a), factors.any_rank_mut())?;
    Ok((factors, interchanges, verdict))
}

/// Writes the factors of `source` to `target`, which with no source holds the matrices itself.
pub(crate) fn factor<T: Field>(
    square: Square,
    source: Option<&ArrayRef<T>>,
    target: &mut ArrayRef<T>,
) -> Result<(Interchanges, Verdict)> {
    // The kernel for small matrices balances them itself.
    if square.order <= MAX_ORDER {
        source.map_or(Ok(()), |source| target.copy_from(source))?;
        return eliminate(square, target);
    }
    let units = balance(square, source, target, true)?;
    let (interchanges, verdict) = eliminate(square, target)?;
    let (factors, rescaling) =
        (window(target), Rescaling::Factors(interchanges.permutation.data()));
    // SAFETY: the factors are held mutably, and the rest was made for them.
    unsafe { rescale(target.device(), factors, factors, &units, rescaling) }?;
    Ok((interchanges, verdict))
}

pub(crate) fn judge<T: Field>(factors: &ArrayRef<T>) -> Result<Verdict> {
    let (dev, square) = (factors.device(), Square::of("solve", factors.shape())?);
    let verdict = Verdict::new(dev, square)?;
    verdict.require_pivots(window(factors))?;
    Condition::of_lu(dev, square, window(factors), None)?.judge(Inverse::BySolving, &verdict)?;
    Ok(verdict)
}

/// Checks `b`, for which `None` stands for the identity. Returns it as kernels take it, and the
/// shape of the solution.
fn sides<'a, T: Field>(
    square: Square,
    a: &'a ArrayRef<T>,
    b: Option<&'a ArrayRef<T>>,
) -> Result<(Sides<T>, &'a [usize])> {
    let shaped = b.unwrap_or(a);
    let sides = Sides { b: square.sides(a.device(), shaped)?, is_identity: b.is_none() };
    Ok((sides, shaped.shape()))
}

pub(crate) fn factor_and_solve<T: Field, Q>(
    square: Square,
    a: &ArrayRef<T>,
    b: Option<&ArrayRef<T>>,
) -> Result<Deferred<Array<T, Q>>> {
    let (sides, shape) = sides(square, a, b)?;
    let (dev, order, columns) = (a.device(), square.order, sides.columns() as usize);
    let is_small = order <= max_solved_order::<T>() && columns <= MAX_ORDER;
    let medium = if const { T::IS_COMPLEX } {
        None
    } else {
        medium_kernel::<T::Modulus>(square, columns, dev.limits())
    };
    if !is_small && medium.is_none() {
        return balance_and_solve(square, a, b);
    }
    let verdict = Verdict::new(dev, square)?;
    let [pivots, condition] = [Check::Pivots, Check::Condition].map(|check| verdict.status(check));
    // SAFETY: the launch writes every element. The matrices fit its kernel, and the sides and `x` fit them.
    let x = unsafe {
        let mut x = Array::uninit(square.op, dev, shape)?;
        if let Some(kernel) = medium {
            let grid =
                Grid::from(square.matrices()).shared_bytes(lu_medium::shared_bytes::<T>(order));
            let sides = Sides { b: sides.b.of_parts(0), is_identity: sides.is_identity };
            dev.launch(
                kernel,
                grid,
                (window(a).of_parts(0), sides, x.data_mut().cast(), pivots, condition),
            )?;
        } else if !square.is_empty() {
            factor_small(dev, window(a), Goal::Solutions(x.data_mut(), sides, condition), pivots)?;
        }
        x
    };
    Ok(verdict.defer(square.op, x))
}

type Medium<T> = Kernel<(Window<T>, Sides<T>, GlobalMut<T>, Status, Status)>;

/// The kernel in which a block takes each matrix, if that is the quickest way to so many `columns` of solutions.
fn medium_kernel<T: Float>(square: Square, columns: usize, limits: Limits) -> Option<Medium<T>> {
    let (order, matrices) = (square.order, square.matrices());
    let fits = lu_medium::shared_bytes::<T>(order) + lu_medium::STATIC_BYTES <= limits.shared_bytes;
    let kernel = match order.div_ceil(lu_medium::max_order(1)) {
        _ if !fits || columns > order => return None,
        1 if order > LU_ORDER_FOR_BLOCKS
            && matrices <= LU_BLOCKS_AT_ONCE * limits.multiprocessors =>
        {
            solve_medium::<T, 2>::kernel
        }
        2 => solve_medium::<T, 2>::kernel,
        3 => solve_medium::<T, 3>::kernel,
        4 if matrices >= LU_BATCH_FOR_BLOCKS => solve_medium::<T, 4>::kernel,
        5 if matrices >= LU_BATCH_FOR_BLOCKS => solve_medium::<T, 5>::kernel,
        _ => return None,
    };
    Some(kernel())
}

/// `b` must fit.
fn balance_and_solve<T: Field, Q>(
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
pub(crate) fn with_factors<T: Field, Q>(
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
