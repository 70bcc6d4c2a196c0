//! The Cholesky factorisation: panels by one kernel, and the columns after them by products.

use warpmat_kernels::Value;
use warpmat_kernels::linalg::factors::Status;
use warpmat_kernels::linalg::factors::cholesky_panel::{SIDE, WIDTH, cholesky_panel, shared_bytes};
use warpmat_kernels::linalg::factors::cholesky_small::{THREADS, cholesky_small};

use super::condition::{Condition, Inverse};
use super::square::Square;
use super::tuning::first_step;
use super::verdict::{Check, Verdict};
use super::{Part, Window, gemm, solve, window};
use crate::device::{Grid, Limits};
use crate::engine::Shipped;
use crate::{Array, ArrayRef, Device, Field, Float, Result, Triangle};

const PANEL: i64 = WIDTH as i64;
/// The rows of the largest matrix that the registers of a team of threads hold.
const fn small_order<T>() -> i64 {
    if size_of::<T>() > size_of::<f64>() { 16 } else { 32 }
}

/// The matrices, turned so that `triangle` is the lower one.
pub(crate) fn as_lower<T: Field, R>(a: &ArrayRef<T, R>, triangle: Triangle) -> Window<T> {
    if triangle == Triangle::Lower { window(a) } else { window(a).adjoint() }
}

pub(crate) fn factor_in_place<T: Field, R>(
    square: Square,
    a: &mut ArrayRef<T, R>,
    triangle: Triangle,
) -> Result<Verdict> {
    let verdict = Verdict::new(a.device(), square)?;
    // SAFETY: the matrices are square, and held mutably.
    unsafe { factor_whole(a.device(), as_lower(a, triangle), verdict.status(Check::Definite)) }?;
    Ok(verdict)
}

pub(crate) fn new_factor<T: Field, R>(
    square: Square,
    a: &ArrayRef<T, R>,
    triangle: Triangle,
) -> Result<(Array<T, R>, Verdict)> {
    let (dev, verdict) = (a.device(), Verdict::new(a.device(), square)?);
    let status = verdict.status(Check::Definite);
    // SAFETY: the copy, or else the one panel, writes every element of the new square matrices.
    unsafe {
        let mut factor = Array::uninit(square.op, dev, a.shape())?;
        let l = as_lower(&factor, triangle);
        let source = as_lower(a, triangle);
        if l.columns <= small_order::<T>() {
            factor_small(dev, l, source, status)?;
        } else if l.columns <= PANEL && !T::IS_COMPLEX {
            factor_panel(dev, l.of_parts(0), source.of_parts(0), status)?;
        } else {
            factor.copy_from(a)?;
            factor_whole(dev, l, status)?;
        }
        Ok((factor, verdict))
    }
}

/// # Safety
/// `a` must be writable square matrices on `dev`.
unsafe fn factor_whole<T: Field>(dev: &Device, a: Window<T>, status: Status) -> Result<()> {
    // SAFETY: as the caller promises.
    unsafe {
        if const { T::IS_COMPLEX } {
            // The factor of the conjugate is the conjugate of the factor.
            factor_halves(dev, Window { is_conjugate: false, ..a }, status)
        } else {
            factor_columns(dev, a.of_parts(0), status)
        }
    }
}

/// For complex numbers, of which the registers of a block hold no panel.
///
/// # Safety
/// As [`factor_whole`].
unsafe fn factor_halves<T: Field>(dev: &Device, a: Window<T>, status: Status) -> Result<()> {
    if a.rows <= small_order::<T>() {
        // SAFETY: as the caller promises.
        return unsafe { factor_small(dev, a, a, status) };
    }
    let (cut, one, zero) =
        ((a.rows as u64).next_power_of_two() as i64 / 2, T::Modulus::ONE, Value::ZERO);
    let [first, beside] = [0..cut, cut..a.rows].map(|columns| a.block(0..cut, columns));
    let [below, rest] = [0..cut, cut..a.rows].map(|columns| a.block(cut..a.rows, columns));
    // SAFETY: the four blocks lie apart, and the last product only writes zeros.
    unsafe {
        factor_halves(dev, first, status)?;
        solve(dev, first.conjugate().only(Part::LOWER), below.t())?;
        gemm(dev, -one, below, below.adjoint(), one, rest.only(Part::LOWER))?;
        factor_halves(dev, rest, status.starting_at(0, cut as usize))?;
        gemm(dev, zero, first, beside, zero, beside)
    }
}

