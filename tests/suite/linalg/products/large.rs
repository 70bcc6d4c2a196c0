//! Sizes that only a GPU gets through, checked with a random probe vector; and repeatability.

use warpmat::{Device, Result, Side, Triangle};

use super::reference::{assert_small_ratio, tame_triangle};
use crate::common::{gpu_for_huge_case, large_cases, large_or, unchecked_device};
use crate::linalg::dense::{Dense, Real};

/// Asserts that `found` is `a b` by what both do to a vector. The terms have random signs, so the
/// scale of their rounding errors is about the depth times the root of the columns.
fn assert_probe_agrees<T: Real>(found: &Dense, a: &Dense, b: &Dense, what: &str) {
    let probe = Dense::drawn::<T>([b.columns, 1], 9);
    let scale = Dense::from_fn([a.rows, 1], |_, _| a.columns as f64 * (b.columns as f64).sqrt());
    let context = (what, a.rows, b.columns, a.columns);
    assert_small_ratio::<T>(&found.times(&probe), &a.times(&b.times(&probe)), &scale, context);
}

fn check_product<T: Real>(dev: &Device, [m, n, k]: [usize; 3]) -> Result<()> {
    let (a, b) = (Dense::drawn::<T>([m, k], 1), Dense::drawn::<T>([k, n], 2));
    let product = a.upload::<T>(dev)?.matmul(&*b.upload(dev)?)?;
    assert_probe_agrees::<T>(&Dense::download(&product)?, &a, &b, "matmul");
    Ok(())
}

#[test]
fn products_in_all_storage_orders() -> Result<()> {
    fn check<T: Real>(dev: &Device, n: usize) -> Result<()> {
        let (a, b) = (Dense::drawn::<T>([n, n], 1), Dense::drawn::<T>([n, n], 2));
        let (left, right) = (a.upload::<T>(dev)?, b.upload(dev)?);
        for (left, a) in [(left.view(), &a), (left.t(), &a.t())] {
            for (right, b) in [(right.view(), &b), (right.t(), &b.t())] {
                assert_probe_agrees::<T>(&Dense::download(&*left.matmul(&right)?)?, a, b, "orders");
            }
        }
        let mut gram = a.triangle(Triangle::Lower, 0.0).upload::<T>(dev)?;
        gram.rank_k_update(Triangle::Lower, T::ONE, &left, T::ZERO)?;
        gram.rank_k_update(Triangle::Upper, T::ONE, &left, T::ZERO)?;
        assert_probe_agrees::<T>(&Dense::download(&gram)?, &a, &a.t(), "rank_k_update");
        Ok(())
    }
    let Some((_turn, dev)) = gpu_for_huge_case() else { return Ok(()) };
    check::<f64>(&dev, 2052)?;
    check::<f32>(&dev, 1412)?;
    check_product::<f64>(&dev, [4096, 351, 288])?;
    check_product::<f32>(&dev, [40, 50, 100_001])
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn product_and_solve_of_size_8191() -> Result<()> {
    const N: usize = 8191;
    let Some((_turn, dev)) = gpu_for_huge_case() else { return Ok(()) };
    let (a, b) = (tame_triangle::<f64>(N, Triangle::Lower), Dense::drawn::<f64>([N, N], 1));
    let (on_device, mut x) = (a.upload::<f64>(&dev)?, b.upload(&dev)?);
    assert_probe_agrees::<f64>(&Dense::download(&*x.matmul(&x)?)?, &b, &b, "matmul");
    on_device.triangular(Triangle::Lower)?.solve_in_place(Side::Left, &mut x)?;
    assert_probe_agrees::<f64>(&b, &a, &Dense::download(&x)?, "solve");
    Ok(())
}

#[test]
fn repeats_give_the_same_bits() -> Result<()> {
    let dev = unchecked_device();
    let (n, depth) = if dev.is_simulator() || !large_cases() { (3, 300) } else { (300, 5000) };
    let a = Dense::drawn::<f32>([n, depth], 1).upload::<f32>(&dev)?;
    let x = Dense::drawn::<f32>([depth, 1], 2).upload::<f32>(&dev)?;
    let run = || -> Result<Vec<u32>> {
        let gram = a.matmul(&a.t())?;
        let solution = gram.triangular(Triangle::Upper)?.solve(Side::Right, &gram)?;
        let all = [gram.to_vec()?, solution.to_vec()?, a.matmul(&x)?.to_vec()?].concat();
        Ok(all.iter().map(|value| value.to_bits()).collect())
    };
    let first = run()?;
    for repeat in 0..large_or(100, 2) {
        assert!(run()? == first, "repeat {repeat} differs");
    }
    Ok(())
}
