//! Balances matrices for LU, by a power of two for each row and column.

use warpmat_kernels::linalg::factors::scaling::{
    self, DiagonalPeaks, Pass, Peaks, Rescaling, SIDE, THREADS, Units, choose_units, find_peaks,
    widest_spread,
};
use warpmat_kernels::linalg::products::Sweep;
use warpmat_std::Divisor;
use warpmat_std::warp::WARP_SIZE;

use super::elimination::{Interchanges, eliminate};
use super::square::Square;
use super::verdict::Verdict;
use super::{Window, window};
use crate::device::Scratch;
use crate::engine::Shipped;
use crate::{Array, ArrayRef, Device, Field, Result};

/// The factors of a balanced copy of some matrices.
pub(super) struct Balanced<T> {
    pub factors: Array<T>,
    pub interchanges: Interchanges,
    pub units: Scratch<Units>,
    /// On the pivots, so far.
    pub verdict: Verdict,
}

impl<T: Field> Balanced<T> {
    pub fn new(square: Square, a: &ArrayRef<T>) -> Result<Self> {
        // SAFETY: `balance` writes every element.
        let mut factors = unsafe { Array::uninit(square.op, a.device(), a.shape()) }?;
        let units = balance(square, Some(a), &mut factors, false)?;
        let (interchanges, verdict) = eliminate(square, &mut factors)?;
        Ok(Self { factors, interchanges, units, verdict })
    }
}

/// Writes `source`, balanced, to `target`, which with no source holds the matrices itself. Returns
/// the units, which suit factors that are to be restored to the original ones if `is_restored`.
pub(super) fn balance<T: Field>(
    square: Square,
    source: Option<&ArrayRef<T>>,
    target: &mut ArrayRef<T>,
    is_restored: bool,
) -> Result<Scratch<Units>> {
    let (dev, a, lines) = (target.device(), window(source.unwrap_or(target)), square.lines());
    let units = Scratch::new(dev, lines)?;
    if square.is_empty() {
        return Ok(units);
    }
    let peaks = Scratch::filled(dev, 6 * lines, 0)?;
    let part = |number: usize| peaks.ptr_mut().at(number * lines);
    let [first, second] = [0, 2].map(|at| Peaks { rows: part(at), columns: part(at + 1) });
    let diagonal = DiagonalPeaks { own: part(4), scaled: part(5) };
    let squares = square.order.div_ceil(SIDE as usize);
    let blocks = (square.matrices() * squares * squares).div_ceil((THREADS / WARP_SIZE) as usize);
    let squares = Divisor::new(squares as u64);
    // SAFETY: each line has its peaks and units, and the target is held mutably.
    unsafe {
        let (along_memory, [found_first, found_second]) = match a.is_row_major() {
            true => (a, [first, second]),
            false => (a.t(), [first.t(), second.t()]),
        };
        for (found, pass) in
            [(found_first, Pass::First(diagonal)), (found_second, Pass::Second(found_first))]
        {
            dev.launch(find_peaks::<T>::kernel(), blocks, (found, pass, along_memory, squares))?;
        }
        let widest = widest_spread::<T>(is_restored);
        let arguments = (units.ptr_mut(), first, second, diagonal, square.order as u32, widest);
        dev.launch(choose_units::kernel(), square.matrices(), arguments)?;
        rescale(dev, window(target), a, &units, Rescaling::Matrix)?;
    }
    Ok(units)
}

/// # Safety
/// Both must be matrices on `dev` of one shape, the target writable, with units for each row.
pub(super) unsafe fn rescale<T: Field>(
    dev: &Device,
    target: Window<T>,
    source: Window<T>,
    units: &Scratch<Units>,
    rescaling: Rescaling,
) -> Result<()> {
    let sweep = Sweep::over(source);
    let arguments = (target, source, sweep, units.ptr(), rescaling);
    // SAFETY: as the caller promises.
    unsafe { dev.launch(scaling::rescale::<T>::kernel(), sweep.blocks(), arguments) }
}
