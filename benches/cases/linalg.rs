//! Matrix products and triangular solves.

use std::time::Duration;

use warpmat::{Ddof, Device, Float, Result, Side, Triangle};

use crate::harness::{Suite, Timer, check, data};

/// Which factors are stored transposed.
type Order = [bool; 2];
const A_BT: Order = [false, true];
const A_B: Order = [false, false];

pub fn add_cases(suite: &mut Suite) {
    let mut f64_product = |name: &str, shape: [usize; 3], order: Order| {
        suite.case(name, move |dev, timer| product(dev, timer, data::uniform_f64, shape, order));
    };
    f64_product("gemv", [16384, 1, 8192], A_B);
    f64_product("gemv/odd", [16383, 1, 8191], A_B);
    f64_product("gemv/transposed", [16384, 1, 8192], [true, false]);
    f64_product("gemm_float64_2048", [2048; 3], A_BT);
    f64_product("gemm_float64_2048/odd", [2047; 3], A_BT);
    f64_product("gemm_float64_2048/a_b", [2048; 3], A_B);
    f64_product("gemm_float64_2048/at_b", [2048; 3], [true, false]);
    f64_product("gemm_float64_8192", [8192; 3], A_BT);
    f64_product("gemm_float64_8192/odd", [8191; 3], A_BT);
    f64_product("gemm_float64_tall", [4096, 351, 288], A_BT);
    for (name, n) in [("gemm_float32_8192", 8192), ("gemm_float32_8192/odd", 8191)] {
        suite.case(name, move |dev, timer| product(dev, timer, data::uniform_f32, [n; 3], A_BT));
    }
    suite.case("cov", |dev, timer| covariance(dev, timer, [65536, 2048]));
    suite.case("cov/odd", |dev, timer| covariance(dev, timer, [65535, 2047]));
    for (variant, shape) in [("", [4096; 2]), ("/odd", [4095; 2]), ("/vector", [4096, 1])] {
        let name = format!("solve_triangular_4096{variant}");
        suite.case(name, move |dev, timer| solve_triangular(dev, timer, shape));
    }
}

fn product<T: Float + Into<f64>>(
    dev: &Device,
    timer: Timer,
    random: fn(usize, u64) -> Vec<T>,
    [m, n, k]: [usize; 3],
    [a_is_transposed, b_is_transposed]: Order,
) -> Result<Duration> {
    let (left, right) = (random(m * k, 1), random(k * n, 2));
    let a = dev.matrix(if a_is_transposed { [k, m] } else { [m, k] }, &left)?;
    let b = dev.matrix(if b_is_transposed { [n, k] } else { [k, n] }, &right)?;
    let a = if a_is_transposed { a.t() } else { a.view() };
    let b = if b_is_transposed { b.t() } else { b.view() };
    let at = |values: &[T], strides: &[isize], row: usize, column: usize| -> f64 {
        values[row * strides[0] as usize + column * strides[1] as usize].into()
    };
    let tolerance = 30.0 * (k as f64).sqrt() * T::EPSILON.into();
    check::close_at_samples(&a.matmul(&b)?.to_vec()?, m * n, tolerance, |i| {
        (0..k).map(|l| at(&left, a.strides(), i / n, l) * at(&right, b.strides(), l, i % n)).sum()
    });
    timer.time(|| a.matmul(&b))
}

fn covariance(dev: &Device, timer: Timer, [rows, n]: [usize; 2]) -> Result<Duration> {
    let values = data::uniform_f64(rows * n, 1);
    let samples = dev.matrix([rows, n], &values)?;
    let found = samples.cov(Ddof(1))?.to_vec()?;
    // Columns are slow to read on the host, so only a few of them are checked against each other.
    let chosen = [0, 1, 127, 128, n / 2, n - 130, n - 1];
    let deviations = chosen.map(|column| {
        let column = data::tabulate(rows, |row| values[row * n + column]);
        let mean = column.iter().sum::<f64>() / rows as f64;
        data::tabulate(rows, |row| column[row] - mean)
    });
    let pair = |i: usize| (i / chosen.len(), i % chosen.len());
    let pairs = chosen.len().pow(2);
    let found = data::tabulate(pairs, |i| found[chosen[pair(i).0] * n + chosen[pair(i).1]]);
    check::close(&found, pairs, 1e-13, |i| {
        let terms = deviations[pair(i).0].iter().zip(&deviations[pair(i).1]);
        terms.map(|(x, y)| x * y).sum::<f64>() / (rows - 1) as f64
    });
    timer.time(|| samples.cov(Ddof(1)))
}

fn solve_triangular(dev: &Device, timer: Timer, [n, width]: [usize; 2]) -> Result<Duration> {
    let (random, sides) = (data::uniform_f64(n * n, 1), data::uniform_f64(n * width, 2));
    let element = |i: usize| (random[i] - 0.5) / (n as f64).sqrt() + f64::from(i / n == i % n);
    let (a, b) =
        (dev.matrix([n, n], &data::tabulate(n * n, element))?, dev.matrix([n, width], &sides)?);
    let lower = a.triangular(Triangle::Lower)?;
    let x = lower.solve(Side::Left, &b)?.to_vec()?;
    check::close_at_samples(&sides, n * width, 1e-12, |i| {
        let (row, column) = (i / width, i % width);
        (0..=row).map(|k| element(row * n + k) * x[k * width + column]).sum()
    });
    timer.time(|| lower.solve_deferred(Side::Left, &b))
}
