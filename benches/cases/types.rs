//! Narrow floats and complex numbers.

use std::time::Duration;

use warpmat::{Complex, Device, Result, bf16, f16, ix};

use crate::harness::{Suite, Timer, check, data};

pub fn add_cases(suite: &mut Suite) {
    suite.case("mean_f16", |dev, timer| mean_of_halves(dev, timer, 0));
    suite.case("mean_f16/offset", |dev, timer| mean_of_halves(dev, timer, 1));
    suite.case("mul_c64", |dev, timer| multiply_complex(dev, timer, 0));
    suite.case("mul_c64/offset", |dev, timer| multiply_complex(dev, timer, 1));
    suite.case("gemm_c128_4096", |dev, timer| complex_product(dev, timer, 4096));
    suite.case("gemm_c128_4096/odd", |dev, timer| complex_product(dev, timer, 4095));
    suite.case("gemm_bf16_8192", |dev, timer| narrow_product(dev, timer, 8192, false));
    suite.case("gemm_bf16_8192/odd", |dev, timer| narrow_product(dev, timer, 8191, false));
    suite.case("gemm_bf16_8192/a_bt", |dev, timer| narrow_product(dev, timer, 8192, true));
}

fn mean_of_halves(dev: &Device, timer: Timer, offset: usize) -> Result<Duration> {
    let halves = dev.vector(&data::uniform_f32(1 << 29, 1))?.cast::<f16>()?;
    let halves = halves.slice(ix![offset..])?;
    let sum: f64 = halves.to_vec()?.into_iter().map(f16::to_f64).sum();
    check::close(&halves.mean_axis(..)?.to_vec()?, 1, 1e-6, |_| sum / halves.size() as f64);
    timer.time(|| halves.mean_axis(..))
}

fn multiply_complex(dev: &Device, timer: Timer, offset: usize) -> Result<Duration> {
    const LEN: usize = 1 << 27;
    let parts = [1, 2].map(|seed| data::uniform_f32(2 * LEN, seed));
    let [left, right] =
        parts.each_ref().map(|it| warpmat::bytemuck::cast_slice::<_, Complex<f32>>(it));
    let (a, b) = (dev.vector(left)?, dev.vector(&right[offset..])?);
    let a = a.slice(ix![offset..])?;
    check::equal(&a.mul(&b)?.to_vec()?, LEN - offset, |i| left[offset + i] * right[offset + i]);
    timer.time(|| a.mul(&b))
}

fn complex_product(dev: &Device, timer: Timer, n: usize) -> Result<Duration> {
    let parts = [1, 2].map(|seed| data::uniform_f64(2 * n * n, seed));
    let [left, right] =
        parts.each_ref().map(|it| warpmat::bytemuck::cast_slice::<_, Complex<f64>>(it));
    let (a, b) = (dev.matrix([n, n], left)?, dev.matrix([n, n], right)?);
    let sum =
        |i: usize| (0..n).map(|k| left[i / n * n + k] * right[k * n + i % n]).sum::<Complex<f64>>();
    let product = a.matmul(&b)?;
    check::close_at_samples(&product.real().to_vec()?, n * n, 1e-10, |i| sum(i).re);
    check::close_at_samples(&product.imag().to_vec()?, n * n, 1e-13, |i| sum(i).im);
    timer.time(|| a.matmul(&b))
}

fn narrow_product(dev: &Device, timer: Timer, n: usize, is_transposed: bool) -> Result<Duration> {
    let matrix = |seed| dev.matrix([n, n], &data::uniform_f32(n * n, seed))?.cast::<bf16>();
    let (a, b) = (matrix(1)?, matrix(2)?);
    let b = if is_transposed { b.t() } else { b.view() };
    let (rows, columns) = (a.to_vec()?, b.t().to_vec()?);
    check::close_at_samples(&a.matmul(&b)?.to_vec()?, n * n, 0.51 * bf16::EPSILON.to_f64(), |i| {
        (0..n).map(|k| rows[i / n * n + k].to_f64() * columns[i % n * n + k].to_f64()).sum()
    });
    timer.time(|| a.matmul(&b))
}