/// # Safety
/// `target` must be writable square matrices of at most [`small_order`] rows, and `source` of its shape.
unsafe fn factor_small<T: Field>(
    dev: &Device,
    target: Window<T>,
    source: Window<T>,
    status: Status,
) -> Result<()> {
    let launch = match target.rows {
        0 => return Ok(()),
        1..=4 => launch_small::<T, 1, 4>,
        _ if const { small_order::<T>() == 16 } => launch_small::<T, 4, 4>,
        _ => launch_small::<T, 4, 8>,
    };
    // SAFETY: as the caller promises.
    unsafe { launch(dev, target, source, status) }
}

/// Factors `a`, which the columns before it have been applied to.
///
/// # Safety
/// `a` must be some columns of writable square matrices on `dev`, from their diagonal down.
unsafe fn factor_columns<T: Float>(
    dev: &Device,
    mut a: Window<T>,
    mut status: Status,
) -> Result<()> {
    if a.is_empty() {
        return Ok(());
    }
    while a.columns > PANEL {
        let step = first_step(a.columns, PANEL);
        let (below, rest) =
            (a.block(step..a.rows, 0..step), a.block(step..a.rows, step..a.columns));
        let beside = below.row_block(0..rest.columns).t();
        // SAFETY: the first columns are such columns too, and lie apart from the rest.
        unsafe {
            factor_columns(dev, a.column_block(0..step), status)?;
            gemm(dev, -T::ONE, below, beside, T::ONE, rest.only(Part::LOWER))?;
        }
        (a, status) = (rest, status.starting_at(0, step as usize));
    }
    // SAFETY: as the caller promises.
    unsafe { factor_panel(dev, a, a, status) }
}

fn short_blocks_fit_one_wave(matrices: usize, rows: usize, limits: Limits) -> bool {
    rows.div_ceil(2 * SIDE as usize) * matrices <= limits.multiprocessors
}

/// Picks the kernel that spreads the panel best.
///
/// # Safety
/// `target` must be as for [`factor_columns`] and at most [`PANEL`] wide, and `source` of its shape.
unsafe fn factor_panel<T: Float>(
    dev: &Device,
    target: Window<T>,
    source: Window<T>,
    status: Status,
) -> Result<()> {
    let (matrices, below) = (target.count as usize, (target.rows - target.columns) as usize);
    let launch = match target.rows {
        rows if rows <= small_order::<T>() => factor_small,
        _ if short_blocks_fit_one_wave(matrices, below, dev.limits()) => launch_panel::<T, 2>,
        _ => launch_panel::<T, 4>,
    };
    // SAFETY: as the caller promises.
    unsafe { launch(dev, target, source, status) }
}

/// # Safety
/// As [`factor_small`], and the matrices must fit the team.
unsafe fn launch_small<T: Field, const TEAM_SIDE: u32, const SPAN: usize>(
    dev: &Device,
    target: Window<T>,
    source: Window<T>,
    status: Status,
) -> Result<()> {
    let blocks = (target.count as usize).div_ceil((THREADS / TEAM_SIDE.pow(2)) as usize);
    // SAFETY: there is a team for each matrix; the caller vouches for the windows.
    unsafe {
        dev.launch(cholesky_small::<T, TEAM_SIDE, SPAN>::kernel(), blocks, (target, source, status))
    }
}

