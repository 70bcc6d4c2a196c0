//! The calls that the API is built around, in one program that must keep compiling as written.

use warpmat::{Axis, Ddof, Device, Error, Jagged, Matrix, Partitions, Triangle, Vector, gpu, ix};

use crate::common::assert_close;

#[test]
fn the_central_calls_compile_and_are_right() -> Result<(), Error> {
    let data: Vec<f32> = (0..8000).map(|i| i as f32).collect();

    let dev = Device::from_env()?;
    let mut a = dev.array(&[10, 20, 40], &data)?;
    let m: Matrix<f64> = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 10.0])?;
    let rows: Vector<i64> = dev.vector(&[3, 0, -1])?;
    let (shape, values): (&[usize], Vec<f64>) = (m.shape(), m.to_vec()?);
    assert_eq!((shape, values), (&[2, 2][..], vec![4.0, 2.0, 2.0, 10.0]));

    let mean: f64 = a.slice(ix![.., .., 30])?.mean()?;
    let back = a.slice(ix![5..0;-2, warpmat::NewAxis, warpmat::Ellipsis, ..;-1])?;
    assert_eq!((mean, back.shape()), (4010.0, &[3, 1, 20, 40][..]));
    let picked = a.gather(ix![&rows, .., &[1i64, 2, 3]])?;
    a.scatter(ix![&rows, .., &[1i64, 2, 3]], &picked)?;
    assert_eq!((picked.shape(), a.to_vec()?), (&[3, 20][..], data));

    let (low, high): (f64, f64) = (m.amin()?, m.amax()?);
    let (mean, sd): (f64, f64) = m.mean_sd(Ddof(1))?;
    assert_near(&[low, high, mean, sd * sd], &[2.0, 10.0, 4.5, 43.0 / 3.0]);
    let (means, sds): (Vector<f64>, Vector<f64>) = m.mean_sd_axis(Axis(0), Ddof(1))?;
    assert_near(&[means.to_vec()?, sds.to_vec()?].concat(), &[3.0, 6.0, 2f64.sqrt(), 32f64.sqrt()]);
    let means: Vector<f64> = m.mean_axis(Axis(0))?;
    let cols: Matrix<f64> = m.copycols(&dev.vector(&[1i64, 1, 0])?)?;
    let row: Vector<f64> = m.get_row(1)?;
    assert_eq!([means.to_vec()?, row.to_vec()?], [[3.0, 6.0], [2.0, 10.0]]);
    assert_eq!(cols.to_vec()?, [2.0, 2.0, 4.0, 10.0, 10.0, 2.0]);
    let t: Matrix<f64> = m.transpose()?;
    let u: Matrix<f64> = m.cholesky(Triangle::Upper)?;
    let product: Matrix<f64> = u.t().matmul(&u)?;
    assert_near(&u.to_vec()?, &[2.0, 1.0, 0.0, 3.0]);
    assert_near(&product.to_vec()?, &t.to_vec()?);
    let (inv, inv2) = (m.inverse()?, m.inverse_cholesky(Triangle::Lower)?);
    for inverse in [inv, inv2] {
        assert_near(&inverse.mul(36.0)?.to_vec()?, &[10.0, -2.0, -2.0, 4.0]);
    }
    let (det, log_det): (f64, f64) = (m.determinant()?, m.log_det()?);
    assert_near(&[det, log_det], &[36.0, 36f64.ln()]);
    let (qr, b) = (m.qr()?, dev.vector(&[8.0, 22.0])?);
    let (q, r): (Matrix<f64>, Matrix<f64>) = (qr.q()?, qr.r()?);
    assert_near(&q.matmul(&r)?.to_vec()?, &m.to_vec()?);
    let x: Vector<f64> = m.lstsq(&b)?.solution;
    assert_near(&x.to_vec()?, &[1.0, 2.0]);
    let (eigh, svd) = (m.eigh(Triangle::Lower)?, m.svd()?);
    assert_near(&eigh.values.to_vec()?, &svd.s.flip(Axis(0))?.to_vec()?);

    let parts = Partitions::runs(&dev.vector(&[0i32, 0, 1])?)?;
    let next: Vec<Option<i64>> = parts.lead(&rows, 1)?.to_vec()?;
    let prev: Vector<i64> = parts.lag_or(&rows, 1, 0)?;
    assert_eq!((next, prev.to_vec()?), (vec![Some(0), None, None], vec![0, 3, 0]));

    let j = Jagged::from_rows(&dev, &[vec![1.0f32, 2.0], vec![], vec![3.0]])?;
    let sums: Vec<f32> = j.sum()?.to_vec()?;
    let mins: Vec<Option<f32>> = j.amin()?.to_vec()?;
    assert_eq!((sums, mins), (vec![3.0, 0.0, 3.0], vec![Some(1.0), None, Some(3.0)]));

    let v = dev.vector(&[4.0, 1.0, 7.0, 10.0f64])?;
    let (median, upper): (f64, f64) = (v.median()?, v.quantile(0.75)?);
    let (values, positions) = v.top_k(3, warpmat::Direction::Descending)?;
    let smooth: Vec<Option<f64>> = v.rolling(3)?.mean()?.to_vec()?;
    assert_eq!((median, upper, smooth), (5.5, 7.75, vec![None, None, Some(4.0), Some(6.0)]));
    assert_eq!((values.to_vec()?, positions.to_vec()?), (vec![10.0, 7.0, 4.0], vec![3, 2, 0]));
    Ok(())
}

