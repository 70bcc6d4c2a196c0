//! `matmul`, `gemm` and the rank-k update.

use warpmat::{Device, Result, Triangle, ix};

use super::reference::{assert_product, assert_small_ratio};
use crate::common::{
    around, assert_close, assert_refused, assert_same, device, has_few_multiprocessors,
    in_every_layout, large_cases, large_or, unchecked_device, values,
};
use crate::linalg::dense::{Dense, Real, is_in};

fn check_shape<T: Real>(dev: &Device, [m, n, k]: [usize; 3]) -> Result<()> {
    let (a, b) = (Dense::drawn::<T>([m, k], 1), Dense::drawn::<T>([k, n], 2));
    let product = a.upload::<T>(dev)?.matmul(&*b.upload(dev)?)?;
    assert_product::<T>(&Dense::download(&product)?, &a, &b, [m, n, k]);
    Ok(())
}

#[test]
fn sizes_up_to_70() -> Result<()> {
    let dev = unchecked_device();
    for n in (0..=70).step_by(large_or(1, 3)) {
        check_shape::<f64>(&dev, [n, n, n])?;
        check_shape::<f32>(&dev, [n, (n * 7 + 3) % 71, (n * 11 + 5) % 71])?;
    }
    Ok(())
}

/// A batch that fills the simulator or an H100, so that it takes the tile of each size.
#[test]
fn batches_around_every_tile_edge() -> Result<()> {
    fn check<T: Real>(dev: &Device, count: usize, [m, n, k]: [usize; 3]) -> Result<()> {
        let (a, b) = (values::<T>(count * m * k, 1), values::<T>(count * k * n, 2));
        let product = dev.array([count, m, k], &a)?.matmul(&*dev.array([count, k, n], &b)?)?;
        assert_eq!(product.shape(), [count, m, n]);
        for (i, found) in product.to_vec()?.chunks(m * n).enumerate() {
            let a = Dense::new([m, k], &a[i * m * k..][..m * k]);
            let b = Dense::new([k, n], &b[i * k * n..][..k * n]);
            assert_product::<T>(&Dense::new([m, n], found), &a, &b, (i, [m, n, k]));
        }
        Ok(())
    }
    let dev = unchecked_device();
    let count = if has_few_multiprocessors(&dev) { 3 } else { 132 };
    let sweep = around(&[32, 64, 128]).into_iter().zip(around(&[16, 96, 160]));
    for (side, depth) in sweep.step_by(large_or(1, 3)) {
        check::<f64>(&dev, count, [side, side, depth])?;
        check::<f32>(&dev, count, [side, side, depth])?;
    }
    for shape in [[1, 1, 1], [2, 3, 4], [4, 4, 4], [9, 1, 7], [1, 9, 7], [8, 8, 20]] {
        check::<f64>(&device(), 41, shape)?;
    }
    // Only sums this long pay for the largest tile.
    for side in [127, 128] {
        check::<f64>(&device(), count, [side, side, 448])?;
    }
    check::<f32>(&dev, count, [127, 127, 448])?;
    check::<f32>(&device(), count, [64, 64, 80])
}

#[test]
fn tall_wide_and_deep_shapes() -> Result<()> {
    let dev = device();
    let deep = [[3, 2, 3001], [1, 1, 20_000], [2, 1, 9000], [1, 40, 1500], [33, 20, 400]];
    for shape in deep.into_iter().chain([[900, 3, 5], [2, 500, 3], [700, 1, 3], [1, 300, 2]]) {
        check_shape::<f64>(&dev, shape)?;
    }
    check_shape::<f32>(&dev, [5, 7, 1000])?;
    // More than one band of tiles.
    check_shape::<f32>(&unchecked_device(), [1700, 130, 2])
}

/// Their rounding errors do not cancel, as those of random terms do.
#[test]
fn long_thin_sums_of_equal_terms_keep_their_digits() -> Result<()> {
    if !large_cases() {
        return Ok(());
    }
    let dev = unchecked_device();
    let (rows, depth) =
        if has_few_multiprocessors(&dev) { (1024, 16_384) } else { (16_384, 16_384) };
    let product = dev.full([rows, depth], 0.1f32)?.matmul(&dev.full([depth, 16], 1.0f32)?)?;
    let exact = f64::from(0.1f32) * depth as f64;
    for found in [product.amin()?, product.amax()?] {
        assert_close(found.into(), exact, 30.0 * f64::from(f32::EPSILON) * exact, "a tenth each");
    }
    Ok(())
}

