//! Cholesky, LU and inverses. The calls are the deferred forms, since the peers do not wait either.

use rayon::prelude::*;
use warpmat::Triangle::{Lower, Upper};
use warpmat::{Float, Triangle};

use crate::harness::{Suite, check, data};

pub fn add_cases(suite: &mut Suite) {
    for n in [128, 512, 2048, 8192, 16384] {
        cholesky::<f64>(suite, format!("cholesky_float64_{n}"), &[n, n], Lower);
    }
    cholesky::<f64>(suite, "cholesky_float64_2048/odd", &[2047, 2047], Lower);
    cholesky::<f64>(suite, "cholesky_float64_2048/upper", &[2048, 2048], Upper);
    cholesky::<f64>(suite, "cholesky_float64_8192/odd", &[8191, 8191], Lower);
    cholesky::<f64>(suite, "cholesky_float64_8192/4096", &[4096, 4096], Lower);
    cholesky::<f32>(suite, "cholesky_float32_8192", &[8192, 8192], Lower);
    cholesky::<f64>(suite, "cholesky_batched_32", &[65536, 32, 32], Lower);
    cholesky::<f64>(suite, "cholesky_batched_32/odd", &[65536, 31, 31], Lower);
    for (name, n) in [("2048", 2048), ("2048/odd", 2047), ("8192", 8192)] {
        inverse_cholesky(suite, format!("inverse_cholesky_float64_{name}"), n);
        lu(suite, format!("lu_float64_{name}"), n);
        inverse(suite, format!("inverse_float64_{name}"), n);
    }
    suite.case("lu_float64_2048/solve", |dev, timer| {
        let n = 2048;
        let (values, v) = (data::uniform_f64(n * n, 1), data::uniform_f64(n, 2));
        let (a, b) = (dev.matrix([n, n], &values)?, dev.vector(&times(&values, &v))?);
        check::close(&a.solve(&b)?.to_vec()?, n, 1e-5, |i| v[i]);
        timer.time(|| a.solve_deferred(&b))
    });
}

fn cholesky<T: Float + Into<f64>>(
    suite: &mut Suite,
    name: impl Into<String>,
    shape: &[usize],
    triangle: Triangle,
) {
    let (shape, n) = (shape.to_vec(), shape[1]);
    suite.case(name, move |dev, timer| {
        let values = positive_definite::<T>(shape.iter().product(), n);
        let a = dev.array(&shape, &values)?;
        let factors = a.cholesky(triangle)?.to_vec()?;
        check::close_at_samples(&values, factors.len(), 1e3 * T::EPSILON.cast::<f64>(), |place| {
            let (factor, i, j) = (&factors[place - place % (n * n)..], place / n % n, place % n);
            let l = |i: usize, k: usize| {
                factor[if triangle == Lower { i * n + k } else { k * n + i }].cast::<f64>()
            };
            (0..n).map(|k| l(i, k) * l(j, k)).sum()
        });
        timer.time(|| a.cholesky_deferred(triangle))
    });
}

fn inverse_cholesky(suite: &mut Suite, name: String, n: usize) {
    suite.case(name, move |dev, timer| {
        let values = positive_definite::<f64>(n * n, n);
        let a = dev.matrix([n, n], &values)?;
        check_inverse(&values, &a.inverse_cholesky(Lower)?.to_vec()?, 1e-11);
        timer.time(|| a.inverse_cholesky_deferred(Lower))
    });
}

fn lu(suite: &mut Suite, name: String, n: usize) {
    suite.case(name, move |dev, timer| {
        let (values, v) = (data::uniform_f64(n * n, 1), data::uniform_f64(n, 2));
        let a = dev.matrix([n, n], &values)?;
        let x = a.lu()?.solve(&dev.vector(&times(&values, &v))?.view())?;
        check::close(&x.to_vec()?, n, 1e-5, |i| v[i]);
        timer.time(|| a.lu_deferred())
    });
}

fn inverse(suite: &mut Suite, name: String, n: usize) {
    suite.case(name, move |dev, timer| {
        let values = data::uniform_f64(n * n, 1);
        let a = dev.matrix([n, n], &values)?;
        check_inverse(&values, &a.inverse()?.to_vec()?, 1e-6);
        timer.time(|| a.inverse_deferred())
    });
}

/// `len` elements of symmetric random matrices of order `n`, with eigenvalues from about 0.5 to 2.
fn positive_definite<T: Float>(len: usize, n: usize) -> Vec<T> {
    let seeds = data::uniform_f64(len / n, 1);
    data::tabulate(len, |place| {
        let (row, i, j) = (place / n, place / n % n, place % n);
        // The low digits of a product of two seeds are as good as random, and symmetric.
        let noise = (seeds[row] * seeds[row - i + j] * 1e9).fract() - 0.5;
        T::from_f64(noise / (n as f64).sqrt() + if i == j { 1.25 } else { 0.0 })
    })
}

fn times(matrix: &[f64], v: &[f64]) -> Vec<f64> {
    matrix.par_chunks(v.len()).map(|row| row.iter().zip(v).map(|(a, x)| a * x).sum()).collect()
}

/// Applies both to a random vector.
fn check_inverse(a: &[f64], inverse: &[f64], tolerance: f64) {
    let v = data::uniform_f64(a.len().isqrt(), 2);
    check::close(&times(a, &times(inverse, &v)), v.len(), tolerance, |i| v[i]);
}