/// # Safety
/// As [`factor_panel`].
unsafe fn launch_panel<T: Float, const BELOW: usize>(
    dev: &Device,
    target: Window<T>,
    source: Window<T>,
    status: Status,
) -> Result<()> {
    let (matrices, below) = (target.count as usize, (target.rows - target.columns) as usize);
    let blocks = below.div_ceil(SIDE as usize * BELOW).max(1);
    // Blocks that share a matrix need a counter.
    let at_once = if blocks == 1 { i32::MAX as usize } else { Device::COUNTERS };
    for first in (0..matrices).step_by(at_once) {
        let grid = Grid::from(at_once.min(matrices - first) * blocks)
            .shared_bytes(shared_bytes::<T>(BELOW));
        let [target, source] = [target, source].map(|a| a.of_batch(first as i64));
        let arguments =
            (target, source, blocks as u32, dev.counters(), status.starting_at(first, 0));
        // SAFETY: the blocks cover the rows; the caller vouches for the windows.
        unsafe { dev.launch(cholesky_panel::<T, BELOW>::kernel(), grid, arguments) }?;
    }
    Ok(())
}

pub(crate) fn judge<T: Field>(factor: &ArrayRef<T>, triangle: Triangle) -> Result<Verdict> {
    let (dev, square) = (factor.device(), Square::of("solve", factor.shape())?);
    let (verdict, l) = (Verdict::new(dev, square)?, as_lower(factor, triangle));
    verdict.require_pivots(l)?;
    Condition::of_cholesky(dev, square, l)?.judge(Inverse::BySolving, &verdict)?;
    Ok(verdict)
}

/// Overwrites `b` with the solution for the matrices that have these factors.
pub(crate) fn substitute<T: Field>(
    factor: &ArrayRef<T>,
    triangle: Triangle,
    b: &mut ArrayRef<T>,
) -> Result<()> {
    let (dev, l) = (factor.device(), as_lower(factor, triangle));
    let x = Square::of("solve", factor.shape())?.sides(dev, b)?;
    // SAFETY: the sides fit the factors, and are held mutably.
    unsafe {
        solve(dev, l.only(Part::LOWER), x)?;
        solve(dev, l.adjoint().only(Part::UPPER), x)
    }
}

/// Overwrites `a` with L⁻¹ A L⁻ᴴ, which has the eigenvalues of A x = λ L Lᴴ x.
pub(crate) fn whiten<T: Field>(
    factor: &ArrayRef<T>,
    triangle: Triangle,
    a: &mut ArrayRef<T>,
) -> Result<()> {
    let (dev, l, a) = (factor.device(), as_lower(factor, triangle).only(Part::LOWER), window(a));
    assert_eq!([a.count, a.rows, a.columns], [l.count, l.rows, l.rows]);
    // SAFETY: the matrices fit the factors on both sides, and are held mutably.
    unsafe {
        solve(dev, l, a)?;
        solve(dev, l.conjugate(), a.t())
    }
}

/// Overwrites `y` with L⁻ᴴ Y, which turns the eigenvectors of that back.
pub(crate) fn unwhiten<T: Field>(
    factor: &ArrayRef<T>,
    triangle: Triangle,
    y: &mut ArrayRef<T>,
) -> Result<()> {
    let (u, y) = (as_lower(factor, triangle).adjoint().only(Part::UPPER), window(y));
    assert_eq!([y.count, y.rows], [u.count, u.rows]);
    // SAFETY: the matrices fit the factors, and are held mutably.
    unsafe { solve(factor.device(), u, y) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_card_gets_tall_blocks_sooner() {
        let fit = |rows| {
            Limits::of_three_sizes().map(|limits| short_blocks_fit_one_wave(1, rows, limits))
        };
        assert_eq!(fit(SIDE as usize), [true; 3]);
        assert_eq!(fit(100 * SIDE as usize), [false, false, true]);
    }
}
