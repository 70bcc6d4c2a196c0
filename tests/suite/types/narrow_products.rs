//! Matrix products of `f16` and `bf16`. Small integers have exact sums, so results are compared exactly.

use warpmat::{Device, Floating, Result, bf16, f16, ix};

use crate::common::{
    assert_same, device, has_few_multiprocessors, in_every_layout, unchecked_device, values,
};

fn small_integers<T: Floating>(len: usize, seed: u64) -> Vec<T> {
    values::<i32>(len, seed).into_iter().map(|value| T::from_f64((value / 12).into())).collect()
}

fn expected<T: Floating>(a: &[T], b: &[T], [rows, depth, columns]: [usize; 3]) -> Vec<f64> {
    let term = |i: usize, k: usize| {
        a[i / columns * depth + k].cast::<f64>() * b[k * columns + i % columns].cast::<f64>()
    };
    (0..rows * columns).map(|i| (0..depth).map(|k| term(i, k)).sum()).collect()
}

fn rounded<T: Floating>(sums: &[f64]) -> Vec<T> {
    sums.iter().map(|&sum| T::from_f64(sum)).collect()
}

fn multiplies<T: Floating>(dev: &Device, shape @ [rows, depth, columns]: [usize; 3]) -> Result<()> {
    let (left, right) = (small_integers::<T>(rows * depth, 1), small_integers(depth * columns, 2));
    let (a, b) = (dev.matrix([rows, depth], &left)?, dev.matrix([depth, columns], &right)?);
    let wanted = rounded(&expected(&left, &right, shape));
    assert_same(&a.matmul(&b)?.to_vec()?, &wanted, (T::DTYPE, shape));
    assert_same(
        &a.matmul(&b.transpose()?.t())?.to_vec()?,
        &wanted,
        (T::DTYPE, shape, "by columns"),
    );
    Ok(())
}

#[test]
fn shapes_around_the_tiles() -> Result<()> {
    for shape in [
        [64, 64, 64],
        [65, 264, 72],
        [17, 9, 131],
        [1, 70, 300],
        [3, 5, 4],
        [20, 0, 20],
        [21, 1500, 2],
        [40, 9, 131],
    ] {
        multiplies::<f16>(&device(), shape)?;
        multiplies::<bf16>(&device(), shape)?;
    }
    Ok(())
}

#[test]
fn enough_large_tiles_to_fill_the_card() -> Result<()> {
    let dev = unchecked_device();
    let shape = if has_few_multiprocessors(&dev) { [380, 328, 250] } else { [1530, 328, 2810] };
    multiplies::<bf16>(&dev, shape)?;
    multiplies::<f16>(&dev, [shape[0], 40, shape[2]])
}

#[test]
fn large_tiles_of_a_batch_add_to_a_transposed_result() -> Result<()> {
    let dev = unchecked_device();
    let count = if has_few_multiprocessors(&dev) { 3 } else { 132 };
    let shape @ [rows, depth, columns] = [127, 72, 255];
    let (left, right) =
        (small_integers::<f16>(rows * depth, 1), small_integers(depth * columns, 2));
    let a = dev.array([count, rows, depth], &left.repeat(count))?;
    let b = dev.array([count, depth, columns], &right.repeat(count))?;
    let mut c = dev.ones::<f16, _>([count, columns, rows])?;
    let mut c = c.matrix_transpose_mut()?;
    c.gemm(f16::from_f32(0.5), &a, &b, f16::from_f32(-2.0))?;
    let sums = expected(&left, &right, shape).into_iter().map(|sum| 0.5 * sum - 2.0);
    assert_same(&c.to_vec()?, &rounded(&Vec::from_iter(sums)).repeat(count), "a batch");
    Ok(())
}

#[test]
fn any_layouts_and_scalars() -> Result<()> {
    let (dev, shape @ [rows, depth, columns]) = (device(), [18, 24, 16]);
    let [left, right, old] = [(rows * depth, 1), (depth * columns, 2), (rows * columns, 3)]
        .map(|(len, seed)| small_integers::<f16>(len, seed));
    let sums = expected(&left, &right, shape).into_iter().zip(&old);
    let wanted = rounded(&Vec::from_iter(sums.map(|(sum, old)| 0.5 * sum - 2.0 * old.to_f64())));
    let lefts = in_every_layout(&dev, &[rows, depth], &left, f16::NAN)?;
    let rights = in_every_layout(&dev, &[depth, columns], &right, f16::NAN)?;
    for (turn, mut c) in
        in_every_layout(&dev, &[rows, columns], &old, f16::NAN)?.into_iter().enumerate()
    {
        let (a, b) = (&lefts[(turn + 1) % lefts.len()], &rights[(turn + 2) % rights.len()]);
        c.view_mut().gemm(f16::from_f32(0.5), &a.view(), &b.view(), f16::from_f32(-2.0))?;
        assert_same(&c.view().to_vec()?, &wanted, (a.name, b.name, c.name));
    }
    Ok(())
}

#[test]
fn batches_and_long_sums() -> Result<()> {
    let dev = device();
    let batch = dev.array([3, 20, 16], &small_integers::<bf16>(960, 1))?;
    let weights = dev.matrix([16, 24], &small_integers(384, 2))?;
    let products = batch.matmul(&weights)?;
    for one in 0..3 {
        let alone = batch.slice(ix![one])?.matmul(&weights)?.to_vec()?;
        assert_same(&products.slice(ix![one])?.to_vec()?, &alone, one);
    }
    let ones = dev.ones::<bf16, _>([16, 1024])?;
    assert_eq!(ones.matmul(&ones.t())?.amin()?.to_f32(), 1024.0);
    Ok(())
}
