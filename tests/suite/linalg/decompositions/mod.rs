//! QR, eigenvalues and singular values, and what follows from them.

mod eigh;
mod input;
mod kinds;
mod lstsq;
mod measures;
mod qr;
mod regression;
mod svd;

use std::fmt::Debug;

use warpmat::{Array, ArrayRef, Device, Rank, Result};

use super::dense::{Dense, Real};
use crate::common::{large_or, unchecked_device};

/// LAPACK's.
const LIMIT: f64 = 30.0;

/// The unit roundoff.
fn roundoff<T: Real>() -> f64 {
    T::EPSILON.to_f64() / 2.0
}

/// `noise` is the roundoff times the order and the size of the terms.
#[track_caller]
fn assert_near(found: &Dense, expected: &Dense, noise: f64, context: &dyn Debug) {
    assert_eq!([found.rows, found.columns], [expected.rows, expected.columns], "{context:?}");
    let error = found.minus(expected).norm();
    assert!(error <= LIMIT * noise, "the ratio is {} in {context:?}", error / noise);
}

#[track_caller]
fn assert_orthonormal(q: &Dense, roundoff: f64, context: &dyn Debug) {
    let noise = q.rows as f64 * roundoff;
    assert_near(&q.t().times(q), &Dense::identity(q.columns), noise, &("orthonormality", context));
}

fn upload<T: Real>(dev: &Device, all: &[Dense]) -> Result<Array<T, Rank<3>>> {
    let values = Vec::from_iter(all.iter().flat_map(|a| &a.values).map(|&x| T::from_f64(x)));
    dev.array([all.len(), all[0].rows, all[0].columns], &values)
}

/// Each matrix of a batch, or each row as a matrix.
fn download<T: Real, R>(batch: &ArrayRef<T, R>) -> Result<Vec<Dense>> {
    let values = Vec::from_iter(batch.to_vec()?.into_iter().map(T::to_f64));
    Ok(split(&values, batch.shape()))
}

fn split(values: &[f64], shape: &[usize]) -> Vec<Dense> {
    let (rows, columns) = (if shape.len() == 3 { shape[1] } else { 1 }, shape[shape.len() - 1]);
    let matrix = |i| Dense {
        rows,
        columns,
        values: values[i * rows * columns..][..rows * columns].to_vec(),
    };
    (0..shape[0]).map(matrix).collect()
}

/// The sizes that reach each way: on the simulator, which plans for a small card, and on a GPU.
fn sizes<S: Clone>(on_simulator: &[S], on_gpu: &[S]) -> Vec<S> {
    let more = if unchecked_device().is_simulator() { &[] } else { large_or(on_gpu, &[]) };
    [on_simulator, more].concat()
}
