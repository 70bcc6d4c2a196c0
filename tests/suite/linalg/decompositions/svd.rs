//! Singular values and vectors: thin, full and randomised.

use warpmat::{Device, Random, Result};

use super::kinds::{self, Kind, with_values};
use super::{assert_near, assert_orthonormal, download, roundoff, sizes, upload};
use crate::common::{
    assert_close, assert_refused, assert_same, device, large_or, unchecked_device,
};
use crate::linalg::dense::{Dense, Real};

fn check<T: Real>(dev: &Device, kinds: &[Kind]) -> Result<()> {
    let svd = upload::<T>(dev, &Vec::from_iter(kinds.iter().map(Kind::scaled)))?.svd()?;
    judge(kinds, [download(&svd.u)?, download(&svd.s)?, download(&svd.vt)?], roundoff::<T>());
    Ok(())
}

fn judge(kinds: &[Kind], [us, values, vts]: [Vec<Dense>; 3], roundoff: f64) {
    for (i, kind @ Kind { plain: a, .. }) in kinds.iter().enumerate() {
        let (context, s) = ((kind.name, a.rows, a.columns, roundoff), kind.unscale(&values[i]));
        assert!(s.values.iter().chain(&[0.0]).rev().is_sorted(), "{context:?}");
        assert_orthonormal(&us[i], roundoff, &context);
        assert_orthonormal(&vts[i].t(), roundoff, &context);
        let diagonal =
            Dense::from_fn(
                [us[i].columns, vts[i].rows],
                |i, j| if i == j { s.at(0, i) } else { 0.0 },
            );
        let noise = a.rows.max(a.columns) as f64 * a.norm() * roundoff;
        assert_near(&us[i].times(&diagonal).times(&vts[i]), a, noise, &context);
    }
}

#[test]
fn every_kind_and_shape_has_a_small_residual_and_orthonormal_vectors() -> Result<()> {
    let (dev, small) =
        (unchecked_device(), [[1, 1], [2, 2], [3, 3], [6, 1], [4, 9], [34, 22], [260, 3]]);
    for shape in sizes(&small, &[[64, 64], [129, 129], [100, 300], [3000, 80]]) {
        check::<f64>(&dev, &kinds::all::<f64>(shape, false))?;
        check::<f32>(&dev, &kinds::all::<f32>(shape, false))?;
    }
    Ok(())
}

#[test]
fn hard_kinds_are_divided_and_conquered() -> Result<()> {
    check::<f64>(&unchecked_device(), &kinds::all::<f64>([65; 2], false)[large_or(8, 12)..13])?;
    check::<f32>(&unchecked_device(), &kinds::all::<f32>([65; 2], false)[1..5])
}

#[test]
fn one_matrix_is_shared_out_and_its_values_alone_are_the_same() -> Result<()> {
    let checked = [([5, 4], device()), ([3, 400], device()), ([46, 46], unchecked_device())];
    for (shape, dev) in sizes(&checked, &[([900, 900], device()), ([40_000, 64], device())]) {
        let kinds = kinds::random::<f64>(shape);
        let a = upload::<f64>(&dev, &[kinds[0].scaled()])?;
        let svd = a.svd()?;
        assert_same(&a.svdvals()?.to_vec()?, &svd.s.to_vec()?, shape);
        judge(
            &kinds,
            [download(&svd.u)?, download(&svd.s)?, download(&svd.vt)?],
            roundoff::<f64>(),
        );
    }
    Ok(())
}

#[test]
fn the_full_form_has_square_factors() -> Result<()> {
    for shape @ [m, n] in [[7, 3], [3, 7], [4, 4]] {
        let kinds = kinds::all::<f64>(shape, false);
        let svd =
            upload::<f64>(&unchecked_device(), &Vec::from_iter(kinds.iter().map(Kind::scaled)))?
                .svd_full()?;
        assert_eq!([&svd.u.shape()[1..], &svd.vt.shape()[1..]], [[m, m], [n, n]]);
        judge(
            &kinds,
            [download(&svd.u)?, download(&svd.s)?, download(&svd.vt)?],
            roundoff::<f64>(),
        );
    }
    Ok(())
}

#[test]
fn zero_values_have_vectors_too() -> Result<()> {
    let dev = device();
    let cases = [
        ([3, 2], &[3.0, 0.0, 4.0, 0.0, 0.0, 0.0][..], 5.0),
        ([2, 2], &[1.0; 4], 2.0),
        ([2, 2], &[0.0; 4], 0.0),
    ];
    for (shape, elements, largest) in cases {
        let svd = dev.matrix(shape, elements)?.svd()?;
        for (found, expected) in svd.s.to_vec()?.into_iter().zip([largest, 0.0]) {
            assert_close(found, expected, 1e-15, elements);
        }
        assert_orthonormal(&Dense::download(&svd.u)?, roundoff::<f64>(), &elements);
    }
    Ok(())
}

#[test]
fn a_block_whose_squares_underflow_converges() -> Result<()> {
    let mut tiny = [0f32; 16];
    (tiny[0], tiny[5], tiny[6], tiny[10], tiny[11], tiny[15]) =
        (1.0, 1e-16, 1e-13, 1e-10, 1e-10, 1e-10);
    check::<f32>(&device(), &[Kind { name: "tiny", plain: Dense::new([4, 4], &tiny), scale: 1.0 }])
}

#[test]
fn the_randomised_form_finds_the_leading_values_and_vectors() -> Result<()> {
    let dev = unchecked_device();
    let mut random = Random::new(&dev, 1)?;
    for shape @ [m, n] in sizes(&[[40, 25]], &[[300, 2000]]) {
        let values = Vec::from_iter((0..m.min(n)).map(|i| 0.5f64.powi(i as i32)));
        let a = with_values(shape, &values, false);
        let found = a.upload::<f64>(&dev)?.svd_randomised(3, 2, &mut random)?;
        let (u, vt) = (Dense::download(&found.u)?, Dense::download(&found.vt)?);
        assert_near(&Dense::download(&found.s)?, &Dense::new([3, 1], &values[..3]), 1e-14, &shape);
        assert_orthonormal(&u, roundoff::<f64>(), &shape);
        assert_near(&a.times(&vt.t()), &u.map(|_, j, x| x * values[j]), 1e-13, &shape);
    }
    let huge = dev.eye::<f64>(12)?.mul(1.5e308)?.svd_randomised(1, 1, &mut random)?.s.item()?;
    assert_close(huge / 1.5e308, 1.0, 1e-14, "near overflow");
    assert_refused(
        dev.eye::<f64>(4)?.svd_randomised(5, 0, &mut random),
        &["[4, 4]", "fewer than 5"],
    );
    Ok(())
}
