use warpmat::Triangle::{Lower, Upper};
use warpmat::{Cholesky, Device, Error, Result};

use super::kinds::Kind;
use super::ratios::{assert_cholesky, assert_solution, check_all_sizes, check_cholesky};
use crate::common::{
    assert_refused, assert_same, device, in_every_layout, large_or, unchecked_device,
};
use crate::linalg::dense::{Dense, Real};

#[test]
fn passes_the_ratios_at_every_small_size_and_tile_edge() -> Result<()> {
    fn check<T: Real>(dev: &Device, kind: Kind, n: usize) -> Result<()> {
        check_cholesky::<T>(dev, kind, n, if n.is_multiple_of(3) { Upper } else { Lower })
    }
    check_all_sizes([check::<f64>, check::<f32>])
}

#[test]
fn every_kernel_passes_the_checks() -> Result<()> {
    let dev = device();
    for n in [3, 30, 70] {
        check_cholesky::<f64>(&dev, Kind::Random, n, Lower)?;
    }
    // Several blocks on a panel, with few rows each and with many.
    for n in [161, 225] {
        let a = Dense::positive::<f32>(Kind::Random, n);
        let factor = a.upload::<f32>(&dev)?.cholesky(Upper)?;
        assert_cholesky::<f32>(&a, &Dense::download(&factor)?, Upper, n);
    }
    Ok(())
}

#[test]
fn works_on_any_view_and_in_place() -> Result<()> {
    for (dev, n, triangle) in [(device(), 7, Upper), (unchecked_device(), large_or(131, 34), Lower)]
    {
        let (a, b) = (Dense::positive::<f64>(Kind::Random, n), Dense::random([n, 2], 1));
        let matrices =
            in_every_layout(&dev, &[n, n], &a.triangle(triangle, f64::NAN).values, -7.0)?;
        for (mut stored, mut sides) in
            matrices.into_iter().zip(in_every_layout(&dev, &[n, 2], &b.values, 0.0)?)
        {
            let factor = Dense::download(&stored.view().cholesky(triangle)?.view())?;
            assert_cholesky::<f64>(&a, &factor, triangle, stored.name);
            stored.view_mut().cholesky_in_place(triangle)?;
            assert_cholesky::<f64>(&a, &Dense::download(&stored.view())?, triangle, stored.name);
            let untouched = stored.storage.to_vec()?.iter().filter(|&&x| x == -7.0).count();
            assert_eq!(untouched, stored.storage.size() - n * n, "{}", stored.name);
            Cholesky::from_factor(stored.view(), triangle)?
                .solve_in_place(&mut sides.view_mut())?;
            assert_solution::<f64>(&a, &Dense::download(&sides.view())?, &b, stored.name);
        }
    }
    Ok(())
}

#[test]
fn reads_only_the_named_triangle() -> Result<()> {
    let a = device().matrix([2, 2], &[4.0, 99.0, 2.0, 10.0])?;
    assert_eq!(a.cholesky(Lower)?.to_vec()?, [2.0, 0.0, 1.0, 3.0]);
    assert_refused(a.cholesky(Upper), &["not positive definite", "pivot 1"]);
    Ok(())
}

#[test]
fn refuses_what_is_not_positive_definite() -> Result<()> {
    let dev = device();
    let bad = [
        [1.0, 3.0, 3.0, 1.0],
        [4.0, 2.0, 2.0, 1.0],
        [9.0, 3.0, 3.0, 1.0],
        [1.0, 0.0, 0.0, f64::NAN],
        [1.0, f64::NAN, f64::NAN, 1.0],
        [1.0, 0.0, 0.0, f64::INFINITY],
    ];
    for values in bad {
        let a = dev.matrix([2, 2], &values)?;
        assert_refused(
            a.cholesky(Lower),
            &["cholesky", "the matrix is not positive definite", "pivot 1"],
        );
        assert_refused(a.inverse_cholesky(Upper), &["inverse_cholesky", "pivot 1"]);
        assert_refused(a.log_det(), &["log_det", "pivot 1"]);
        assert_refused(
            dev.matrix([2, 2], &values.map(|x| x as f32))?.cholesky(Upper),
            &["pivot 1"],
        );
        assert_same(&a.to_vec()?, &values, "the input");
    }
    assert_eq!(dev.matrix([1, 1], &[9.0])?.cholesky(Lower)?.to_vec()?, [3.0]);
    Ok(())
}

#[test]
fn a_failure_in_place_names_the_first_bad_pivot_and_keeps_the_columns_before() -> Result<()> {
    let (dev, n) = (unchecked_device(), 200);
    let good = Dense::positive::<f64>(Kind::Random, n);
    let expected = Dense::download(&good.upload::<f64>(&dev)?.cholesky(Lower)?.view())?;
    for &bad in large_or(&[0, 17, 127, 128, 199][..], &[128]) {
        let mut a =
            good.map(|i, j, x| if i == j && i >= bad { -x } else { x }).upload::<f64>(&dev)?;
        let verdict = a.cholesky_in_place_deferred(Lower)?.check();
        assert!(
            matches!(verdict, Err(Error::NotPositiveDefinite { matrix: None, pivot, .. }) if pivot == bad),
            "{verdict:?}"
        );
        let before = |factor: &Dense| Dense::from_fn([n, bad], |i, j| factor.at(i, j)).values;
        assert_same(&before(&Dense::download(&a)?), &before(&expected), bad);
    }
    Ok(())
}

#[test]
fn refuses_shapes_that_do_not_fit() -> Result<()> {
    let dev = device();
    assert_refused(dev.zeros::<f32, _>([2, 3])?.cholesky(Lower), &["cholesky", "[2, 3]", "square"]);
    assert_refused(dev.zeros::<f32, _>([4])?.cholesky_in_place(Lower), &["[4]", "square"]);
    let (factor, b) = (dev.eye::<f32>(2)?.cholesky_factor(Lower)?, dev.zeros([3])?);
    assert_refused(factor.solve(&b), &["solve", "[3]", "[2]"]);
    Ok(())
}