#[test]
fn alpha_and_beta_in_every_layout() -> Result<()> {
    fn check<T: Real>(dev: &Device, [m, n, k]: [usize; 3]) -> Result<()> {
        let [a, b, c] = [(m, k), (k, n), (m, n)].map(|(m, n)| Dense::drawn::<T>([m, n], m as u64));
        let expected = a.times(&b).map(|i, j, sum| 0.5 * sum - 2.0 * c.at(i, j));
        let scale = a.abs().times(&b.abs()).map(|i, j, sum| sum + 2.0 * c.at(i, j).abs());
        let (lefts, rights) = (a.in_every_layout::<T>(dev)?, b.in_every_layout(dev)?);
        for shift in [0, 3] {
            for (i, out) in c.in_every_layout(dev)?.iter_mut().enumerate() {
                let (a, b) = (&lefts[(i + 2 * shift / 3) % 6], &rights[(i + 5 * shift / 3) % 6]);
                out.view_mut().gemm(T::from_f64(0.5), &a.view(), &b.view(), T::from_f64(-2.0))?;
                let context = (a.name, b.name, out.name, [m, n, k]);
                assert_small_ratio::<T>(&Dense::download(&out.view())?, &expected, &scale, context);
                let between = out.storage.to_vec()?.iter().filter(|value| value.is_nan()).count();
                assert_eq!(between, out.storage.size() - m * n, "{context:?}");
            }
        }
        Ok(())
    }
    let dev = device();
    for shape in [[36, 34, 20], [36, 32, 20], [37, 1, 70], [1, 5, 9], [4, 3, 200], [70, 6, 900]] {
        check::<f64>(&dev, shape)?;
        check::<f32>(&dev, shape)?;
    }
    Ok(())
}

/// Several to a block, unless their lines are unevenly spaced; and one factor for the whole batch.
#[test]
fn batches_of_thin_products_in_every_layout() -> Result<()> {
    let dev = device();
    let count = if has_few_multiprocessors(&dev) { 131 } else { 5003 };
    for [m, n, k] in [[7, 5, 3], [3, 9, 18], [27, 1, 6]] {
        let whole =
            |len, seed| Vec::from_iter(values::<i32>(len, seed).into_iter().map(|it| it as f32));
        let (a, b) = (whole(count * m * k, 1), whole(count * k * n, 2));
        let expected = |of_b: fn(usize) -> usize| {
            let term =
                |at: usize, i| a[at / n * k + i] * b[(of_b(at / (m * n)) * k + i) * n + at % n];
            Vec::from_iter((0..count * m * n).map(|at| (0..k).map(|i| term(at, i)).sum::<f32>()))
        };
        let (of_each, of_first, right) =
            (expected(|matrix| matrix), expected(|_| 0), dev.array([count, k, n], &b)?);
        let turned = right.matrix_transpose()?.try_clone()?;
        for left in in_every_layout(&dev, &[count, m, k], &a, f32::NAN)? {
            let (left, context) = (left.view(), (left.name, [m, n, k]));
            assert_same(&left.matmul(&right)?.to_vec()?, &of_each, context);
            assert_same(&left.matmul(&turned.matrix_transpose()?)?.to_vec()?, &of_each, context);
            assert_same(&left.matmul(&right.slice(ix![0])?)?.to_vec()?, &of_first, context);
        }
    }
    Ok(())
}

#[test]
fn a_term_whose_scalar_is_zero_is_not_read() -> Result<()> {
    let dev = device();
    for (n, k) in [(1, 3), (2, 3), (40, 3), (2, 500)] {
        let ones = dev.matrix([n, k], &vec![1.0; n * k])?;
        let nans = dev.matrix([n, k], &vec![f64::NAN; n * k])?;
        let mut c = dev.matrix([n, n], &vec![f64::NAN; n * n])?;
        c.gemm(1.0, &ones, &ones.t(), 0.0)?;
        c.gemm(0.0, &nans, &nans.t(), 2.0)?;
        assert_same(&c.to_vec()?, &vec![2.0 * k as f64; n * n], (n, k));
    }
    Ok(())
}

