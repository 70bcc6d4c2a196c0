//! Solves and inverses refuse what is singular to working precision, and nothing else.

use warpmat::Triangle::{Lower, Upper};
use warpmat::{ArrayRef, Device, Error, Result};

use crate::common::{assert_refused, device, gpu_for_huge_case, large_or, unchecked_device};
use crate::linalg::dense::{Dense, Real};

/// How each way to solve by LU ends.
fn by_lu<T: Real, R>(a: &ArrayRef<T, R>) -> Result<[Result<()>; 4]> {
    let (b, lu) = (a.device().full(&a.shape()[..a.rank() - 1], T::ONE)?, a.lu_deferred()?);
    let lu = lu.value();
    Ok([
        a.solve(&b).map(drop),
        a.inverse().map(drop),
        lu.solve(&b).map(drop),
        lu.inverse().map(drop),
    ])
}

fn by_cholesky<T: Real, R>(a: &ArrayRef<T, R>) -> Result<[Result<()>; 3]> {
    let b = a.device().full(&a.shape()[..a.rank() - 1], T::ONE)?;
    Ok([
        a.inverse_cholesky(Lower).map(drop),
        a.cholesky_factor(Lower).and_then(|factor| factor.solve(&b)).map(drop),
        a.cholesky_factor(Upper).and_then(|factor| factor.inverse()).map(drop),
    ])
}

#[track_caller]
fn assert_singular<T: Real>(dev: &Device, a: &Dense, kind: &str) -> Result<()> {
    let (stored, context) = (a.upload::<T>(dev)?, (kind, a.rows, T::DTYPE));
    let outcomes = by_lu(&stored)?;
    let are_refused = outcomes.iter().all(|it| matches!(it, Err(Error::Singular { .. })));
    assert!(are_refused, "{outcomes:?} for {context:?}");
    for outcome in
        (a.values == a.t().values).then(|| by_cholesky(&stored)).transpose()?.into_iter().flatten()
    {
        let is_refused =
            matches!(outcome, Err(Error::Singular { .. } | Error::NotPositiveDefinite { .. }));
        assert!(is_refused, "{outcome:?} by Cholesky for {context:?}");
    }
    Ok(())
}

fn integers(shape: [usize; 2], largest: f64, seed: u64) -> Dense {
    Dense::random(shape, seed).map(|_, _, x| (x * largest).round())
}

