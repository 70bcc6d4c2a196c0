//! The sweep's products, factorisations and solves.

use std::time::Duration;

use warpmat::{Array, Device, Float, Floating, Result, Side, Triangle};
use warpmat_kernels::Scalar;

use super::arrays::measure;
use super::case::{Case, Op, View};
use super::input::{Input, uniform};
use crate::decompositions::{centred, eigh, qr, svd};
use crate::harness::Timer;

/// The shape of a batch of matrices, or of the one alone.
fn batched(batch: usize, matrix: [usize; 2]) -> Vec<usize> {
    (batch > 1).then_some(batch).into_iter().chain(matrix).collect()
}

pub fn matmul<T: Floating>(case: &Case, dev: &Device, timer: Timer) -> Result<Duration> {
    let [batch, rows, depth, columns] = case.sizes[..] else { panic!("a product has four sizes") };
    let first = Input::<T>::new(dev, &batched(batch, [rows, depth]), case.view, 1)?;
    let second = Input::<T>::new(dev, &batched(batch, [depth, columns]), View::Dense, 2)?;
    // Scaled, or a long sum of `f16` would overflow.
    let scale = 0.5f64.powi(depth.ilog2() as i32 / 2);
    let (a, b) = (first.view()?, second.view()?.mul(scale.cast::<T>())?);
    measure(
        (case, timer),
        || a.matmul(&b),
        batch * rows * columns,
        |at| {
            let (row, column) = (at / columns, at % columns);
            let start = row / rows * depth * columns + column;
            let term = |k| first.at(row * depth + k) * second.at(start + k * columns);
            scale * (0..depth).map(term).sum::<f64>()
        },
    )
}

/// Symmetric matrices whose diagonals dominate.
fn definite<T: Float>(dev: &Device, batch: usize, order: usize) -> Result<Array<T>> {
    let noise = uniform::<T>(dev, &batched(batch, [order; 2]), 1)?;
    let mut a = noise.add(&noise.matrix_transpose()?)?.div(T::from_f64(2.0 * order as f64))?;
    a.diagonal_mut(0)?.add_in_place(T::ONE)?;
    Ok(a)
}

/// Each result is multiplied back.
pub fn factor<T: Float>(case: &Case, dev: &Device, timer: Timer) -> Result<Duration> {
    let matrices = || centred::<T>(dev, &batched(case.sizes[0], [case.sizes[1], case.sizes[2]]));
    let (batch, order, sides) = match (case.op, &case.sizes[..]) {
        (Op::Qr, _) => return qr(&*matrices()?, timer),
        (Op::Eigh, _) => return eigh(&*matrices()?, timer),
        (Op::Svd, _) => return svd(&*matrices()?, timer),
        (Op::Cholesky, &[batch, order]) => (batch, order, 1),
        (Op::SolveTriangular, &[order, sides]) => (1, order, sides),
        (_, &[batch, order, sides]) => (batch, order, sides),
        _ => panic!("the sizes do not suit the operation"),
    };
    let a = definite::<T>(dev, batch, order)?;
    let b = uniform::<T>(dev, &batched(batch, [order, sides]), 2)?;
    let assert_close = |found: Array<T>, expected: &Array<T>| {
        let error = found.sub(expected)?.abs()?.amax()?.cast::<f64>();
        assert!(error <= case.tolerance() / 10.0, "the residual is {error:e}");
        Ok::<_, warpmat::Error>(())
    };
    match case.op {
        Op::Cholesky => {
            let l = a.cholesky(Triangle::Lower)?;
            assert_close(l.matmul(&l.matrix_transpose()?)?, &a)?;
            timer.time(|| a.cholesky_deferred(Triangle::Lower))
        }
        Op::SolveTriangular => {
            let lower = a.triangular(Triangle::Lower)?;
            assert_close(a.tril(0)?.matmul(&lower.solve(Side::Left, &b)?)?, &b)?;
            timer.time(|| lower.solve_deferred(Side::Left, &b))
        }
        _ => {
            assert_close(a.matmul(&a.solve(&b)?)?, &b)?;
            timer.time(|| a.solve_deferred(&b))
        }
    }
}
