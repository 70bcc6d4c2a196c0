//! Products, triangular solves and covariances at the ends of the range and precision of floats.

use warpmat::Triangle::{Lower, Upper};
use warpmat::{Ddof, Error, Matrix, Result, Side};

use crate::common::{assert_close, assert_refused, assert_same, device};
use crate::linalg::dense::Dense;

#[track_caller]
fn assert_near(found: &Matrix<f64>, expected: &[f64]) -> Result<()> {
    for (found, &expected) in found.to_vec()?.into_iter().zip(expected) {
        assert_close(found, expected, 1e-13 * expected.abs(), "a covariance");
    }
    Ok(())
}

#[test]
fn an_empty_product_adds_nothing_whatever_alpha_is() -> Result<()> {
    let dev = device();
    for (alpha, n) in [(f64::INFINITY, 1), (f64::NAN, 40)] {
        let (mut c, none) = (dev.full([n, n], 3.0)?, dev.zeros([n, 0])?);
        c.gemm(alpha, &none, &none.t(), 2.0)?;
        assert_eq!(c.to_vec()?, vec![6.0; n * n]);
        c.rank_k_update(Lower, alpha, &none, 0.0)?;
        assert_eq!(c.diagonal(0)?.to_vec()?, vec![0.0; n]);
    }
    Ok(())
}

#[test]
fn the_zeros_of_a_triangle_make_no_nan_of_an_infinity() -> Result<()> {
    let dev = device();
    let (ones, x) = (dev.full([3, 3], 1.0)?, dev.vector(&[1.0, f64::INFINITY, 2.0])?);
    let (lower, upper) = (ones.triangular(Lower)?, ones.triangular(Upper)?.unit_diagonal());
    assert_eq!(lower.matmul(Side::Left, &x)?.to_vec()?, [1.0, f64::INFINITY, f64::INFINITY]);
    assert_eq!(lower.matmul(Side::Right, &x)?.to_vec()?, [f64::INFINITY, f64::INFINITY, 2.0]);
    assert_eq!(upper.matmul(Side::Left, &x)?.to_vec()?, [f64::INFINITY, f64::INFINITY, 2.0]);
    let nan = dev.vector(&[1.0, f64::NAN, 2.0])?;
    assert_same(&lower.matmul(Side::Left, &nan)?.to_vec()?, &[1.0, f64::NAN, f64::NAN], "NaN");
    Ok(())
}

#[test]
fn a_triangle_with_a_zero_on_its_diagonal_is_singular() -> Result<()> {
    let dev = device();
    let batch = dev.array([2, 2, 2], &[1.0, 9.0, 2.0, 1e-300, 1.0, 9.0, 2.0, 0.0])?;
    let (lower, mut b) = (batch.triangular(Lower)?, dev.full([2, 2, 1], 1.0)?);
    let refusal = lower.solve(Side::Left, &b);
    assert!(matches!(refusal, Err(Error::Singular { matrix: Some(1), pivot: 1, .. })));
    assert_refused(lower.solve_in_place(Side::Left, &mut b), &["solve_in_place", "singular"]);
    assert_eq!(b.to_vec()?, [1.0; 4]);
    let (_, (x, unit)) = dev.record(|| {
        Ok((lower.solve_deferred(Side::Left, &b)?, lower.unit_diagonal().solve(Side::Left, &b)?))
    })?;
    assert_refused(x.check(), &["matrix 1 of the batch"]);
    assert_close(x.value().to_vec()?[1], -1e300, 1e285, "the good matrix");
    assert_eq!(unit.to_vec()?, [1.0, -1.0, 1.0, -1.0]);
    Ok(())
}

#[test]
fn a_covariance_is_centred_on_the_exact_mean() -> Result<()> {
    let dev = device();
    let narrow = dev.matrix([2, 1], &[1e7f32, 1e7 + 1.0])?;
    assert_eq!(narrow.cov(Ddof(1))?.item()?, 0.5);
    let weighted = narrow.cov_weighted(&dev.full([2], 3.0)?, Ddof(1))?.item()?;
    assert_close(weighted.into(), 0.5, 1e-6, "weighted");
    let wide = dev.matrix([3, 2], &[1e16, 0.0, 1e16 + 2.0, 1.0, 1e16, 0.0])?;
    assert_near(&wide.cov(Ddof(1))?, &[4.0 / 3.0, 2.0 / 3.0, 2.0 / 3.0, 1.0 / 3.0])?;
    assert_near(&wide.corrcoef()?, &[1.0; 4])
}

#[test]
fn the_size_of_a_column_does_not_matter() -> Result<()> {
    let (dev, plain) = (device(), Dense::random([40, 3], 1));
    let weights = dev.vector(&Dense::random([40, 1], 2).abs().values)?;
    let m = plain.upload::<f64>(&dev)?;
    let expected = [m.corrcoef()?.to_vec()?, m.corrcoef_weighted(&weights)?.to_vec()?];
    for sizes in [[1e200; 3], [1e-200; 3], [1.7e308, 1.0, 1e-300]] {
        let scaled = plain.map(|_, j, x| x * sizes[j]).upload::<f64>(&dev)?;
        assert_near(&scaled.corrcoef()?, &expected[0])?;
        assert_near(&scaled.corrcoef_weighted(&weights)?, &expected[1])?;
    }
    assert_near(&dev.matrix([100, 1], &[1e154, -1e154].repeat(50))?.cov(Ddof(0))?, &[1e308])
}

#[test]
fn weights_count_as_in_exact_arithmetic() -> Result<()> {
    let dev = device();
    let m = dev.matrix([3, 1], &[3.0, 0.1, 5.0])?;
    for heavy in [1e17, 1e200] {
        let weights = dev.vector(&[1.0, heavy, 1.0])?;
        let squares = 2.9 * 2.9 + 4.9 * 4.9;
        assert_near(&m.cov_weighted(&weights, Ddof(1))?, &[squares / 4.0])?;
        assert_near(&m.cov_weighted(&weights, Ddof(0))?, &[squares / heavy])?;
    }
    for [light, heavy] in [[1e-320, 1.0], [1e-300, 1e300]] {
        let weights = dev.vector(&[light, heavy, light])?;
        assert_near(&m.cov_weighted(&weights, Ddof(1))?, &[(2.9 * 2.9 + 4.9 * 4.9) / 4.0])?;
    }
    let plain = m.cov(Ddof(1))?.to_vec()?;
    for weight in [1e308, 1e-320, -2.0] {
        assert_near(&m.cov_weighted(&dev.full([3], weight)?, Ddof(1))?, &plain)?;
    }
    let weights = dev.vector(&[0.0, 1.0, 1.0, 1.0])?;
    for ignored in [1e308, f64::INFINITY, f64::NAN] {
        let m = dev.matrix([4, 2], &[ignored, -ignored, 3.0, 1.0, 0.1, 1.0, 5.0, 2.0])?;
        let counted = m.submatrix(1.., ..)?;
        assert_near(&m.cov_weighted(&weights, Ddof(1))?, &counted.cov(Ddof(1))?.to_vec()?)?;
        assert_near(&m.corrcoef_weighted(&weights)?, &counted.corrcoef()?.to_vec()?)?;
    }
    assert!(m.cov_weighted(&dev.vector(&[1.0, 1.0, 0.0])?, Ddof(2))?.item()?.is_nan());
    Ok(())
}
