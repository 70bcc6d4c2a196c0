use warpmat::Triangle::{Lower, Upper};
use warpmat::{Array, ArrayRef, Device, Result, ix};

use super::kinds::{KINDS, Kind};
use super::ratios::{assert_cholesky, assert_inverse, assert_lu, assert_solution};
use crate::common::{
    assert_close, assert_refused, assert_same, device, in_every_layout, large_cases, large_or,
    unchecked_device,
};
use crate::linalg::dense::Dense;

/// Batch lengths and orders: several teams and blocks for each kernel.
const SMALL: [(usize, usize); 5] = [(70, 1), (19, 3), (18, 6), (3, 32), (2, 33)];
/// Of order 131, four are solved by a block each, and two by panels.
const LARGE: [(usize, usize); 4] = [(4, 70), (4, 97), (2, 131), (4, 131)];

fn cases() -> impl Iterator<Item = (Device, usize, usize)> {
    let small = SMALL.into_iter().map(|(len, n)| (device(), len, n));
    small.chain(large_or(&LARGE[..], &[]).iter().map(|&(len, n)| (unchecked_device(), len, n)))
}

/// `len` matrices, no two alike.
fn several(len: usize, make: impl Fn(Kind) -> Dense) -> Vec<Dense> {
    (0..len).map(|m| make(KINDS[m % KINDS.len()]).map(|_, _, x| x * (m + 1) as f64)).collect()
}

fn joined(matrices: &[Dense]) -> Vec<f64> {
    matrices.iter().flat_map(|matrix| matrix.values.clone()).collect()
}

fn stacked(dev: &Device, matrices: &[Dense]) -> Result<Array<f64>> {
    dev.array(&[matrices.len(), matrices[0].rows, matrices[0].columns], &joined(matrices))
}

fn member(batch: &ArrayRef<f64>, index: usize) -> Result<Dense> {
    Dense::download(&batch.slice(ix![index])?)
}

#[test]
fn cholesky_takes_each_matrix_by_itself() -> Result<()> {
    for (dev, len, n) in cases() {
        let (a, b) =
            (several(len, |kind| Dense::positive::<f64>(kind, n)), Dense::random([len, n], 1));
        let stored = stacked(&dev, &a)?;
        let (factors, inverses) = (stored.cholesky(Upper)?, stored.inverse_cholesky(Lower)?);
        let x = stored.cholesky_factor(Upper)?.solve(&dev.array(&[len, n], &b.values)?.view())?;
        for (m, log_det) in stored.log_dets()?.to_vec()?.into_iter().enumerate() {
            let factor = member(&factors, m)?;
            assert_cholesky::<f64>(&a[m], &factor, Upper, (n, m));
            assert_inverse::<f64>(&a[m], &member(&inverses, m)?, (n, m));
            assert_solution::<f64>(
                &a[m],
                &member(&x, m)?,
                &Dense::from_fn([n, 1], |i, _| b.at(m, i)),
                (n, m),
            );
            // Loose, since some are ill conditioned.
            assert_close(log_det, (0..n).map(|i| 2.0 * factor.at(i, i).ln()).sum(), 1e-2, (n, m));
        }
    }
    Ok(())
}

#[test]
fn lu_takes_each_matrix_by_itself() -> Result<()> {
    for (dev, len, n) in cases() {
        let a = several(len, |kind| Dense::general::<f64>(kind, n));
        let (b, stored) = (several(len, |_| Dense::random([n, 2], 1)), stacked(&dev, &a)?);
        let (lu, inverses, x) =
            (stored.lu()?, stored.inverse()?, stored.solve(&stacked(&dev, &b)?.view())?);
        let (signs, logs) = stored.slogdets()?;
        let [signs, logs, determinants] =
            [signs.to_vec()?, logs.to_vec()?, stored.determinants()?.to_vec()?];
        for m in 0..len {
            let (factors, permutation) =
                (member(lu.factors(), m)?, lu.permutation().slice(ix![m])?.to_vec()?);
            assert_lu::<f64>(&a[m], &factors, &permutation, (n, m));
            assert_inverse::<f64>(&a[m], &member(&inverses, m)?, (n, m));
            assert_solution::<f64>(&a[m], &member(&x, m)?, &b[m], (n, m));
            let inversions: usize = (0..n)
                .map(|i| permutation[..i].iter().filter(|&&row| row > permutation[i]).count())
                .sum();
            let sign: f64 = (0..n).map(|i| factors.at(i, i).signum()).product();
            assert_eq!(signs[m], sign * (-1f64).powi(inversions as i32), "{n} {m}");
            assert_close(logs[m], (0..n).map(|i| factors.at(i, i).abs().ln()).sum(), 1e-9, (n, m));
            let expected = signs[m] * logs[m].exp();
            assert_close(determinants[m], expected, 1e-9 * expected.abs(), (n, m));
        }
    }
    Ok(())
}

#[test]
fn any_view_of_a_batch_works() -> Result<()> {
    let (dev, a) = (device(), several(3, |kind| Dense::positive::<f64>(kind, 5)));
    let plain = stacked(&dev, &a)?;
    for stored in in_every_layout(&dev, plain.shape(), &joined(&a), f64::NAN)? {
        assert_same(
            &stored.view().cholesky(Lower)?.to_vec()?,
            &plain.cholesky(Lower)?.to_vec()?,
            stored.name,
        );
        assert_same(&stored.view().inverse()?.to_vec()?, &plain.inverse()?.to_vec()?, stored.name);
    }
    let four = dev.vector(&[4.0])?;
    assert_eq!(four.broadcast([3, 1, 1])?.inverse()?.to_vec()?, [0.25; 3]);
    Ok(())
}

#[test]
fn a_failure_names_the_first_bad_matrix_and_its_pivot() -> Result<()> {
    for (dev, len, n) in cases() {
        let mut a = several(len, |_| Dense::positive::<f64>(Kind::Random, n));
        for (m, bad) in [(len - 1, 0), (len / 2, n - 1)] {
            a[m] = Dense::positive::<f64>(Kind::Random, n)
                .map(|i, j, x| if i == bad || j == bad { 0.0 } else { x });
        }
        let (stored, matrix, pivot) =
            (stacked(&dev, &a)?, format!("matrix {} of", len / 2), format!("pivot {} ", n - 1));
        assert_refused(stored.cholesky(Lower), &[&matrix, &pivot]);
        assert_refused(stored.lu(), &[&matrix, &pivot]);
    }
    Ok(())
}

#[test]
fn empty_batches_and_empty_matrices() -> Result<()> {
    for shape in [[0, 3, 3], [0, 200, 200], [2, 0, 0]] {
        let a = device().zeros::<f32, _>(shape)?;
        for result in [a.cholesky(Lower)?, a.inverse_cholesky(Upper)?, a.inverse()?, a.solve(&a)?] {
            assert_eq!(result.shape(), shape);
        }
        assert_eq!(a.determinants()?.to_vec()?, vec![1.0; shape[0]]);
    }
    Ok(())
}

#[test]
fn more_matrices_than_a_grid_axis_holds() -> Result<()> {
    const LEN: usize = 600_000;
    if large_cases() {
        let a = unchecked_device().array([LEN, 1, 1], &vec![9.0; LEN])?;
        assert_same(&a.cholesky(Lower)?.to_vec()?, &vec![3.0; LEN], "cholesky");
        assert_same(&a.inverse()?.to_vec()?, &vec![1.0 / 9.0; LEN], "inverse");
    }
    Ok(())
}
