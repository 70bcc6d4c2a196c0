//! The Cholesky factorisation: panels by one kernel, and the columns after them by products.

use warpmat_kernels::linalg::factors::Status;
use warpmat_kernels::linalg::factors::cholesky_panel::{SIDE, WIDTH, cholesky_panel, shared_bytes};
use warpmat_kernels::linalg::factors::cholesky_small::{THREADS, cholesky_small};

use super::tuning::first_step;
use crate::device::Grid;
use crate::instances::Shipped;
use crate::linalg::products::{Part, Window, gemm, window};
use crate::linalg::square::Square;
use crate::linalg::verdict::{Check, Verdict};
use crate::{Array, ArrayRef, Deferred, Device, Float, Result, Triangle};

const PANEL: i64 = WIDTH as i64;

impl<T: Float, R> ArrayRef<T, R> {
    /// The Cholesky factor of a symmetric positive definite matrix A, or of each in a batch of rank
    /// 3: the lower L with A = L Lᵀ, or the upper U with A = Uᵀ U. Waits.
    ///
    /// Only the named triangle of A counts. The other one of the result is zero. To solve with it,
    /// use [`cholesky_factor`](Self::cholesky_factor).
    ///
    /// # Errors
    /// If the matrices are not square; [`NotPositiveDefinite`](crate::Error::NotPositiveDefinite)
    /// with the first pivot that is not a positive finite number.
    ///
    /// ```
    /// # use warpmat::{Device, Triangle};
    /// # let dev = Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 10.0])?;
    /// assert_eq!(a.cholesky(Triangle::Upper)?.to_vec()?, [2.0, 1.0, 0.0, 3.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cholesky(&self, triangle: Triangle) -> Result<Array<T, R>> {
        self.cholesky_deferred(triangle)?.wait()
    }

    /// As [`cholesky`](Self::cholesky), but does not wait.
    ///
    /// # Errors
    /// If the matrices are not square. A bad pivot is the verdict.
    ///
    /// ```
    /// # use warpmat::Triangle::Lower;
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// let factor = a.cholesky_deferred(Lower)?;
    /// assert_eq!(factor.value().to_vec()?, [2.0, 0.0, 1.0, 2.0]);
    /// factor.check()?;
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cholesky_deferred(&self, triangle: Triangle) -> Result<Deferred<Array<T, R>>> {
        let square = Square::of("cholesky", self.shape())?;
        let (factor, verdict) = new_factor(square, self, triangle)?;
        Ok(verdict.defer(square.op, factor))
    }

    /// Overwrites A with its [`cholesky`](Self::cholesky) factor, and needs no other memory. Waits.
    ///
    /// # Errors
    /// As `cholesky`. A is then lost: the columns of L, or rows of U, before the bad pivot are right,
    /// and the rest is unspecified. The good matrices of a batch are factored all the same.
    ///
    /// ```
    /// # use warpmat::Triangle::Lower;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// a.cholesky_in_place(Lower)?;
    /// assert_eq!(a.to_vec()?, [2.0, 0.0, 1.0, 2.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cholesky_in_place(&mut self, triangle: Triangle) -> Result<()> {
        self.cholesky_in_place_deferred(triangle)?.wait()
    }

    /// As [`cholesky_in_place`](Self::cholesky_in_place), but does not wait.
    ///
    /// # Errors
    /// If the matrices are not square. A bad pivot is the verdict.
    ///
    /// ```
    /// # use warpmat::Triangle::Lower;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut a = dev.matrix([1, 1], &[-1.0])?;
    /// assert!(a.cholesky_in_place_deferred(Lower)?.check().is_err());
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cholesky_in_place_deferred(&mut self, triangle: Triangle) -> Result<Deferred<()>> {
        let square = Square::of("cholesky_in_place", self.shape())?;
        Ok(factor_in_place(square, self, triangle)?.defer(square.op, ()))
    }
}

/// The matrices, turned so that `triangle` is the lower one.
pub(super) fn as_lower<T: Float, R>(a: &ArrayRef<T, R>, triangle: Triangle) -> Window<T> {
    if triangle == Triangle::Lower { window(a) } else { window(a).t() }
}

pub(super) fn factor_in_place<T: Float, R>(
    square: Square,
    a: &mut ArrayRef<T, R>,
    triangle: Triangle,
) -> Result<Verdict> {
    let verdict = Verdict::new(a.device(), square)?;
    // SAFETY: the matrices are square, and held mutably.
    unsafe { factor_columns(a.device(), as_lower(a, triangle), verdict.status(Check::Definite)) }?;
    Ok(verdict)
}

pub(super) fn new_factor<T: Float, R>(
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
        if l.columns > PANEL {
            factor.copy_from(a)?;
            factor_columns(dev, l, status)?;
        } else {
            factor_panel(dev, l, as_lower(a, triangle), status)?;
        }
        Ok((factor, verdict))
    }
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
    let below = (target.rows - target.columns) as usize;
    let fits_one_wave =
        below.div_ceil(2 * SIDE as usize) * target.count as usize <= dev.limits().multiprocessors;
    let launch = match target.rows {
        0 => return Ok(()),
        1..=4 => launch_small::<T, 1, 4>,
        5..=32 => launch_small::<T, 4, 8>,
        _ if fits_one_wave => launch_panel::<T, 2>,
        _ => launch_panel::<T, 4>,
    };
    // SAFETY: as the caller promises.
    unsafe { launch(dev, target, source, status) }
}

/// # Safety
/// As [`factor_panel`], and the matrices must be square and fit the team.
unsafe fn launch_small<T: Float, const TEAM_SIDE: u32, const SPAN: usize>(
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
