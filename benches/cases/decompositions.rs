//! QR, least squares, eigenvalues and singular values. The calls wait for their verdicts.

use std::time::Duration;

use warpmat::Triangle::Lower;
use warpmat::{Array, ArrayRef, Axis, Device, Float, Norm, Random, Result};

use crate::harness::{Suite, Timer};

/// LAPACK's limit for a residual, in roundoffs times the order.
const MAX_RATIO: f64 = 30.0;

type Measure<T> = fn(&ArrayRef<T>, Timer) -> Result<Duration>;

pub fn add_cases(suite: &mut Suite) {
    let cases: [(&str, Measure<f64>, &[usize]); 15] = [
        ("eigh_256", eigh, &[256, 256]),
        ("eigh_1024", eigh, &[1024, 1024]),
        ("eigh_4096", eigh, &[4096, 4096]),
        ("eigvalsh_4096", eigvalsh, &[4096, 4096]),
        ("eigh_batched_3", eigh, &[16384, 3, 3]),
        ("eigh_batched_32", eigh, &[4096, 32, 32]),
        ("qr_4096", qr, &[4096, 4096]),
        ("qr_tall_64", qr, &[1 << 20, 64]),
        ("qr_tall_1024", qr, &[1 << 16, 1024]),
        ("lstsq_tall_64", lstsq, &[1 << 20, 64]),
        ("svd_512", svd, &[512, 512]),
        ("svd_4096", svd, &[4096, 4096]),
        ("svd_tall_64", svd, &[1 << 20, 64]),
        ("svd_batched_3", svd, &[1 << 18, 3, 3]),
        ("svd_batched_32", svd, &[4096, 32, 32]),
    ];
    for (name, measure, shape) in cases {
        suite.case(name, move |dev, timer| measure(&centred(dev, shape)?, timer));
        let odd = Vec::from_iter(shape.iter().map(|&len| (len - 1) | 1));
        suite.case(format!("{name}/odd"), move |dev, timer| measure(&centred(dev, &odd)?, timer));
    }
    suite.case("qr_tall_64/dependent", |dev, timer| {
        qr(&*centred::<f64>(dev, &[1 << 20, 32])?.repeat(2, Axis(1))?, timer)
    });
}

pub fn centred<T: Float>(dev: &Device, shape: &[usize]) -> Result<Array<T>> {
    Random::new(dev, 1)?.uniform(T::from_f64(-0.5)..T::from_f64(0.5), shape)
}

/// In the Frobenius norm, and relative to `expected`.
fn assert_near<T: Float>(found: &ArrayRef<T>, expected: &ArrayRef<T>, order: usize) -> Result<()> {
    let error =
        found.sub(expected)?.norm(Norm::L2)? / expected.broadcast(found.shape())?.norm(Norm::L2)?;
    let ratio = 2.0 * (error / T::EPSILON).cast::<f64>() / order as f64;
    assert!(ratio < MAX_RATIO, "the ratio is {ratio}");
    Ok(())
}

/// Checks that `a` is `q` times the `rest`, and that the columns of `q` are orthonormal.
fn assert_factors<T: Float>(a: &ArrayRef<T>, q: &ArrayRef<T>, rest: &ArrayRef<T>) -> Result<()> {
    let columns = q.shape()[q.rank() - 1];
    assert_near(
        &*q.matrix_transpose()?.matmul(q)?,
        &*a.device().eye(columns)?.as_rank()?,
        columns,
    )?;
    assert_near(&*q.matmul(rest)?, a, columns)
}

fn times_rows<T: Float>(values: &ArrayRef<T>, a: &ArrayRef<T>) -> Result<Array<T>> {
    a.mul(&values.expand_dims(Axis(values.rank()))?)
}

pub fn qr<T: Float>(a: &ArrayRef<T>, timer: Timer) -> Result<Duration> {
    let factors = || a.qr().and_then(|qr| Ok((qr.q()?, qr.r()?)));
    let (q, r) = factors()?;
    assert_factors(a, &q, &r.triu(0)?)?;
    timer.time(factors)
}

pub fn eigh<T: Float>(noise: &ArrayRef<T>, timer: Timer) -> Result<Duration> {
    let a = noise.add(&noise.matrix_transpose()?)?;
    let found = a.eigh(Lower)?;
    assert_factors(
        &a,
        &found.vectors,
        &times_rows(&found.values, &found.vectors.matrix_transpose()?)?,
    )?;
    timer.time(|| a.eigh(Lower))
}

fn eigvalsh(noise: &ArrayRef<f64>, timer: Timer) -> Result<Duration> {
    let a = noise.add(&noise.t())?;
    assert_eq!(a.eigvalsh(Lower)?.to_vec()?, a.eigh(Lower)?.values.to_vec()?);
    timer.time(|| a.eigvalsh(Lower))
}

pub fn svd<T: Float>(a: &ArrayRef<T>, timer: Timer) -> Result<Duration> {
    let found = a.svd()?;
    assert_factors(a, &found.u, &times_rows(&found.s, &found.vt)?)?;
    assert_factors(
        &a.matrix_transpose()?,
        &found.vt.matrix_transpose()?,
        &times_rows(&found.s, &found.u.matrix_transpose()?)?,
    )?;
    timer.time(|| a.svd())
}

/// The residual must be orthogonal to the columns.
fn lstsq(a: &ArrayRef<f64>, timer: Timer) -> Result<Duration> {
    let b = Random::new(a.device(), 2)?.uniform(0.0..1.0, &[a.shape()[0], 1])?;
    let fitted = a.matmul(&a.lstsq(&b)?.solution)?;
    assert_near(&a.t().matmul(&fitted)?, &a.t().matmul(&b)?, a.shape()[1])?;
    timer.time(|| a.lstsq(&b))
}
