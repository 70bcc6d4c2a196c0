//! A Cholesky factor knows what it is, and `log_det` what it was given.

use warpmat::Triangle::{Lower, Upper};
use warpmat::{Cholesky, Result, Side, io};

use super::kinds::Kind;
use super::ratios::assert_inverse;
use crate::common::{assert_close, assert_refused, device, unchecked_device};
use crate::linalg::dense::Dense;

#[test]
fn it_solves_inverts_and_gives_its_triangle_for_a_batch() -> Result<()> {
    let dev = device();
    let batch = dev.array([2, 2, 2], &[4.0, 2.0, 2.0, 5.0, 1.0, 0.0, 0.0, 4.0])?;
    for triangle in [Lower, Upper] {
        let cholesky = batch.cholesky_factor(triangle)?;
        let b = dev.matrix([2, 2], &[8.0, 12.0, 3.0, 8.0])?;
        assert_eq!(cholesky.solve(&b)?.to_vec()?, [1.0, 2.0, 3.0, 2.0]);
        assert_eq!(cholesky.inverse()?.to_vec()?, batch.inverse_cholesky(triangle)?.to_vec()?);
        assert_eq!(cholesky.log_dets()?.to_vec()?, batch.log_dets()?.to_vec()?);
        assert_refused(cholesky.log_det(), &["log_det", "one square matrix"]);
        let l = if triangle == Lower { cholesky.triangular() } else { cholesky.triangular().t() };
        let transposed = l.t().matmul(Side::Left, &dev.eye(2)?.broadcast([2, 2, 2])?)?;
        assert_eq!(l.matmul(Side::Left, &transposed)?.to_vec()?, batch.to_vec()?);
        assert_eq!(cholesky.triangle(), triangle);
        assert_eq!(cholesky.into_factor().to_vec()?, batch.cholesky(triangle)?.to_vec()?);
    }
    Ok(())
}

#[test]
fn a_factor_from_a_file_becomes_one_and_nothing_else_does() -> Result<()> {
    let (dev, file) = (unchecked_device(), tempfile::NamedTempFile::new().unwrap());
    let a = Dense::positive::<f64>(Kind::Random, 70);
    let stored = a.upload::<f64>(&dev)?;
    io::write_npy(&file, &*stored.cholesky(Upper)?)?;
    let read = io::read_npy::<f64>(&dev, &file)?;
    assert_refused(Cholesky::from_factor(read.view(), Lower), &["from_factor", "triangle"]);
    assert_refused(Cholesky::from_factor(stored.view(), Upper), &["`cholesky_factor`"]);
    let cholesky = Cholesky::from_factor(read, Upper)?;
    assert_inverse::<f64>(&a, &Dense::download(&*cholesky.inverse()?)?, "from a file");

    let (zero, mut b) = (dev.zeros::<f64, _>([1, 1])?, dev.vector(&[1.0])?);
    assert_refused(Cholesky::from_factor(zero, Lower)?.solve_in_place(&mut b), &["singular"]);
    assert_eq!(b.item()?, 1.0);
    Ok(())
}

#[test]
fn log_det_refuses_a_matrix_that_is_not_symmetric() -> Result<()> {
    let dev = device();
    let cures = ["not symmetric", "`slogdet`", "`cholesky_factor`"];
    for values in [
        [4.0, 3.0, 1.0, 2.0],
        [2.0, 100.0, 1.0, 2.0],
        [1.0, 0.0, 9.0, 1.0],
        [1.0, f64::NAN, 0.0, 1.0],
    ] {
        assert_refused(dev.matrix([2, 2], &values)?.log_det(), &cures);
        let batch = dev.array([2, 2, 2], &[[1.0, 0.0, 0.0, 1.0], values].concat())?;
        assert_refused(batch.log_dets(), &["matrix 1 of the batch is not symmetric"]);
    }
    let (a, unit) =
        (Dense::positive::<f64>(Kind::Random, 41), |i| if i == 40 { 1e-30 } else { 1.0 });
    let off_by = |error: f64| {
        a.map(|i, j, x| (x + error * f64::from((i, j) == (39, 40))) * unit(i) * unit(j))
            .upload::<f64>(&dev)
    };
    let hilbert = Dense::from_fn([8, 8], |i, j| 1.0 / (i + j + 1) as f64).upload::<f64>(&dev)?;
    assert_close(hilbert.inverse()?.log_det()?, -hilbert.log_det()?, 1e-5, "an inverse");
    assert_refused(off_by(1e-5)?.log_det(), &["row 39"]);
    assert_close(off_by(1e-14)?.log_det()?, off_by(0.0)?.slogdet()?.1, 1e-12, "rounding");
    Ok(())
}

#[test]
fn a_factor_that_a_replay_writes_is_judged_anew() -> Result<()> {
    let dev = device();
    let (regular, singular) = ([2.0, 1.0, 1.0, 2.0], [1.0, 1.0, 1.0, 1.0 + f64::EPSILON]);
    let (mut a, mut l) = (dev.matrix([2, 2], &regular)?, dev.zeros::<f64, _>([2, 2])?);
    let (recording, _) = dev.record(|| {
        l.copy_from(&a)?;
        l.cholesky_in_place_deferred(Lower)
    })?;
    let (cholesky, b) = (Cholesky::from_factor(l, Lower)?, dev.vector(&[1.0, 2.0])?);
    for (values, is_solved) in [(regular, true), (singular, false), (regular, true)] {
        a.copy_from(&dev.matrix([2, 2], &values)?)?;
        recording.try_replay()?;
        assert_eq!(cholesky.solve(&b).is_ok(), is_solved);
    }
    Ok(())
}
