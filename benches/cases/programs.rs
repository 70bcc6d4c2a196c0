//! The whole programs of the example `programs`.

#[path = "../../examples/programs"]
mod example {
    pub mod black_scholes;
    pub mod gaussian_process;
    pub mod heat;
    pub mod kmeans_step;
    pub mod logistic_gradient;
    pub mod monte_carlo;
    pub mod potentials;
    pub mod softmax_rows;
    pub mod standardise_rows;
}

use rayon::prelude::*;
use warpmat::closure::GpuFloat;
use warpmat::{Random, Triangle};

use crate::harness::{Suite, check, data};

fn widened(values: &[f32]) -> impl Iterator<Item = f64> + Clone {
    values.iter().map(|&value| value.into())
}

fn dot(a: &[f32], b: &[f32]) -> f64 {
    widened(a).zip(widened(b)).map(|(a, b)| a * b).sum()
}

fn call_price(spot: f64, strike: f64, years: f64, rate: f64, volatility: f64) -> f64 {
    let (spread, discounted) = (volatility * years.sqrt(), strike * (-rate * years).exp());
    let d1 = (spot / discounted).ln() / spread + spread / 2.0;
    spot * d1.normal_cdf() - discounted * (d1 - spread).normal_cdf()
}

fn black_scholes(suite: &mut Suite, name: &'static str, len: usize) {
    const RATE: f64 = 0.02;
    const VOLATILITY: f64 = 0.3;
    suite.case(name, move |dev, timer| {
        let [s, k, t] =
            [(5.0, 25.0, 1), (1.0, 99.0, 2), (0.25, 10.0, 3)].map(|(least, range, seed)| {
                Vec::from_iter(data::uniform_f32(len, seed).iter().map(|x| least + range * x))
            });
        let options = [&dev.vector(&s)?, &dev.vector(&k)?, &dev.vector(&t)?];
        let run = || example::black_scholes::prices(options, RATE as f32, VOLATILITY as f32);
        let call = |i: usize| call_price(s[i].into(), k[i].into(), t[i].into(), RATE, VOLATILITY);
        let (calls, puts) = run()?;
        check::close_at_samples(&calls.to_vec()?, len, 2e-5, call);
        check::close_at_samples(&puts.to_vec()?, len, 2e-5, |i| {
            call(i) - f64::from(s[i]) + f64::from(k[i]) * (-RATE * f64::from(t[i])).exp()
        });
        timer.time(run)
    });
}

fn monte_carlo(suite: &mut Suite, name: &'static str, paths: usize) {
    suite.case(name, move |dev, timer| {
        let mut random = Random::new(dev, 1)?;
        let mut run = || example::monte_carlo::mean_payoff(dev, paths, &mut random);
        // Five standard errors.
        check::close(&[run()?], 1, 6e-4, |_| call_price(100.0, 105.0, 1.0, 0.0, 0.2));
        timer.time(run)
    });
}

fn heat(suite: &mut Suite, name: &'static str, side: usize) {
    suite.case(name, move |dev, timer| {
        let (values, inner) = (data::uniform_f32(side * side, 1), side - 2);
        let u = dev.matrix([side, side], &values)?;
        check::close(&example::heat::step(&u)?.to_vec()?, inner * inner, 1e-6, |i| {
            let at = (i / inner + 1) * side + i % inner + 1;
            [at, at - 1, at + 1, at - side, at + side]
                .map(|at| f64::from(values[at]))
                .iter()
                .sum::<f64>()
                / 5.0
        });
        timer.time(|| example::heat::step(&u))
    });
}

/// A program that makes a row of each row. `expected` gets a row, and one of its elements.
fn by_rows(
    suite: &mut Suite,
    name: &'static str,
    shape @ [rows, len]: [usize; 2],
    program: fn(&warpmat::Matrix<f32>) -> warpmat::Result<warpmat::Matrix<f32>>,
    expected: fn(&[f32], f64) -> f64,
    scale: f32,
) {
    suite.case(name, move |dev, timer| {
        let values = data::uniform_f32(rows * len, 1);
        let x = dev.matrix(shape, &values)?;
        check::close_at_samples(&program(&x)?.mul(scale)?.to_vec()?, rows * len, 2e-6, |i| {
            f64::from(scale) * expected(&values[i / len * len..][..len], values[i].into())
        });
        timer.time(|| program(&x))
    });
}

fn softmax(row: &[f32], x: f64) -> f64 {
    x.exp() / widened(row).map(f64::exp).sum::<f64>()
}

fn standard_score(row: &[f32], x: f64) -> f64 {
    let len = row.len() as f64;
    let mean = widened(row).sum::<f64>() / len;
    (x - mean) / (dot(row, row) / len - mean * mean).sqrt()
}

fn logistic_gradient(suite: &mut Suite, name: &'static str, shape @ [rows, len]: [usize; 2]) {
    suite.case(name, move |dev, timer| {
        let x = data::uniform_f32(rows * len, 1);
        let y = Vec::from_iter(data::uniform_f32(rows, 2).iter().map(|y| y.round()));
        let w = Vec::from_iter(data::uniform_f32(len, 3).iter().map(|w| w - 0.5));
        let errors =
            data::tabulate(rows, |i| dot(&x[i * len..][..len], &w).sigmoid() - f64::from(y[i]));
        let inputs = (dev.matrix(shape, &x)?, dev.vector(&y)?, dev.vector(&w)?);
        let run = || example::logistic_gradient::gradient(&inputs.0, &inputs.1, &inputs.2);
        check::close(&run()?.to_vec()?, len, 1e-5, |j| {
            (0..rows).map(|i| f64::from(x[i * len + j]) * errors[i]).sum()
        });
        timer.time(run)
    });
}

