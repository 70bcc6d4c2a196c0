//! Triangular solves with one right-hand side, or a few, which take one launch.

use warpmat::Triangle::{Lower, Upper};
use warpmat::{Cholesky, Complex, Device, Field, Result, Side, Triangle};

use super::reference::{assert_product, assert_small_ratio, tame_triangle};
use crate::common::{around, assert_same, device, gpu_for_huge_case, large_or, unchecked_device};
use crate::linalg::dense::{Dense, Real};

/// The pivot's term comes last: after it, each of thousands of small ones would be rounded to its size.
#[track_caller]
fn assert_solves<T: Real>(a: &Dense, x: &Dense, b: &Dense) {
    let others = a.map(|i, j, value| if i == j { 0.0 } else { value }).times(x);
    let product = others.map(|i, j, sum| sum + a.at(i, i) * x.at(i, j));
    assert_small_ratio::<T>(b, &product, &a.abs().times(&x.abs()), (b.rows, b.columns));
}

fn check<T: Real>(dev: &Device, a: &Dense, triangle: Triangle, sides: usize) -> Result<()> {
    let b = Dense::drawn::<T>([a.rows, sides], 3);
    let stored = a.triangle(triangle, f64::NAN).upload::<T>(dev)?;
    let (triangular, on_device) = (stored.triangular(triangle)?, b.upload(dev)?);
    let a = a.triangle(triangle, 0.0);
    for (triangular, a) in [(triangular.t(), a.t()), (triangular, a)] {
        let x = Dense::download(&*triangular.solve(Side::Left, &on_device)?)?;
        assert_solves::<T>(&a, &x, &b);
    }
    Ok(())
}

#[test]
fn sizes_around_the_edges_of_bands() -> Result<()> {
    let dev = unchecked_device();
    for (i, n) in around(&[66, 128, 192, 320]).into_iter().enumerate().step_by(large_or(1, 4)) {
        let triangle = [Lower, Upper][i % 2];
        check::<f64>(&dev, &tame_triangle::<f64>(n, triangle), triangle, 1)?;
        check::<f32>(&dev, &tame_triangle::<f32>(n, triangle), triangle, i % 9 + 1)?;
    }
    Ok(())
}

#[test]
fn every_layout_of_a_unit_triangle_and_its_vector() -> Result<()> {
    let (dev, n) = (device(), 131);
    for (i, triangle) in [Lower, Upper].repeat(3).into_iter().enumerate() {
        let a = tame_triangle::<f64>(n, triangle);
        let with_diagonal = |pivot| a.map(|i, j, value| if i == j { pivot } else { value });
        let stored = with_diagonal(f64::NAN).triangle(triangle, f64::NAN).in_every_layout(&dev)?;
        let b = Dense::drawn::<f64>([n, 1], 3);
        let (matrix, mut x) = (stored[i].view(), b.in_every_layout::<f64>(&dev)?.remove(5 - i));
        matrix
            .triangular(triangle)?
            .unit_diagonal()
            .solve_in_place(Side::Left, &mut x.view_mut())?;
        assert_product::<f64>(
            &b,
            &with_diagonal(1.0),
            &Dense::download(&x.view())?,
            stored[i].name,
        );
    }
    Ok(())
}

#[test]
fn each_matrix_of_a_batch_has_its_own_sides() -> Result<()> {
    let (dev, n, count, sides) = (device(), 130, 3, 2);
    let first = tame_triangle::<f64>(n, Lower);
    let triangles = Vec::from_iter((1..=count).map(|k| first.map(|i, _, x| x * (i + k) as f64)));
    let values = Vec::from_iter(triangles.iter().flat_map(|a| a.values.clone()));
    let b = Dense::drawn::<f64>([count * n, sides], 1).values;
    let (batch, on_device) =
        (dev.array([count, n, n], &values)?, dev.array([count, n, sides], &b)?);
    let x = batch.triangular(Lower)?.solve(Side::Left, &on_device)?.to_vec()?;
    for (k, a) in triangles.iter().enumerate() {
        let own = |all: &[f64]| Dense::new([n, sides], &all[k * n * sides..][..n * sides]);
        assert_product::<f64>(&own(&b), a, &own(&x), k);
    }
    Ok(())
}