#[test]
fn ranks_combine_as_in_numpy() -> Result<()> {
    let dev = device();
    let x = dev.vector(&[1.0, -1.0])?;
    let batch = dev.array([2, 2, 2], &[1.0, 2.0, 3.0, 5.0, 0.0, 1.0, 1.0, 0.0])?;
    let m = batch.slice(ix![0])?;
    assert_eq!(x.matmul(&x)?.shape(), [0; 0]);
    assert_eq!(x.matmul(&x)?.to_vec()?, [2.0]);
    assert_eq!(x.matmul(&m)?.to_vec()?, [-2.0, -3.0]);
    assert_eq!(batch.matmul(&x)?.to_vec()?, [-1.0, -2.0, -1.0, 1.0]);
    assert_eq!(x.matmul(&batch)?.to_vec()?, [-2.0, -3.0, -1.0, 1.0]);
    let by_each = [7.0, 12.0, 18.0, 31.0, 2.0, 1.0, 5.0, 3.0];
    assert_eq!(m.matmul(&batch)?.to_vec()?, by_each);
    assert_eq!(batch.slice(ix![..1])?.matmul(&batch)?.to_vec()?, by_each);
    assert_eq!(batch.slice(ix![..0])?.matmul(&m)?.shape(), [0, 2, 2]);
    assert_eq!(x.broadcast([3, 2])?.matmul(&m)?.to_vec()?, [-2.0, -3.0].repeat(3));
    Ok(())
}

#[test]
fn rank_k_update_touches_one_triangle() -> Result<()> {
    fn check<T: Real>(dev: &Device, n: usize, k: usize, triangle: Triangle) -> Result<()> {
        let (a, c) = (Dense::drawn::<T>([n, k], 1), Dense::drawn::<T>([n, n], 2));
        let mut out = c.upload::<T>(dev)?;
        out.rank_k_update(triangle, -T::ONE, &*a.upload(dev)?, T::ONE)?;
        let within = |i, j, sum| if is_in(triangle, i, j) { sum } else { 0.0 };
        let expected = a.times(&a.t()).map(|i, j, sum| c.at(i, j) - within(i, j, sum));
        let scale = a.abs().times(&a.abs().t()).map(|i, j, sum| within(i, j, sum + 1.0));
        assert_small_ratio::<T>(&Dense::download(&out)?, &expected, &scale, (n, k, triangle));
        Ok(())
    }
    for triangle in [Triangle::Lower, Triangle::Upper] {
        for (n, k) in [(0, 2), (1, 1), (3, 0), (5, 300), (70, 9)] {
            check::<f64>(&device(), n, k, triangle)?;
        }
        check::<f32>(&unchecked_device(), 257, 140, triangle)?;
    }
    Ok(())
}

#[test]
fn bad_shapes_are_refused() -> Result<()> {
    let dev = device();
    let zeros = |shape: &[usize]| dev.array(shape, &vec![0.0; shape.iter().product()]);
    let (a, mut c) = (zeros(&[2, 3])?, dev.matrix([3, 3], &[1.0; 9])?);
    assert_refused(a.matmul(&a), &["matmul", "[2, 3]", "3 columns meet 2 rows"]);
    assert_refused(a.matmul(&*zeros(&[])?), &["matmul", "1, 2 or 3 axes"]);
    assert_refused(zeros(&[2, 1, 1])?.matmul(&*zeros(&[3, 1, 1])?), &["different lengths"]);
    assert_refused(a.matmul_into(&a.t(), &mut c), &["matmul_into", "[2, 2]", "[3, 3]"]);
    assert_refused(c.rank_k_update(Triangle::Lower, 1.0, &a, 0.0), &["rank_k_update", "[3, 3]"]);
    let elsewhere = Device::simulator().matrix([2, 3], &[0.0; 6])?;
    assert_refused(c.gemm(1.0, &a.t(), &elsewhere, 0.0), &["gemm", "opened apart"]);
    assert_eq!(c.to_vec()?, [1.0; 9]);
    Ok(())
}
