//! The launches of a step of conjugate gradients and of LSQR. Each sets out from a solution of zero.

use warpmat_kernels::sparse::cg::{self, advance_cg};
use warpmat_kernels::sparse::iteration::Turn;
use warpmat_kernels::sparse::lsqr::{self, advance_lsqr};
use warpmat_std::Global;

use super::iteration::{Goal, Outcome, Product, blocks_for, iterate};
use crate::engine::Shipped;
use crate::{Float, Result, Vector};

fn assert_like<T: Float>(found: &Vector<T>, model: &Vector<T>) {
    assert!(found.size() == model.size() && found.device() == model.device());
}

/// `weights` is the inverse of the diagonal.
pub(crate) fn conjugate_gradients<T: Float>(
    times: Product<'_, T>,
    weights: Option<&Vector<T>>,
    mut residual: Vector<T>,
    goal: Goal,
) -> Result<Outcome<T>> {
    let (device, len) = (&residual.device().clone(), residual.size());
    let (mut solution, mut direction) = (residual.zeros_like()?, residual.zeros_like()?);
    weights.into_iter().for_each(|weights| assert_like(weights, &residual));
    let progress = iterate(device, goal, |turn: Turn<cg::Scalars>| {
        let mut product = if turn.step == 0 { direction.zeros_like() } else { times(&direction) }?;
        assert_like(&product, &residual);
        let vectors = cg::Vectors {
            len: len as u64,
            solution: solution.data_mut(),
            residual: residual.data_mut(),
            direction: direction.data_mut(),
            product: product.data_mut(),
            weights: weights.map_or(Global::from_address(0), |it| it.data()),
        };
        let phases = [cg::Phase::Measure, cg::Phase::Descend, cg::Phase::Bend];
        phases[usize::from(turn.step == 0)..].iter().try_for_each(|&phase| {
            // SAFETY: the vectors have one length, and the workspace has the sums of so many blocks.
            unsafe {
                device.launch(
                    advance_cg::<T>::kernel(),
                    blocks_for(device, len),
                    (vectors, phase, turn),
                )
            }
        })
    })?;
    Ok(Outcome {
        solution,
        status: progress.status,
        steps: progress.steps as usize,
        matrix_norm: 0.0,
    })
}

/// For a matrix of `width` columns.
pub(crate) fn lsqr<T: Float>(
    [times, transposed_times]: [Product<'_, T>; 2],
    residual: Vector<T>,
    width: usize,
    goal: Goal,
    tolerance: f64,
) -> Result<Outcome<T>> {
    let (device, shape) = (&residual.device().clone(), [residual.size(), width]);
    let (mut left, mut right) = (residual.zeros_like()?, device.zeros([width])?);
    let (mut direction, mut solution) = (right.zeros_like()?, right.zeros_like()?);
    let mut residual = Some(residual);
    let progress = iterate(device, goal, |turn: Turn<lsqr::Scalars>| {
        let mut vectors = lsqr::Vectors {
            shape: shape.map(|len| len as u64),
            left: left.data_mut(),
            right: right.data_mut(),
            direction: direction.data_mut(),
            solution: solution.data_mut(),
            product: Global::from_address(0),
        };
        let mut take_in = |product: Vector<T>, basis: &Vector<T>, phases: [lsqr::Phase; 2]| {
            assert_like(&product, basis);
            vectors.product = product.data();
            phases.into_iter().try_for_each(|phase| {
                let (blocks, arguments) =
                    (blocks_for(device, basis.size()), (vectors, phase, turn, tolerance));
                // SAFETY: each vector has its length, and the workspace has the sums of so many blocks.
                unsafe { device.launch(advance_lsqr::<T>::kernel(), blocks, arguments) }
            })
        };
        let product = residual.take().map_or_else(|| times(&right), Ok)?;
        take_in(product, &left, [lsqr::Phase::Left, lsqr::Phase::NormaliseLeft])?;
        take_in(transposed_times(&left)?, &right, [lsqr::Phase::Right, lsqr::Phase::Advance])
    })?;
    let (status, matrix_norm) = (progress.status, progress.scalars.matrix_norm);
    Ok(Outcome { solution, status, steps: progress.steps as usize, matrix_norm })
}
