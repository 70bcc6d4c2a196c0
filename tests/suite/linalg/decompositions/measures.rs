//! Ranks, condition numbers, norms, powers and cross products.

use warpmat::{MatrixNorm, Result};

use super::kinds::with_values;
use crate::common::{assert_close, assert_refused, device};
use crate::linalg::dense::Dense;

#[test]
fn each_matrix_has_its_own_cutoff() -> Result<()> {
    let (dev, tiny) = (device(), 2f32.powi(-70));
    let batch =
        dev.array([3, 2, 2], &[1.0, 0.0, 0.0, 1.0, tiny, 0.0, 0.0, tiny, 0.0, 0.0, 0.0, 0.0])?;
    assert_eq!(batch.matrix_ranks()?.to_vec()?, [2, 2, 0]);
    assert_eq!(batch.conds()?.to_vec()?, [1.0, 1.0, f32::INFINITY]);
    assert_refused(batch.matrix_rank(), &["[3, 2, 2]", "matrix_ranks"]);
    assert_eq!(dev.matrix([2, 2], &[1.0f32, 2.0, 2.0, 4.0])?.matrix_rank()?, 1);
    assert_eq!(dev.full([3, 3], f32::MAX)?.matrix_rank()?, 1);
    Ok(())
}

#[test]
fn norms_and_the_condition_follow_from_the_values() -> Result<()> {
    let dense = with_values([5, 3], &[12.0, 4.0, 3.0], false);
    let a = dense.upload::<f64>(&device())?;
    assert_close(a.cond()?, 4.0, 1e-14, "cond");
    for (norm, expected) in [
        (MatrixNorm::Frobenius, 13.0),
        (MatrixNorm::Spectral, 12.0),
        (MatrixNorm::Nuclear, 19.0),
        (MatrixNorm::L1, dense.t().norm()),
        (MatrixNorm::Infinity, dense.norm()),
    ] {
        assert_close(a.matrix_norm(norm)?, expected, 1e-13, norm);
        assert_eq!(a.device().zeros::<f64, _>([2, 0, 3])?.matrix_norms(norm)?.to_vec()?, [0.0; 2]);
    }
    Ok(())
}

#[test]
fn powers_are_repeated_products() -> Result<()> {
    let (dev, step) =
        (device(), Dense::new([3, 3], &[1.0, 1.0, 0.0, 0.0, 1.0, 2.0, 0.0, 0.0, -1.0]));
    let (a, mut expected) = (step.upload::<f64>(&dev)?, Dense::identity(3));
    for power in 0..8 {
        assert_eq!(a.matrix_power(power)?.to_vec()?, expected.values);
        assert_eq!(
            Dense::download(&a.matrix_power(-power)?)?.times(&expected).values,
            Dense::identity(3).values
        );
        expected = expected.times(&step);
    }
    assert_eq!(dev.full([2, 1, 1], -1.0)?.matrix_power(i64::MIN)?.to_vec()?, [1.0; 2]);
    assert_refused(dev.full([2, 2], 1.0)?.matrix_power(-1), &["matrix_power", "singular"]);
    assert_refused(dev.full([2, 3], 1.0)?.matrix_power(0), &["matrix_power", "[2, 3]"]);
    Ok(())
}

#[test]
fn cross_products_broadcast() -> Result<()> {
    let dev = device();
    let (rows, other) = (dev.matrix([2, 3], &[1, 2, 3, 4, 5, 6])?, dev.vector(&[7, 8, 10])?);
    assert_eq!(rows.cross(&other)?.to_vec()?, [-4, 11, -6, 2, 2, -3]);
    assert_refused(rows.t().cross(&other), &["cross", "[3, 2]", "end in 3"]);
    Ok(())
}
