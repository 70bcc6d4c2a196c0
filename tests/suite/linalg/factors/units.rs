//! The units of rows and columns change neither a verdict nor the digits of a solution.

use warpmat::Triangle::Lower;
use warpmat::{Device, Result, Side};

use super::kinds::Kind;
use crate::common::{assert_close, assert_refused, device, unchecked_device};
use crate::linalg::dense::{Dense, Real};

/// Well conditioned, with zeros and ties that a poor choice of pivots turns into noise.
fn kinds(n: usize) -> [(&'static str, Dense); 4] {
    let random = Dense::random([n, n], 3);
    [
        ("dense", random.map(|i, j, x| if i == j { 2.0 * (n as f64).sqrt() } else { x })),
        ("ones", Dense::from_fn([n, n], |i, j| if i == j { 100.0 } else { 1.0 })),
        ("banded", random.map(|i, j, x| [3.0, x, 0.0][i.abs_diff(j).min(2)])),
        ("triangular", random.map(|i, j, x| if i == j { 4.0 } else { x * f64::from(i > j) })),
    ]
}

/// From 10 to the power of `-reach` to that of `reach`, in no order.
fn unit(index: usize, reach: f64) -> f64 {
    10f64.powf(reach * ((index * 5 % 7) as f64 / 3.0 - 1.0))
}

/// Solves for a vector of ones, in the units of the columns.
fn check<T: Real>(dev: &Device, n: usize, [rows, columns]: [f64; 2], with_lu: bool) -> Result<()> {
    for (kind, plain) in kinds(n) {
        let context = (kind, n, rows, columns, T::DTYPE);
        let a = plain.map(|i, j, x| x * unit(i, rows) * unit(j + 2, columns)).upload::<T>(dev)?;
        let sums = plain.times(&Dense::from_fn([n, 1], |_, _| 1.0));
        let b = sums.map(|i, _, x| x * unit(i, rows)).upload::<T>(dev)?;
        let mut solutions = vec![a.solve(&b), a.inverse().and_then(|inverse| inverse.matmul(&b))];
        solutions.extend(with_lu.then(|| a.lu()?.solve(&b)));
        for x in solutions {
            let x = x.unwrap_or_else(|error| panic!("{error} in {context:?}")).to_vec()?;
            for (j, x) in x.into_iter().enumerate() {
                assert_close(
                    x.to_f64() * unit(j + 2, columns),
                    1.0,
                    200.0 * T::EPSILON.to_f64(),
                    context,
                );
            }
        }
        let units: f64 = (0..n).map(|i| (unit(i, rows) * unit(i + 2, columns)).ln()).sum();
        let (sign, log) = plain.upload::<f64>(dev)?.slogdet()?;
        let found = a.slogdet()?;
        assert_eq!(found.0.to_f64(), sign, "{context:?}");
        assert_close(found.1.to_f64(), log + units, 1e4 * T::EPSILON.to_f64(), context);
    }
    Ok(())
}

#[test]
fn rows_or_columns_may_be_scaled_by_thirty_orders_either_way() -> Result<()> {
    let dev = unchecked_device();
    for n in [2, 9, 40] {
        for reaches in [[30.0, 0.0], [0.0, 30.0], [140.0, 0.0], [0.0, 280.0]] {
            check::<f64>(&dev, n, reaches, true)?;
        }
        check::<f32>(&dev, n, [0.0, 30.0], true)?;
        check::<f32>(&dev, n, [14.0, 0.0], true)?;
        // An f32 cannot hold such an L.
        check::<f32>(&dev, n, [30.0, 0.0], false)?;
    }
    Ok(())
}

#[test]
fn factors_that_their_type_cannot_hold_are_not_solved_with() -> Result<()> {
    let dev = device();
    let a = dev.matrix([2, 2], &[1e30f32, 2e30, 3e-30, 1e-30])?;
    assert_refused(a.lu()?.solve(&dev.vector(&[3e30, 4e-30])?), &["singular"]);
    let diagonal = dev.matrix([2, 2], &[1e30f32, 0.0, 0.0, 1e-30])?;
    assert_eq!(diagonal.lu()?.solve(&dev.vector(&[0.0, 0.0])?)?.to_vec()?, [0.0; 2]);
    Ok(())
}

#[test]
fn a_singular_matrix_is_so_in_any_units() -> Result<()> {
    let dev = unchecked_device();
    for (n, rows, columns) in [(5, 30.0, 0.0), (5, 0.0, 30.0), (40, 30.0, 30.0), (161, 30.0, 30.0)]
    {
        let full = Dense::random([n, n], 1);
        let singular =
            full.map(|i, j, x| if i == 1 { full.at(0, j) + full.at(n - 1, j) } else { x });
        let a = singular.map(|i, j, x| x * unit(i, rows) * unit(j, columns)).upload::<f64>(&dev)?;
        assert_refused(a.inverse(), &["singular"]);
        assert_refused(a.solve(&dev.zeros([n])?), &["singular"]);
        assert_refused(a.lu().and_then(|lu| lu.inverse()), &["singular"]);
    }
    Ok(())
}

#[test]
fn a_positive_definite_matrix_may_have_any_units() -> Result<()> {
    let (dev, n) = (unchecked_device(), 40);
    let plain = Dense::positive::<f64>(Kind::Random, n);
    let a = plain.map(|i, j, x| x * unit(i, 100.0) * unit(j, 100.0)).upload::<f64>(&dev)?;
    let b = Dense::from_fn([n, 1], |i, _| plain.at(i, 0) * unit(i, 100.0)).upload::<f64>(&dev)?;
    for x in [a.cholesky_factor(Lower)?.solve(&b)?, a.inverse_cholesky(Lower)?.matmul(&b)?] {
        for (i, x) in x.to_vec()?.into_iter().enumerate() {
            assert_close(x * unit(i, 100.0), f64::from(i == 0), 1e-14, i);
        }
    }
    Ok(())
}

#[test]
fn pivots_may_be_tiny_or_huge() -> Result<()> {
    let dev = unchecked_device();
    for (n, size) in [(5, 1e-312), (33, 1e-312), (70, 1e-312), (33, 1e306)] {
        let a = Dense::from_fn([n, n], |i, j| if i == j { 100.0 * size } else { size });
        let (a, b) = (a.upload::<f64>(&dev)?, dev.full([n], (99 + n) as f64 * size)?);
        let lower = a.triangular(Lower)?;
        let sums = lower.matmul(Side::Left, &dev.full([n], 1.0)?)?;
        let by_cholesky = a.cholesky_factor(Lower)?.solve(&b)?;
        for x in [a.solve(&b)?, a.lu()?.solve(&b)?, by_cholesky, lower.solve(Side::Left, &sums)?] {
            x.to_vec()?.into_iter().for_each(|x| assert_close(x, 1.0, 1e-11, (n, size)));
        }
    }
    Ok(())
}

#[test]
fn lu_finds_the_units_of_a_positive_definite_band() -> Result<()> {
    let dev = unchecked_device();
    for (n, step) in [(32, 10.0), (32, 0.1), (60, 10.0), (60, 0.1)] {
        let unit = |i: usize| f64::powi(step, i as i32 - n as i32 / 2);
        let band = Dense::from_fn([n, n], |i, j| [4.0, -1.0, 0.0][i.abs_diff(j).min(2)]);
        let wanted = Dense::from_fn([n, 1], |j, _| 1.0 + (j as f64).sin() / 2.0);
        let a = band.map(|i, j, x| x * unit(i) * unit(j)).upload::<f64>(&dev)?;
        let b = band.times(&wanted).map(|i, _, x| x * unit(i)).upload::<f64>(&dev)?;
        for x in [a.solve(&b)?, a.t().solve(&b)?, a.lu()?.solve(&b)?, a.inverse()?.matmul(&b)?] {
            for (j, x) in x.to_vec()?.into_iter().enumerate() {
                assert_close(x * unit(j), wanted.at(j, 0), 1e-14, (n, step, j));
            }
        }
    }
    Ok(())
}

#[test]
fn a_band_whose_inverse_is_huge_but_exact_is_solved_with() -> Result<()> {
    let dev = unchecked_device();
    for (n, above) in [(40, 65536.0), (64, 1024.0)] {
        let band =
            Dense::from_fn([n, n], |i, j| if j == i + 1 { above } else { f64::from(i == j) });
        let last = Dense::from_fn([n, 1], |i, _| f64::from(i == n - 1)).upload::<f64>(&dev)?;
        let a = band.upload::<f64>(&dev)?;
        for x in [a.lu()?.solve(&last)?, a.solve(&last)?] {
            assert_eq!(x.to_vec()?[0], f64::powi(-above, n as i32 - 1));
        }
    }
    let (a, b) = (dev.eye::<f64>(40)?.mul(49.0)?, dev.full([40], 49.0)?);
    assert_eq!(a.solve(&b)?.to_vec()?, [1.0; 40]);
    Ok(())
}