/// Exactly singular in either precision.
fn singular_kinds(n: usize, seed: u64) -> [(&'static str, Dense); 5] {
    let (full, dependent) = (integers([n, n], 9.0, seed), seed as usize % n);
    let weights =
        integers([1, n], 3.0, seed + 1).map(|_, j, x| if j == dependent { 0.0 } else { x });
    let (combination, thin) = (weights.times(&full), integers([n, n - 1], 3.0, seed));
    let laplacian = |edges: Dense| {
        let degrees = edges.times(&Dense::from_fn([n, 1], |_, _| 1.0));
        edges.map(|i, j, x| if i == j { degrees.at(i, 0) - x } else { -x })
    };
    let (forward, back) = ((seed % 17 + 1) as f64, (seed % 7 + 1) as f64);
    let ring = |i: usize, j: usize| {
        f64::from(j == (i + 1) % n) * forward + f64::from(i == (j + 1) % n) * back
    };
    [
        (
            "a dependent row",
            full.map(|i, j, x| if i == dependent { combination.at(0, j) } else { x }),
        ),
        ("a column twice", full.map(|i, j, x| if j == n - 1 { 3.0 * full.at(i, 0) } else { x })),
        ("a Gram matrix", thin.times(&thin.t())),
        ("a complete graph", laplacian(Dense::from_fn([n, n], |_, _| forward))),
        ("a Markov chain", laplacian(Dense::from_fn([n, n], ring))),
    ]
}

fn hilbert(n: usize) -> Dense {
    Dense::from_fn([n, n], |i, j| 1.0 / (i + j + 1) as f64)
}

#[test]
fn small_singular_matrices_are_refused() -> Result<()> {
    let dev = device();
    let counting = Dense::from_fn([3, 3], |i, j| (3 * i + j + 1) as f64);
    for a in [Dense::new([2, 2], &[1.0, 2.0, 3.0, 6.0]), counting, hilbert(13)] {
        assert_singular::<f64>(&dev, &a, "a classic")?;
        assert_singular::<f32>(&dev, &a, "a classic")?;
    }
    assert_singular::<f64>(&dev, &Dense::new([2, 2], &[1.0, 0.0, 0.0, f64::INFINITY]), "infinite")?;
    assert_singular::<f64>(&dev, &singular_kinds(35, 1)[2].1, "every kernel, checked")
}

#[test]
fn singular_matrices_of_every_kind_and_size_are_refused() -> Result<()> {
    let dev = unchecked_device();
    let sizes: &[(usize, u64)] = match dev.is_simulator() {
        true => &[(2, 6), (3, 10), (7, 10), (32, 1), (40, 1), (130, 1)],
        false => large_or(
            &[
                (2, 40),
                (3, 200),
                (7, 200),
                (20, 20),
                (32, 40),
                (40, 40),
                (64, 10),
                (96, 10),
                (200, 20),
                (900, 2),
            ],
            &[(40, 1)],
        ),
    };
    for (n, seed) in sizes.iter().flat_map(|&(n, seeds)| (0..seeds).map(move |seed| (n, seed))) {
        for (kind, a) in singular_kinds(n, seed) {
            assert_singular::<f64>(&dev, &a, kind)?;
            assert_singular::<f32>(&dev, &a, kind)?;
        }
    }
    Ok(())
}

#[test]
fn ill_conditioned_matrices_pass() -> Result<()> {
    let dev = device();
    let a = hilbert(9).upload::<f64>(&dev)?;
    by_lu(&a)?.into_iter().chain(by_cholesky(&a)?).collect::<Result<()>>()?;
    let n = large_or(150, 40);
    let poisson = Dense::from_fn([n, n], |i, j| [2.0, -1.0, 0.0][i.abs_diff(j).min(2)]);
    let a = poisson.upload::<f32>(&unchecked_device())?;
    by_lu(&a)?.into_iter().chain(by_cholesky(&a)?).collect()
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn large_random_f32_matrices_pass() -> Result<()> {
    let Some((_turn, dev)) = gpu_for_huge_case() else { return Ok(()) };
    (1..=4).try_for_each(|seed| {
        by_lu(&*Dense::random([4096; 2], seed).upload::<f32>(&dev)?)?.into_iter().collect()
    })
}

#[test]
fn elements_that_grow_in_the_elimination_give_no_wrong_answer() -> Result<()> {
    let n = 70;
    let doubling =
        Dense::from_fn([n, n], |i, j| if i == j || j == n - 1 { 1.0 } else { -f64::from(j < i) });
    assert_singular::<f64>(&unchecked_device(), &doubling, "Wilkinson's")
}

#[test]
fn a_batch_names_its_first_singular_matrix_and_solves_the_others() -> Result<()> {
    let dev = unchecked_device();
    for n in [3, 34] {
        // Positive definite, but the last column is the first to within rounding.
        let nearly = Dense::identity(n).map(|i, j, x| match (i.min(j), i.max(j)) {
            (0, last) if last == n - 1 => 1.0 - f64::EPSILON,
            _ => x,
        });
        let all = [Dense::identity(n).values, nearly.values.clone(), nearly.values].concat();
        let batch = dev.array([3, n, n], &all)?;
        batch.lu()?;
        batch.cholesky_factor(Lower)?;
        for outcome in by_lu(&batch)?.into_iter().chain(by_cholesky(&batch)?) {
            let is_named = matches!(outcome, Err(Error::Singular { matrix: Some(1), pivot, .. }) if pivot % (n - 1) == 0);
            assert!(is_named, "{outcome:?}");
        }
        let x = batch.solve_deferred(&dev.full([3, n], 2.0)?)?;
        assert_refused(x.check(), &["matrix 1 of the batch", "working precision"]);
        assert_eq!(x.value().to_vec()?[..n], vec![2.0; n]);
    }
    Ok(())
}

#[test]
fn a_factor_is_judged_once_or_at_each_replay_that_makes_it() -> Result<()> {
    let dev = device();
    let (mut a, b) = (dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?, dev.vector(&[8.0, 12.0])?);
    let (lu, cholesky) = (a.lu()?, a.cholesky_factor(Lower)?);
    // A recording refuses whatever would wait in a replay.
    let (solves, (x, y)) = dev.record(|| Ok((lu.solve(&b)?, cholesky.solve(&b)?)))?;
    solves.try_replay()?;
    assert_eq!([x.to_vec()?, y.to_vec()?], [[1.0, 2.0]; 2]);

    let (factoring, (lu, cholesky)) =
        dev.record(|| Ok((a.lu_deferred()?, a.cholesky_factor_deferred(Lower)?)))?;
    lu.value().solve(&b).and(cholesky.value().solve(&b))?;
    a.copy_from_host(&[1.0, 1.0, 1.0, 1.0 + f64::EPSILON])?;
    factoring.try_replay()?;
    lu.check().and(cholesky.check())?;
    assert_refused(lu.value().solve(&b), &["solve", "singular"]);
    assert_refused(cholesky.value().inverse(), &["inverse", "singular"]);
    Ok(())
}
