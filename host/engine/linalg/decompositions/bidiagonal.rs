//! Plans and launches the reduction of square matrices to bidiagonal ones.

use warpmat_kernels::linalg::decompositions::bidiagonal::{
    ROW_BATCH, ROW_THREADS, STRIP_BATCH, STRIP_THREADS, Step, reflect_columns, reflect_rows,
};
use warpmat_std::warp::WARP_SIZE;

use super::super::window;
use super::divide::Tridiagonal;
use super::{Call, Matrices, block_size, sizes};
use crate::device::{Grid, Limits, Scratch};
use crate::engine::{SECTOR_BYTES, Shipped};
use crate::{Float, Result, ix};

const BLOCKS_PER_MULTIPROCESSOR: usize = 2;

/// Takes square matrices in their units. Returns the matrix of Golub and Kahan, which has twice the order, the singular
/// values and their opposites as its eigenvalues, and the elements of V and U in turns in its vectors. Also returns the
/// reflectors, as rows: all those for V, and then those for U.
pub(crate) fn reduce<T: Float>(call: &Call, a: Matrices<T>) -> Result<(Tridiagonal, Matrices<T>)> {
    let (dev, [count, n, columns]) = (&call.device, sizes(&a));
    assert!(n == columns && a.is_contiguous() && !a.is_empty());
    let (band, reflectors) =
        (Tridiagonal::zeros(dev, count, 2 * n)?, dev.zeros([2 * count, n, n])?);
    let mut column = a.slice(ix![.., .., 0])?.try_clone()?;
    let (reflector, changes) = (Scratch::new(dev, count)?, Scratch::new(dev, count * n)?);
    let right = window(&reflectors);
    let mut step = Step {
        a: window(&a),
        k: 0,
        left: right.of_batch(count as i64).batched(count as i64, right.batch_stride),
        right,
        band: band.beside.ptr_mut(),
        column: column.data_mut(),
        reflector: reflector.ptr_mut(),
        changes: changes.ptr_mut(),
    };
    for k in 0..n {
        let (rest, lanes) = (n - k, strip::<T>(count * (n - k), dev.limits()));
        let strips = n.div_ceil(lanes) - k / lanes;
        let by_columns =
            Grid::of_blocks(count * strips, block_size(rest * lanes / STRIP_BATCH, STRIP_THREADS));
        let by_rows =
            Grid::of_blocks(count * (rest - 1), block_size(rest / (2 * ROW_BATCH), ROW_THREADS));
        step.k = k as u32;
        // SAFETY: the steps come in turn, on memory that is this call's own.
        unsafe {
            dev.launch(
                reflect_columns::<T>::kernel(),
                by_columns,
                (step, lanes as u32, strips as u32),
            )?;
            dev.launch(reflect_rows::<T>::kernel(), by_rows, (step,))?;
        }
    }
    Ok((band, reflectors))
}

/// The widest with which so many `columns` still fill the card.
fn strip<T>(columns: usize, limits: Limits) -> usize {
    let share = columns / (BLOCKS_PER_MULTIPROCESSOR * limits.multiprocessors);
    1 << share.clamp(SECTOR_BYTES / size_of::<T>(), WARP_SIZE as usize).ilog2()
}
