//! LAPACK's test ratios: the norm of a residual, over n, the norms involved and epsilon.

use std::fmt::Debug;

use warpmat::{Device, Result, Triangle};

use super::kinds::{KINDS, Kind};
use crate::common::{around, large_cases, large_or, unchecked_device};
use crate::linalg::dense::{Dense, Real};

const MAX_RATIO: f64 = 30.0;
/// Above this order a residual is applied to a random vector of signs, not formed.
const MAX_EXACT_ORDER: usize = 300;

fn probe(n: usize) -> Dense {
    if n <= MAX_EXACT_ORDER {
        Dense::identity(n)
    } else {
        Dense::random([n, 1], 7).map(|_, _, x| x.signum())
    }
}

#[track_caller]
fn assert_ratio<T: Real>(residual: &Dense, norms: f64, context: impl Debug) {
    // LAPACK's epsilon is half of Rust's.
    let unit = residual.rows as f64 * norms * T::EPSILON.to_f64() / 2.0;
    let norm = residual.norm();
    assert!(norm <= MAX_RATIO * unit, "the ratio is {}, in {} {context:?}", norm / unit, T::DTYPE);
}

#[track_caller]
pub fn assert_cholesky<T: Real>(
    a: &Dense,
    factor: &Dense,
    triangle: Triangle,
    context: impl Debug,
) {
    let (v, turned) = (probe(a.rows), factor.t());
    let (l, u) = if triangle == Triangle::Lower { (factor, &turned) } else { (&turned, factor) };
    let is_shaped = |i| l.at(i, i) > 0.0 && (i + 1..a.rows).all(|j| l.at(i, j) == 0.0);
    assert!((0..a.rows).all(is_shaped), "not a triangle with a positive diagonal, in {context:?}");
    assert_ratio::<T>(&l.times(&u.times(&v)).minus(&a.times(&v)), a.norm(), context);
}

#[track_caller]
pub fn assert_lu<T: Real>(a: &Dense, factors: &Dense, permutation: &[i64], context: impl Debug) {
    let mut sorted = permutation.to_vec();
    sorted.sort_unstable();
    assert!(sorted.into_iter().eq(0..a.rows as i64), "not a permutation, in {context:?}");
    let l = factors.map(|i, j, x| if j < i { x } else { f64::from(i == j) });
    let u = factors.map(|i, j, x| if j < i { 0.0 } else { x });
    let size = |i: usize| (0..a.columns).map(|j| a.at(i, j).abs()).fold(0.0, f64::max);
    let sizes = || (0..a.rows).map(size);
    // Rows of very different sizes are compared in their own units.
    if sizes().fold(0.0, f64::max) < 1e3 * sizes().fold(f64::INFINITY, f64::min) {
        assert!(
            l.values.iter().all(|x| x.abs() <= 1.0),
            "a pivot was not the largest, in {context:?}"
        );
    }
    let v = probe(a.rows);
    let product = a.times(&v);
    let permuted = product.map(|i, j, _| product.at(permutation[i] as usize, j));
    assert_ratio::<T>(&l.times(&u.times(&v)).minus(&permuted), a.norm(), context);
}

#[track_caller]
pub fn assert_inverse<T: Real>(a: &Dense, inverse: &Dense, context: impl Debug) {
    let v = probe(a.rows);
    assert_ratio::<T>(&a.times(&inverse.times(&v)).minus(&v), a.norm() * inverse.norm(), context);
}

#[track_caller]
pub fn assert_solution<T: Real>(a: &Dense, x: &Dense, b: &Dense, context: impl Debug) {
    assert_ratio::<T>(&a.times(x).minus(b), a.norm() * x.norm(), context);
}

/// Checks the factor, a solution and the inverse of one positive definite matrix.
pub fn check_cholesky<T: Real>(
    dev: &Device,
    kind: Kind,
    n: usize,
    triangle: Triangle,
) -> Result<()> {
    let (a, b, context) =
        (Dense::positive::<T>(kind, n), Dense::random([n, 3], 1), (kind, n, triangle));
    let stored = a.triangle(triangle, f64::NAN).upload::<T>(dev)?;
    let cholesky = stored.cholesky_factor(triangle)?;
    assert_cholesky::<T>(&a, &Dense::download(cholesky.factor())?, triangle, context);
    let x = cholesky.solve(&b.upload::<T>(dev)?.view())?;
    assert_solution::<T>(&a, &Dense::download(&x)?, &b, context);
    let inverse = Dense::download(&stored.inverse_cholesky(triangle)?.view())?;
    assert!(inverse.values == inverse.t().values, "the inverse is not symmetric, in {context:?}");
    assert_inverse::<T>(&a, &inverse, context);
    Ok(())
}

/// Checks the factors, a solution and the inverse of one general matrix.
pub fn check_lu<T: Real>(dev: &Device, kind: Kind, n: usize) -> Result<()> {
    let (a, b, context) = (Dense::general::<T>(kind, n), Dense::random([n, 3], 1), (kind, n));
    let (stored, sides) = (a.upload::<T>(dev)?, b.upload::<T>(dev)?);
    let lu = stored.lu()?;
    assert_lu::<T>(&a, &Dense::download(lu.factors())?, &lu.permutation().to_vec()?, context);
    let mut results = vec![(lu.solve(&sides)?, lu.inverse()?)];
    // Without the factor object, they take other paths.
    if n <= 70 || !dev.is_simulator() {
        results.push((stored.solve(&sides)?, stored.inverse()?));
    }
    for (x, inverse) in results {
        assert_solution::<T>(&a, &Dense::download(&x)?, &b, context);
        assert_inverse::<T>(&a, &Dense::download(&inverse)?, context);
    }
    Ok(())
}

type Check = fn(&Device, Kind, usize) -> Result<()>;

/// Runs the checks for `f64` and `f32` at every small size and around each tile edge: both with every
/// kind on a GPU, and one with one kind, in turn, on the simulator.
pub fn check_all_sizes(checks: [Check; 2]) -> Result<()> {
    let dev = unchecked_device();
    let is_slow = dev.is_simulator() || !large_cases();
    let cases: Vec<_> = checks.iter().flat_map(|check| KINDS.map(|kind| (check, kind))).collect();
    let sizes = (0..=70).chain(around(&[128, 160, 192, 256])).collect();
    let sizes = large_or(sizes, vec![0, 1, 4, 5, 16, 17, 31, 32, 33, 65, 129]);
    for (turn, n) in sizes.into_iter().enumerate() {
        let one = 3 * turn % cases.len();
        let chosen = if is_slow { &cases[one..=one] } else { &cases };
        chosen.iter().try_for_each(|&(check, kind)| check(&dev, kind, n))?;
    }
    Ok(())
}
