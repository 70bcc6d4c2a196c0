//! Eigenvalues and eigenvectors: real, complex and generalised.

use warpmat::Triangle::{Lower, Upper};
use warpmat::{Complex, Device, Error, Result};

use super::kinds::{self, Kind};
use super::{assert_near, assert_orthonormal, download, roundoff, sizes, split, upload};
use crate::common::{assert_same, device, large_or, unchecked_device};
use crate::linalg::dense::{Dense, Real};

fn check<T: Real>(dev: &Device, kinds: &[Kind]) -> Result<()> {
    let lower = Vec::from_iter(kinds.iter().map(|kind| kind.scaled().triangle(Lower, f64::NAN)));
    let eigh = upload::<T>(dev, &lower)?.eigh(Lower)?;
    for ((kind, values), vectors) in
        kinds.iter().zip(download(&eigh.values)?).zip(download(&eigh.vectors)?)
    {
        judge(kind.name, &kind.plain, &kind.unscale(&values), &vectors, roundoff::<T>());
    }
    Ok(())
}

fn judge(name: &str, a: &Dense, values: &Dense, vectors: &Dense, roundoff: f64) {
    let context = (name, a.rows, roundoff);
    assert!(values.values.is_sorted(), "{context:?}");
    assert_orthonormal(vectors, roundoff, &context);
    let product = vectors.map(|_, j, x| x * values.at(0, j)).times(&vectors.t());
    assert_near(&product, a, a.rows as f64 * a.norm() * roundoff, &context);
}

#[test]
fn every_kind_and_size_has_a_small_residual_and_orthonormal_vectors() -> Result<()> {
    let dev = unchecked_device();
    for n in sizes(&[1, 2, 3, 8, 33], &[48, 64, 129, 300]) {
        check::<f64>(&dev, &kinds::all::<f64>([n, n], true))?;
        check::<f32>(&dev, &kinds::all::<f32>([n, n], true))?;
    }
    Ok(())
}

#[test]
fn every_kind_is_divided_and_conquered() -> Result<()> {
    check::<f64>(&unchecked_device(), &kinds::all::<f64>([50; 2], true))?;
    check::<f32>(&unchecked_device(), &kinds::all::<f32>([49; 2], true)[large_or(4, 14)..])
}

#[test]
fn blocks_share_one_matrix() -> Result<()> {
    check::<f64>(&device(), &kinds::all::<f64>([5; 2], true))?;
    for (n, dev) in sizes(&[(51, device())], &[(700, device()), (1900, device())]) {
        check::<f64>(&dev, &kinds::all::<f64>([n, n], true)[..1])?;
    }
    Ok(())
}

/// A complex matrix as a real one, in which each number is a square of four.
fn as_real(complex: &[Complex<f64>], shape: [usize; 2]) -> Dense {
    Dense::from_fn(shape.map(|len| 2 * len), |i, j| {
        let z = complex[i / 2 * shape[1] + j / 2];
        [[z.re, -z.im], [z.im, z.re]][i % 2][j % 2]
    })
}

fn hermitian(n: usize, seed: u64, diagonal: f64) -> Vec<Complex<f64>> {
    let parts = Dense::random([n, n], seed);
    let element =
        |(i, j): (usize, usize)| match (parts.at(i.max(j), i.min(j)), parts.at(i.min(j), i.max(j)))
        {
            (re, _) if i == j => Complex::from(re + diagonal),
            (re, im) => Complex::new(re, if i > j { im } else { -im }),
        };
    (0..n * n).map(|place| element((place / n, place % n))).collect()
}

fn check_complex<T: Real>(dev: &Device, n: usize) -> Result<()>
where
    Complex<T>: warpmat::Field<Modulus = T>,
{
    let a = hermitian(n, 1, 0.0);
    let given = |(place, z): (usize, &Complex<f64>)| {
        let (row, column) = (place / n, place % n);
        let [re, im] = [
            if row <= column { z.re } else { f64::NAN },
            if row < column { z.im } else { f64::NAN },
        ];
        Complex::new(T::from_f64(re), T::from_f64(im))
    };
    let eigh = dev.matrix([n, n], &Vec::from_iter(a.iter().enumerate().map(given)))?.eigh(Upper)?;
    let vectors = Vec::from_iter(
        eigh.vectors.to_vec()?.iter().map(|z| Complex::new(z.re.to_f64(), z.im.to_f64())),
    );
    let values = Vec::from_iter(eigh.values.to_vec()?.iter().flat_map(|value| [value.to_f64(); 2]));
    judge(
        "complex",
        &as_real(&a, [n, n]),
        &split(&values, &[1, 2 * n])[0],
        &as_real(&vectors, [n, n]),
        roundoff::<T>(),
    );
    Ok(())
}

#[test]
fn a_hermitian_matrix_is_read_from_one_triangle() -> Result<()> {
    for n in sizes(&[1, 6, 50], &[40, 400]) {
        check_complex::<f32>(&unchecked_device(), n)?;
        check_complex::<f64>(&unchecked_device(), n)?;
    }
    Ok(())
}

#[test]
fn a_matrix_that_shared_memory_does_not_hold_is_streamed_first() -> Result<()> {
    let dev = unchecked_device();
    check_complex::<f64>(&dev, if dev.is_simulator() { 207 } else { large_or(1400, 207) })
}

#[test]
fn the_values_alone_are_the_same_and_repeat() -> Result<()> {
    for n in sizes(&[7, 49], &[500, 2000]) {
        let a = Dense::random([n, n], 1).upload::<f64>(&unchecked_device())?;
        let (eigh, again) = (a.eigh(Lower)?, a.t().eigh(Upper)?);
        assert_same(&a.eigvalsh(Lower)?.to_vec()?, &eigh.values.to_vec()?, n);
        assert_same(&again.vectors.to_vec()?, &eigh.vectors.to_vec()?, n);
    }
    Ok(())
}

#[test]
fn the_generalised_vectors_are_orthonormal_in_the_second_matrix() -> Result<()> {
    let dev = unchecked_device();
    for (n, triangle) in sizes(&[(5, Lower), (20, Upper)], &[(150, Lower)]) {
        let (a, b) = (hermitian(n, 1, 0.0), hermitian(n, 2, 2.0 * n as f64));
        let [left, right] = [dev.matrix([n, n], &a)?, dev.matrix([n, n], &b)?];
        let found = left.eigh_generalised(&right, triangle)?;
        let (values, noise) = (found.values.to_vec()?, n as f64 * roundoff::<f64>());
        let [a, b, v] = [a, b, found.vectors.to_vec()?].map(|complex| as_real(&complex, [n, n]));
        assert_near(&v.t().times(&b).times(&v), &Dense::identity(2 * n), noise, &n);
        assert_near(
            &a.times(&v),
            &b.times(&v).map(|_, j, x| x * values[j / 2]),
            noise * a.norm() * v.norm(),
            &n,
        );
        assert_same(&left.eigvalsh_generalised(&right, triangle)?.to_vec()?, &values, n);
        assert!(matches!(
            right.eigh_generalised(&left, triangle),
            Err(Error::NotPositiveDefinite { .. })
        ));
    }
    let singular = dev.eye(2)?.eigvalsh_generalised(&dev.full([2, 2], 2.0)?, Lower);
    assert!(matches!(singular, Err(Error::Singular { .. } | Error::NotPositiveDefinite { .. })));
    Ok(())
}