/// Small integers and pivots of modulus one keep all of it exact.
#[test]
fn a_complex_factor_is_also_read_as_its_conjugate() -> Result<()> {
    fn check<T: Field + std::fmt::Debug>(narrow: impl Fn(&Complex<f64>) -> T) -> Result<()> {
        let (dev, n) = (device(), 131);
        let small = |k: usize| Complex::new((k * k % 7 % 3) as f64 - 1.0, (k % 5 % 3) as f64 - 1.0);
        let l = |i: usize, j: usize| match i.cmp(&j) {
            std::cmp::Ordering::Less => Complex::ZERO,
            std::cmp::Ordering::Equal => [Complex::ONE, Complex::I][i % 2],
            std::cmp::Ordering::Greater => small(i * n + j),
        };
        let x = Vec::from_iter((0..n).map(small));
        let y = Vec::from_iter((0..n).map(|j| (0..n).map(|i| l(i, j).conj() * x[i]).sum()));
        let times_y = |i| y.iter().enumerate().map(|(j, y): (_, &Complex<f64>)| l(i, j) * y).sum();
        let b = dev.vector(&Vec::from_iter((0..n).map(|i| narrow(&times_y(i)))))?;
        let factor = Vec::from_iter((0..n * n).map(|at| narrow(&l(at / n, at % n))));
        let cholesky = Cholesky::from_factor(dev.matrix([n, n], &factor)?, Lower)?;
        let found = cholesky.solve_deferred(&b)?.value().to_vec()?;
        assert_same(&found, &Vec::from_iter(x.iter().map(narrow)), std::any::type_name::<T>());
        Ok(())
    }
    check(|&z| z)?;
    check(|z| Complex::new(z.re as f32, z.im as f32))
}

#[test]
fn a_pivot_may_be_too_small_for_its_reciprocal() -> Result<()> {
    let (dev, n, tiny) = (device(), 70, f64::MIN_POSITIVE / 1024.0);
    let size = |row: usize| if row.is_multiple_of(33) { tiny } else { 1.0 };
    let a = Dense::from_fn([n, n], |i, _| size(i)).upload::<f64>(&dev)?;
    let b = dev.vector(&Vec::from_iter((0..n).map(|i| (i + 1) as f64 * size(i))))?;
    assert_eq!(a.triangular(Lower)?.solve(Side::Left, &b)?.to_vec()?, vec![1.0; n]);
    Ok(())
}

#[test]
fn what_is_not_finite_reaches_only_later_unknowns() -> Result<()> {
    let (dev, n, place) = (device(), 130, 41);
    let a = Dense::from_fn([n, n], |_, _| 1.0).upload::<f64>(&dev)?;
    // A NaN of all ones must not pass for an unknown that is yet to come.
    for bad in [f64::INFINITY, f64::from_bits(u64::MAX), f64::from_bits(u64::MAX >> 1)] {
        let b = Vec::from_iter((0..n).map(|i| if i == place { bad } else { (i + 1) as f64 }));
        let x = a.triangular(Lower)?.solve(Side::Left, &dev.vector(&b)?)?.to_vec()?;
        assert_same(&x[..=place], &[vec![1.0; place], vec![bad]].concat(), bad);
        assert!(x[place..].iter().all(|unknown| !unknown.is_finite()));
    }
    Ok(())
}

#[test]
fn a_replay_finds_its_own_unknowns() -> Result<()> {
    let (dev, n) = (device(), 70);
    let a = tame_triangle::<f64>(n, Lower);
    let (stored, mut b) = (a.upload::<f64>(&dev)?, dev.vector(&vec![1.0; n])?);
    let (recording, x) = dev.record(|| stored.triangular(Lower)?.solve_deferred(Side::Left, &b))?;
    let other = Dense::drawn::<f64>([n, 1], 4);
    b.copy_from(&dev.vector(&other.values)?)?;
    recording.try_replay()?;
    assert_product::<f64>(&other, &a, &Dense::download(x.value())?, "replay");
    Ok(())
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn more_blocks_than_run_at_once_give_the_same_bits() -> Result<()> {
    const N: usize = 4099;
    let Some((_turn, dev)) = gpu_for_huge_case() else { return Ok(()) };
    let a = tame_triangle::<f64>(N, Lower);
    check::<f64>(&dev, &a, Lower, 1)?;
    let (stored, b) = (a.upload::<f64>(&dev)?, Dense::drawn::<f64>([N, 8], 3));
    let (lower, sides) = (stored.triangular(Lower)?, b.upload(&dev)?);
    let first = lower.solve(Side::Left, &sides)?.to_vec()?;
    assert_solves::<f64>(&a, &Dense::new([N, 8], &first), &b);
    for repeat in 0..100 {
        assert_same(&lower.solve(Side::Left, &sides)?.to_vec()?, &first, repeat);
    }
    Ok(())
}
