//! Products and factorisations of complex matrices, judged by what they multiply back to.

use warpmat::Triangle::{Lower, Upper};
use warpmat::{
    Array, ArrayRef, Complex, Device, Error, Field, Matrix, RankMarker, Result, Side, ix,
};

use super::complex::{assert_near, numbers};
use crate::common::{assert_refused, device, in_every_layout, large_or, unchecked_device, values};

type Z = Complex<f64>;

fn random(dev: &Device, shape: &[usize], seed: u64) -> Result<Array<Z>> {
    dev.array(shape, &numbers(shape.iter().product(), seed))
}

fn adjoint<T: Field>(a: &ArrayRef<T>) -> Result<Array<T>> {
    a.matrix_transpose()?.conj()
}

fn positive_definite(dev: &Device, shape: &[usize]) -> Result<Array<Z>> {
    let a = random(dev, shape, 3)?;
    a.matmul(&adjoint(&a)?)?.add(&dev.eye(shape[shape.len() - 1])?)
}

#[track_caller]
fn assert_agree<R: RankMarker>(
    found: &ArrayRef<Z, R>,
    expected: &ArrayRef<Z>,
    tolerance: f64,
) -> Result<()> {
    let (error, size) = (expected.sub(found)?.abs()?.amax()?, expected.abs()?.amax()?);
    assert!(error <= tolerance * size, "{error:e} off {size:e}, in shape {:?}", expected.shape());
    Ok(())
}

fn product_by_loops(a: &[Z], b: &[Z], [rows, depth, columns]: [usize; 3]) -> Vec<Z> {
    let sum = |i: usize| {
        (0..depth).map(|k| a[i / columns * depth + k] * b[k * columns + i % columns]).sum()
    };
    (0..rows * columns).map(sum).collect()
}