fn potentials(suite: &mut Suite, name: &'static str, len: usize) {
    suite.case(name, move |dev, timer| {
        let [x, y, z, mass] = [1, 2, 3, 4].map(|seed| data::uniform_f32(len, seed));
        let inputs = ([&dev.vector(&x)?, &dev.vector(&y)?, &dev.vector(&z)?], dev.vector(&mass)?);
        let run = || example::potentials::potentials(inputs.0, &inputs.1);
        check::close_at_samples(&run()?.to_vec()?, len, 2e-6, |i| {
            let square = |j: usize| {
                [&x, &y, &z].map(|at| f64::from(at[i] - at[j]).powi(2)).iter().sum::<f64>()
            };
            (0..len).map(|j| f64::from(mass[j]) / (square(j) + 1e-4).sqrt()).sum()
        });
        timer.time(run)
    });
}

fn kmeans_step(suite: &mut Suite, name: &'static str, count: usize, k: usize) {
    const WIDTH: usize = 32;
    suite.case(name, move |dev, timer| {
        let (points, centres) =
            (data::uniform_f32(count * WIDTH, 1), data::uniform_f32(k * WIDTH, 2));
        let norms = Vec::from_iter(centres.chunks(WIDTH).map(|it| dot(it, it)));
        let nearest = |point: &[f32]| {
            let scores =
                centres.chunks(WIDTH).zip(&norms).map(|(it, norm)| norm - 2.0 * dot(it, point));
            scores.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(centre, _)| centre)
        };
        let nearest: Vec<_> = points.par_chunks(WIDTH).map(nearest).collect();
        let members = data::tabulate(k, |centre| {
            Vec::from_iter((0..count).filter(|&i| nearest[i] == Some(centre)))
        });
        let inputs = (dev.matrix([count, WIDTH], &points)?, dev.matrix([k, WIDTH], &centres)?);
        let run = || example::kmeans_step::step(&inputs.0, &inputs.1);
        // A point that is as near to two centres, within rounding, may go to either.
        check::close(&run()?.to_vec()?, k * WIDTH, 1e-3, |at| {
            let own = &members[at / WIDTH];
            own.iter().map(|i| f64::from(points[i * WIDTH + at % WIDTH])).sum::<f64>()
                / own.len() as f64
        });
        timer.time(run)
    });
}

fn gaussian_process(suite: &mut Suite, name: &'static str, len: usize) {
    const WIDTH: usize = 8;
    const NOISE: f64 = 0.1;
    suite.case(name, move |dev, timer| {
        let points = data::uniform_f64(len * WIDTH, 1);
        let covariances = data::tabulate(len * len, |at| {
            let gap = |axis| points[at / len * WIDTH + axis] - points[at % len * WIDTH + axis];
            let noise = if at / len == at % len { NOISE } else { 0.0 };
            (-0.5 * (0..WIDTH).map(|axis| gap(axis).powi(2)).sum::<f64>()).exp() + noise
        });
        let (x, y) = (dev.matrix([len, WIDTH], &points)?, dev.vector(&data::uniform_f64(len, 2))?);
        let cholesky = dev.matrix([len, len], &covariances)?.cholesky_factor(Triangle::Upper)?;
        let expected = -0.5 * (cholesky.solve(&y)?.dot(&y)? + cholesky.log_det()?);
        let run = || example::gaussian_process::log_likelihood(&x, &y, NOISE);
        check::close(&[run()?], 1, 1e-10, |_| expected);
        timer.time(run)
    });
}

pub fn add_cases(suite: &mut Suite) {
    black_scholes(suite, "black_scholes", 1 << 26);
    black_scholes(suite, "black_scholes/odd", (1 << 26) - 1);
    monte_carlo(suite, "monte_carlo", 1 << 28);
    monte_carlo(suite, "monte_carlo/odd", (1 << 28) - 5);
    heat(suite, "heat", 16384);
    heat(suite, "heat/odd", 16383);
    let (own, standardise) =
        (example::softmax_rows::softmax, example::standardise_rows::standardise);
    by_rows(suite, "softmax_rows", [1 << 18, 1000], own, softmax, 1e3);
    by_rows(suite, "softmax_rows/odd", [1 << 18, 999], own, softmax, 1e3);
    by_rows(
        suite,
        "softmax_rows/method",
        [1 << 18, 1000],
        |x| x.softmax(warpmat::Axis(1)),
        softmax,
        1e3,
    );
    by_rows(suite, "standardise_rows", [1 << 20, 200], standardise, standard_score, 1.0);
    by_rows(suite, "standardise_rows/odd", [1 << 20, 199], standardise, standard_score, 1.0);
    logistic_gradient(suite, "logistic_gradient", [1 << 20, 256]);
    logistic_gradient(suite, "logistic_gradient/odd", [1 << 20, 255]);
    potentials(suite, "potentials", 1 << 15);
    potentials(suite, "potentials/odd", (1 << 15) - 1);
    kmeans_step(suite, "kmeans_step", 1 << 21, 128);
    kmeans_step(suite, "kmeans_step/odd", (1 << 21) - 1, 127);
    gaussian_process(suite, "gaussian_process", 4096);
    gaussian_process(suite, "gaussian_process/odd", 4095);
}
