//! Plans and launches the reduction of Hermitian matrices to tridiagonal ones.

use warpmat_kernels::Value;
use warpmat_kernels::linalg::decompositions::tridiagonal::resident::{
    STATIC_BYTES, VECTORS, boxes, tridiagonalise,
};
use warpmat_kernels::linalg::decompositions::tridiagonal::streamed::{
    BAND, Panel, SIDE, finish_step, multiply_triangle,
};
use warpmat_kernels::linalg::decompositions::tridiagonal::{Reduction, THREADS};
use warpmat_kernels::linalg::products::Mailboxes;
use warpmat_std::warp::WARP_SIZE;

use super::super::{Part, Window, gemm, window};
use super::divide::Tridiagonal;
use super::{Call, Matrices, block_size, sizes};
use crate::device::{Grid, Limits, Scratch};
use crate::engine::Shipped;
use crate::{Device, Field, Result};

/// The reflections that are put off at a time.
const PANEL: u32 = 64;
/// With fewer rows each, more blocks only wait for each other.
const FEWEST_ROWS: usize = 8;

pub(crate) struct Reduced<T> {
    pub tridiagonal: Tridiagonal,
    /// Row `k + 1` is the reflector of column `k`.
    pub reflectors: Matrices<T>,
    /// For complex numbers, a column of what the rows of the real eigenvectors must be multiplied by.
    pub phases: Matrices<T>,
}

/// Takes square matrices in their units, of which it reads the lower triangles.
pub(crate) fn reduce<T: Field>(call: &Call, a: Matrices<T>) -> Result<Reduced<T>> {
    let (dev, [count, n, columns]) = (&call.device, sizes(&a));
    assert!(n == columns && !a.is_empty());
    let (tridiagonal, mut reflectors) =
        (Tridiagonal::zeros(dev, count, n)?, dev.zeros([count, n + 1, n])?);
    let mut phases = dev.zeros([count, if T::IS_COMPLEX { n } else { 0 }, 1])?;
    let out = Reduction {
        order: n as u32,
        diagonal: tridiagonal.diagonal.ptr_mut(),
        beside: tridiagonal.beside.ptr_mut(),
        reflectors: reflectors.data_mut(),
        phases: phases.data_mut(),
    };
    let (a, largest) = (window(&a).only(Part::LOWER), largest_resident::<T>(dev.limits()));
    let first = n.saturating_sub(largest) as i64;
    // SAFETY: the matrices are this call's own, `out` was made for them, and the rest of each fits the card.
    unsafe {
        for matrix in 0..if first > 0 { count } else { 0 } {
            stream(dev, a.of_batch(matrix as i64), out.of_batch(matrix as u64), first as u32)?;
        }
        reside(dev, a.block(first..a.rows, first..a.rows), out)?;
    }
    Ok(Reduced { tridiagonal, reflectors, phases })
}

/// The rows of this length that a block holds.
fn capacity<T>(order: usize, limits: Limits) -> usize {
    ((limits.shared_bytes - STATIC_BYTES) / (order * size_of::<T>())).saturating_sub(VECTORS)
}

fn largest_resident<T>(limits: Limits) -> usize {
    (1..)
        .take_while(|&order| capacity::<T>(order, limits) * limits.multiprocessors >= order)
        .count()
}

/// Those of one matrix.
fn blocks<T>(matrices: usize, order: usize, limits: Limits) -> usize {
    let wanted = order.div_ceil(FEWEST_ROWS).min(limits.multiprocessors / matrices);
    wanted.max(order.div_ceil(capacity::<T>(order, limits)))
}

/// # Safety
/// `a` must be the last rows and columns of the matrices of `out`, at most the [`largest_resident`].
unsafe fn reside<T: Field>(dev: &Device, a: Window<T>, out: Reduction<T>) -> Result<()> {
    let (count, order) = (a.count as usize, a.rows as usize);
    let blocks = blocks::<T>(count, order, dev.limits());
    let rows = order.div_ceil(blocks);
    let at_once = if blocks == 1 { count } else { dev.limits().multiprocessors / blocks };
    let threads = block_size((rows * WARP_SIZE as usize).min(2 * order).max(order / 2), THREADS);
    for first in (0..count).step_by(at_once) {
        let matrices = at_once.min(count - first);
        let words = Scratch::filled(
            dev,
            matrices * boxes(order as u32) as usize * Mailboxes::<T>::WORDS,
            0,
        )?;
        let grid = Grid::of_blocks(matrices * blocks, threads);
        let grid = if blocks == 1 { grid } else { grid.cooperative() };
        let grid = grid.shared_bytes((VECTORS + rows) * order * size_of::<T>());
        let (a, out) = (a.of_batch(first as i64), out.of_batch(first as u64));
        // SAFETY: blocks that share a matrix run at once and have room for its rows, and the boxes are empty.
        unsafe {
            dev.launch(
                tridiagonalise::<T>::kernel(),
                grid,
                (a, out, blocks as u32, Mailboxes::new(words.ptr_mut())),
            )
        }?;
    }
    Ok(())
}

/// Reduces the columns up to `last`, and applies the reflections of all but that one.
///
/// # Safety
/// `a` must be the one writable matrix of `out`.
unsafe fn stream<T: Field>(dev: &Device, a: Window<T>, out: Reduction<T>, last: u32) -> Result<()> {
    let (n, one) = (out.order as usize, T::Modulus::ONE);
    let (w, overlaps) =
        (Scratch::new(dev, PANEL as usize * n)?, Scratch::new(dev, 2 * PANEL as usize)?);
    let parts = Scratch::new(dev, n.div_ceil(SIDE as usize) * n)?;
    for k in 0..=last {
        let pending = k % PANEL;
        let panel = Panel {
            a,
            out,
            k,
            pending,
            w: w.ptr_mut(),
            overlaps: overlaps.ptr_mut(),
            parts: parts.ptr_mut(),
        };
        let bands = (out.order - k).div_ceil(BAND) as usize;
        // SAFETY: the steps come in turn, and the scratch was made for them. The vectors lie apart from the matrix.
        unsafe {
            dev.launch(multiply_triangle::<T>::kernel(), panel.blocks(), (panel,))?;
            dev.launch(finish_step::<T>::kernel(), bands, (panel, dev.counters()))?;
            if pending + 1 == PANEL || k == last {
                let [v, w] = [out.reflector_before(k - pending), w.ptr_mut()].map(|first| {
                    Window::new(first, [a.rows, (pending + 1).into()], [1, a.rows])
                        .row_block(k.into()..a.rows)
                });
                let rest = a.block(k.into()..a.rows, k.into()..a.rows);
                gemm(dev, -one, v, w.adjoint(), one, rest)?;
                gemm(dev, -one, w, v.adjoint(), one, rest)?;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Complex;

    #[test]
    fn the_blocks_of_a_resident_matrix_fit_the_card() {
        type Widest = Complex<f64>;
        for limits in Limits::of_all_cards() {
            let largest = largest_resident::<Widest>(limits);
            for (matrices, order) in [(1, 33), (1000, 33), (1, largest), (7, largest)] {
                let blocks = blocks::<Widest>(matrices, order, limits);
                assert!(blocks <= limits.multiprocessors.min(order));
                let bytes = (VECTORS + order.div_ceil(blocks)) * order * size_of::<Widest>();
                assert!(bytes + STATIC_BYTES <= limits.shared_bytes, "{order} rows on {limits:?}");
            }
        }
    }
}