#[test]
fn products_in_any_layout_and_with_any_scalars() -> Result<()> {
    let dev = device();
    for shape @ [rows, depth, columns] in [[3, 4, 5], [33, 40, 18], [40, 50, 1], [1, 50, 40]] {
        let (left, right, old) =
            (numbers(rows * depth, 1), numbers(depth * columns, 2), numbers(rows * columns, 3));
        let (b, sums) =
            (dev.matrix([depth, columns], &right)?, product_by_loops(&left, &right, shape));
        for a in in_every_layout(&dev, &[rows, depth], &left, Z::new(f64::NAN, 0.0))? {
            assert_near(&a.view().matmul(&b)?.to_vec()?, &sums, 1e-12, (shape, a.name));
        }
        for (alpha, beta) in [(Z::new(2.0, 0.0), Z::new(-1.0, 0.0)), (Z::I, Z::new(0.5, 2.0))] {
            let mut c = dev.matrix([rows, columns], &old)?;
            c.gemm(alpha, &dev.matrix([rows, depth], &left)?, &b, beta)?;
            let expected =
                Vec::from_iter(sums.iter().zip(&old).map(|(sum, old)| alpha * sum + beta * old));
            assert_near(&c.to_vec()?, &expected, 1e-12, (shape, alpha));
        }
    }
    Ok(())
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn a_large_product_agrees_with_its_rows() -> Result<()> {
    let Some((_turn, dev)) = crate::common::gpu_for_huge_case() else { return Ok(()) };
    let (a, b) = (random(&dev, &[520, 530], 1)?, random(&dev, &[515, 530], 2)?);
    let rows = a.slice(ix![500..])?.matmul(&b.t())?;
    let stored_as_used = b.transpose()?;
    let batch = a.broadcast([2, 520, 530])?.matmul(&stored_as_used.broadcast([2, 530, 515])?)?;
    assert_agree(&batch.slice(ix![1, 500..])?, &rows, 1e-13)?;
    let by_columns = a.transpose()?;
    assert_agree(&by_columns.t().matmul(&b.t())?.slice(ix![500..])?, &rows, 1e-13)?;
    let mut out = b.matmul(&a.t())?;
    out.t_mut().gemm(Z::from(3.0), &a, &stored_as_used, Z::from(-2.0))?;
    assert_agree(&out.t().slice(ix![500..])?, &rows, 1e-12)
}

#[test]
fn lu_multiplies_back_and_solves() -> Result<()> {
    for shape in
        [&[1, 1][..], &[7, 7], &[31, 31], &[3, 32, 32], &[2, 45, 45], &[large_or(210, 70); 2]]
    {
        let (dev, n) = (if shape[0] > 45 { unchecked_device() } else { device() }, shape[1]);
        let (a, b) = (
            random(&dev, shape, 1)?,
            random(&dev, &[&shape[..shape.len() - 1], &[2]].concat(), 2)?,
        );
        let lu = a.lu()?;
        let back = lu.factors().tril(-1)?.add(&dev.eye(n)?)?.matmul(&lu.factors().triu(0)?)?;
        let axis = warpmat::Axis(shape.len() - 2);
        let rows = lu.permutation().expand_dims(warpmat::Axis(shape.len() - 1))?;
        assert_agree(&back, &a.take_along_axis(&rows, axis)?, 1e-13)?;
        assert_agree(&a.matmul(&lu.solve(&b)?)?, &b, 1e-11)?;
        assert_agree(&a.matmul(&a.solve(&b)?)?, &b, 1e-11)?;
        if n <= 45 {
            assert_agree(&a.matmul(&a.inverse()?)?.matmul(&b)?, &b, 1e-11)?;
            let single = a.cast::<Complex<f32>>()?.solve(&b.cast()?)?;
            assert_agree(&a.matmul(&single.cast()?)?, &b, 1e-3)?;
        }
    }
    Ok(())
}

#[test]
fn cholesky_multiplies_back_solves_and_inverts() -> Result<()> {
    for shape in [&[3, 3][..], &[5, 20, 20], &[2, 33, 33], &[large_or(135, 70); 2]] {
        let dev = if shape[0] > 45 { unchecked_device() } else { device() };
        let (a, b) = (
            positive_definite(&dev, shape)?,
            random(&dev, &[&shape[..shape.len() - 1], &[2]].concat(), 2)?,
        );
        for triangle in [Lower, Upper] {
            let half = if triangle == Lower { a.tril(0) } else { a.triu(0) }?;
            let cholesky = half.cholesky_factor(triangle)?;
            let factor = cholesky.factor();
            let lower = if triangle == Lower { factor.try_clone() } else { adjoint(factor) }?;
            assert_agree(&lower.matmul(&adjoint(&lower)?)?, &a, 1e-14)?;
            assert_agree(&a.matmul(&cholesky.solve(&b)?)?, &b, 1e-11)?;
            assert_agree(
                &factor.matmul(&cholesky.triangular().solve(Side::Left, &b)?)?,
                &b,
                1e-12,
            )?;
            let inverse = half.inverse_cholesky(triangle)?;
            assert_agree(&a.matmul(&inverse.matmul(&b)?)?, &b, 1e-11)?;
            assert_agree(&adjoint(&inverse)?, &inverse, 0.0)?;
        }
        let mut spoiled = dev.matrix([2, 2], &[Z::ONE, Z::I * 2.0, Z::I * -2.0, Z::ONE])?;
        assert!(matches!(
            spoiled.cholesky_in_place(Lower),
            Err(Error::NotPositiveDefinite { pivot: 1, .. })
        ));
    }
    Ok(())
}

#[test]
fn determinants_have_a_direction() -> Result<()> {
    let dev = device();
    let a = dev.matrix([2, 2], &[Z::I, Z::new(2.0, 0.0), Z::new(3.0, 1.0), Z::new(0.0, -4.0)])?;
    assert_near(&[a.determinant()?], &[Z::new(-2.0, -2.0)], 1e-15, "2 x 2");
    let turned: Matrix<Z> = dev.eye(41)?.mul(Z::new(0.0, 1e100))?;
    let (sign, log) = turned.slogdet()?;
    assert_near(&[sign, log.into()], &[Z::I, (4100.0 * 10f64.ln()).into()], 1e-14, "41 x 41");
    let hermitian = positive_definite(&dev, &[9, 9])?;
    assert_near(&[hermitian.log_det()?.into()], &[hermitian.slogdet()?.1.into()], 1e-13, "log_det");
    assert_refused(
        dev.matrix([2, 2], &[Z::ONE, Z::I / 2.0, Z::I / 2.0, Z::ONE])?.log_det(),
        &["symmetric"],
    );
    Ok(())
}

#[test]
fn a_dependent_row_is_singular_and_units_do_not_matter() -> Result<()> {
    let dev = unchecked_device();
    for (seed, n) in (0..24).zip([2, 3, 5, 12, 33, 50].into_iter().cycle()) {
        let whole = |part: &[i32]| Z::new((part[0] / 10).into(), (part[1] / 10).into());
        let mut a =
            dev.matrix([n, n], &Vec::from_iter(values(2 * n * n, seed).chunks(2).map(whole)))?;
        let weights =
            dev.vector(&Vec::from_iter(values(2 * n - 2, seed + 99).chunks(2).map(whole)))?;
        let dependent = weights.matmul(&a.slice(ix![1..])?)?;
        a.slice_mut(ix![0])?.copy_from(&dependent)?;
        assert!(matches!(a.inverse(), Err(Error::Singular { .. })), "seed {seed}");
        let single = a.cast::<Complex<f32>>()?.solve(&dev.ones([n])?);
        assert!(matches!(single, Err(Error::Singular { .. })), "seed {seed}");
    }
    for n in [5, 40] {
        let units = dev.linspace(-200.0, 200.0, n)?.exp()?.cast::<Z>()?.into_shape([n, 1])?;
        let (a, b) = (random(&dev, &[n, n], 1)?, random(&dev, &[n, 1], 2)?);
        assert_agree(&a.mul(&units)?.solve(&b.mul(&units)?)?, &a.solve(&b)?, 1e-11)?;
    }
    Ok(())
}
