//! QR by reflections and by Cholesky's way.

use std::slice;

use warpmat::{Device, Result, Side, Triangle};

use super::kinds::{self, Kind};
use super::{assert_near, assert_orthonormal, download, roundoff, sizes, upload};
use crate::common::{device, unchecked_device};
use crate::linalg::dense::{Dense, Real};

fn check<T: Real>(dev: &Device, kinds: &[Kind]) -> Result<()> {
    let qr = upload::<T>(dev, &Vec::from_iter(kinds.iter().map(Kind::scaled)))?.qr()?;
    judge(kinds, &download(&qr.q()?)?, &download(&qr.r()?)?, roundoff::<T>());
    Ok(())
}

fn judge(kinds: &[Kind], qs: &[Dense], rs: &[Dense], roundoff: f64) {
    for ((kind @ Kind { plain: a, .. }, q), r) in kinds.iter().zip(qs).zip(rs) {
        let (context, r) = ((kind.name, a.rows, a.columns, roundoff), kind.unscale(r));
        assert_orthonormal(q, roundoff, &context);
        assert_near(&q.times(&r), a, a.rows as f64 * a.norm() * roundoff, &context);
        assert!(r.values == r.triangle(Triangle::Upper, 0.0).values, "{context:?}");
        assert!((0..r.rows).all(|i| r.at(i, i) >= 0.0), "{context:?}");
    }
}

#[test]
fn every_kind_and_shape_has_a_small_residual_and_orthonormal_columns() -> Result<()> {
    let dev = unchecked_device();
    for shape in sizes(
        &[[1, 1], [2, 2], [7, 1], [3, 8], [33, 19], [150, 6]],
        &[[200, 200], [70, 300], [3000, 70]],
    ) {
        check::<f64>(&dev, &kinds::all::<f64>(shape, false))?;
        check::<f32>(&dev, &kinds::all::<f32>(shape, false))?;
    }
    Ok(())
}

#[test]
fn blocks_share_the_panels_of_one_matrix() -> Result<()> {
    check::<f64>(&device(), &kinds::random::<f64>([131, 34]))?;
    for shape in sizes(&[[140, 70]], &[[1100, 1100], [5000, 300]]) {
        check::<f32>(&unchecked_device(), &kinds::random::<f32>(shape))?;
        check::<f64>(&unchecked_device(), &kinds::random::<f64>(shape))?;
    }
    Ok(())
}

#[test]
fn a_tall_matrix_falls_back_on_reflections_by_itself() -> Result<()> {
    let dev = unchecked_device();
    for shape in sizes(&[[400, 5]], &[[20_000, 70], [300_000, 20]]) {
        kinds::all::<f64>(shape, false)
            .iter()
            .try_for_each(|it| check::<f64>(&dev, slice::from_ref(it)))?;
        kinds::all::<f32>(shape, false)
            .iter()
            .try_for_each(|it| check::<f32>(&dev, slice::from_ref(it)))?;
    }
    Ok(())
}

#[test]
fn rows_that_registers_do_not_hold_are_streamed() -> Result<()> {
    let (dev, kinds) = (unchecked_device(), kinds::random::<f64>([1900, 19]));
    let qr = upload::<f64>(&dev, &[kinds[0].scaled()])?.qr_deferred()?.wait()?;
    judge(&kinds, &download(&qr.q()?)?, &download(&qr.r()?)?, roundoff::<f64>());
    Ok(())
}

#[test]
fn the_full_q_starts_with_the_thin_one_and_can_be_applied() -> Result<()> {
    let dev = unchecked_device();
    for shape @ [m, n] in [[9, 4], [4, 9], [130, 2]] {
        // A batch of three fills the simulator, so the last is tall enough for Cholesky's way.
        let [a, b] = [shape, [m, 3]]
            .map(|shape| Vec::from_iter((0..3).map(|seed| Dense::random(shape, seed))));
        let (qr, sides, noise) =
            (upload::<f64>(&dev, &a)?.qr()?, upload(&dev, &b)?, m as f64 * roundoff::<f64>());
        let [thin, full, r, turned, back] =
            [qr.q()?, qr.q_full()?, qr.r_full()?, qr.apply_q(&sides)?, qr.apply_qt(&sides)?]
                .map(|batch| download(&batch).unwrap().swap_remove(2));
        assert_orthonormal(&full, roundoff::<f64>(), &shape);
        assert_near(&Dense::from_fn([m, m.min(n)], |i, j| full.at(i, j)), &thin, noise, &shape);
        assert_near(&full.times(&r), &a[2], noise * a[2].norm(), &shape);
        assert_near(&turned, &full.times(&b[2]), noise, &shape);
        assert_near(&back, &full.t().times(&b[2]), noise, &shape);
    }
    Ok(())
}

#[test]
fn dependent_and_uneven_columns_give_no_nan() -> Result<()> {
    let dev = device();
    assert_eq!(
        dev.matrix([2, 2], &[3.0, 6.0, 4.0, 8.0])?.qr()?.r()?.to_vec()?,
        [5.0, 10.0, 0.0, 0.0]
    );
    for plain in [
        Dense::new([2, 2], &[3.0, 6.0, 4.0, 8.0]),
        Dense::new([3, 2], &[0.0, 3.0, 0.0, 4.0, 0.0, 0.0]),
    ] {
        check::<f64>(&dev, &[Kind { name: "dependent", plain, scale: 1.0 }])?;
    }
    let huge = 2f64.powi(58);
    let qr = dev.matrix([2, 2], &[4.0 * huge, huge, 0.0, 1.0])?.qr()?;
    let turned = qr.apply_qt(&dev.vector(&[8.0 * huge, 4.0])?)?;
    assert_eq!(
        qr.r()?.triangular(Triangle::Upper)?.solve(Side::Left, &turned)?.to_vec()?,
        [1.0, 4.0]
    );

    let swap = dev.matrix([2, 2], &[0.0, 1.0, 1.0, 0.0])?.qr()?;
    assert_eq!(swap.apply_qt(&dev.vector(&[1.2e308; 2])?)?.to_vec()?, [1.2e308; 2]);

    let far = 2f64.powi(1000);
    let r =
        dev.matrix([2, 2], &[3.0 * far, 4.0 / far, 4.0 * far, -3.0 / far])?.qr()?.r()?.to_vec()?;
    assert!(r[0] == 5.0 * far && (r[3] * far - 5.0).abs() < 1e-14, "{r:?}");
    Ok(())
}