#[test]
fn the_central_closures_compile_and_are_right() -> Result<(), Error> {
    let dev = crate::common::device();
    let (x, y, a) = (dev.vector(&[1.0, 2.0])?, dev.vector(&[10.0, 20.0])?, 3.0);
    let z = gpu!((&x, &y, a).map(|x: f32, y: f32, a: f32| a * x + y))?;
    let (s, d) = gpu!((&x, &y).map(|x: f32, y: f32| (x + y, x - y)))?;
    assert_eq!([z.to_vec()?, s.to_vec()?], [[13.0, 26.0], [11.0, 22.0]]);
    let (mut v, f, dt) = (d, x, 0.5);
    gpu!((&mut v, &f, dt).for_each(|v: &mut f32, f: f32, dt: f32| *v += dt * f))?;
    assert_eq!(v.to_vec()?, [-8.5, -17.0]);

    let (y, fit) = (dev.vector(&[1.0, 5.0])?, dev.vector(&[2.0, 3.0])?);
    let chi2: f64 = gpu!((&y, &fit).map(|y: f64, fit: f64| (y - fit).powi(2)).sum())?;
    assert_eq!(chi2, 5.0);
    let (dots, norms) = (dev.matrix([2, 2], &[1.0, 4.0, 3.0, 1.0])?, dev.vector(&[1.0, 2.0])?);
    let best = gpu!((&dots, &norms).map(|d: f32, n: f32| n - 2.0 * d).argmin_axis(Axis(1)))?;
    assert_eq!(best.to_vec()?, [1, 0]);
    let (codes, table) = (dev.vector(&[1, 1, 0])?, norms);
    let found = gpu!((&codes, &table).map(|c: u32, table: &[f32]| table[c as usize]))?;
    assert_eq!(found.to_vec()?, [2.0, 2.0, 1.0]);
    Ok(())
}

#[test]
#[cfg(all(feature = "fft", feature = "sparse"))]
fn the_central_calls_of_the_features_compile_and_are_right() -> Result<(), Error> {
    let dev = crate::common::device();
    let (v, n) = (dev.vector(&[1.0, 10.0, 100.0])?, 3);
    let spectrum: Vector<warpmat::Complex<f64>> = v.rfft()?;
    let back: Vector<f64> = spectrum.irfft(n)?;
    assert_near(&back.to_vec()?, &v.to_vec()?);

    let (rows, columns) = (dev.vector(&[3, 1, 3, 1])?, dev.vector(&[2, 2, 2, 0])?);
    let (values, x) = (dev.vector(&[1.0, 2.0, 4.0, 8.0])?, v);
    let a = warpmat::Csr::from_coo([5, 3], &rows, &columns, &values)?;
    let y: Vector<f64> = a.matmul(&x)?;
    assert_eq!(
        (a.offsets().to_vec()?, a.columns().to_vec()?),
        (vec![0, 0, 2, 2, 3, 3], vec![0, 2, 2])
    );
    assert_eq!(
        (a.values().to_vec()?, y.to_vec()?),
        (vec![8.0, 2.0, 5.0], vec![0.0, 208.0, 0.0, 500.0, 0.0])
    );
    Ok(())
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    found
        .iter()
        .zip(expected)
        .for_each(|(&found, &expected)| assert_close(found, expected, 1e-13, ()));
}

#[test]
fn an_error_of_the_file_system_keeps_its_source() {
    let error = warpmat::io::read_npy::<f64>(&crate::common::device(), "no such file").unwrap_err();
    let source =
        std::error::Error::source(&error).and_then(|it| it.downcast_ref::<std::io::Error>());
    assert_eq!(source.map(std::io::Error::kind), Some(std::io::ErrorKind::NotFound));
}
