//! Fourier transforms and convolution.

use std::f64::consts::TAU;
use std::time::Duration;

use warpmat::{
    Array, ArrayRef, Axis, Complex, ConvolveMode, Device, Float, KeepDims, Norm, Random, Result,
};

use crate::harness::{Suite, Timer, check};

/// In epsilons, of a whole result.
const MAX_ERROR: f64 = 30.0;
const RUN: usize = 1024;
const SIGNAL: usize = 1 << 26;

type Measure = fn(&Device, &[usize], Timer) -> Result<Duration>;

pub fn add_cases(suite: &mut Suite) {
    // A neighbouring length may have a large prime factor, and so be another kind of case. These have none.
    let cases: [(&str, Measure, &[usize], &[usize]); 7] = [
        ("fft_rows_1024", rows::<f32>, &[1 << 17, 1024], &[(1 << 17) - 1, 1029]),
        ("fft_rows_1000", rows::<f64>, &[1 << 16, 1000], &[(1 << 16) - 1, 1001]),
        ("fft_rows_prime", rows::<f32>, &[1 << 17, 1009], &[(1 << 17) - 1, 1013]),
        ("fft_long", rows::<f64>, &[1 << 26], &[405 * 405 * 405]),
        ("rfft2_8192", real_plane, &[8192, 8192], &[8190, 8190]),
        ("fft3_384", cube, &[384; 3], &[385; 3]),
        ("convolve_1001", convolve, &[SIGNAL, 1001], &[SIGNAL - 1, 999]),
    ];
    for (name, measure, sizes, odd) in cases {
        suite.case(name, move |dev, timer| measure(dev, sizes, timer));
        suite.case(format!("{name}/odd"), move |dev, timer| measure(dev, odd, timer));
    }
    for taps in [3, 31, 100_001] {
        suite.case(format!("convolve_1001/{taps}"), move |dev, timer| {
            convolve(dev, &[SIGNAL, taps], timer)
        });
    }
}

fn uniform<F: Float>(dev: &Device, shape: &[usize], seed: u64) -> Result<Array<F>> {
    Random::new(dev, seed)?.uniform(F::ZERO..F::ONE, shape)
}

fn complex<F: Float>(dev: &Device, shape: &[usize]) -> Result<Array<Complex<F>>> {
    let mut z = uniform::<F>(dev, shape, 1)?.cast::<Complex<F>>()?;
    z.imag_mut().copy_from(&uniform(dev, shape, 2)?).map(|()| z)
}

fn assert_near<F: Float>(
    found: &ArrayRef<Complex<F>>,
    expected: &ArrayRef<Complex<F>>,
) -> Result<()> {
    let error = found.sub(expected)?.norm(Norm::L2)? / expected.norm(Norm::L2)? / F::EPSILON;
    assert!(error.cast::<f64>() < MAX_ERROR, "the error is {error} epsilons");
    Ok(())
}

/// Checks frequency 0 along each of the `axes` and frequency 1 along the last of them, by the definition.
fn assert_first_frequencies<F: Float>(
    x: &ArrayRef<Complex<F>>,
    spectrum: &ArrayRef<Complex<F>>,
    axes: &[Axis],
) -> Result<()> {
    let (dev, last) = (x.device(), axes[axes.len() - 1]);
    let len = x.shape()[last.0];
    let angles = dev.arange(0.0, len as f64, 1.0)?.mul(-TAU / len as f64)?;
    let mut wave = angles.cos()?.cast::<Complex<F>>()?;
    wave.imag_mut().copy_from(&angles.sin()?.cast()?)?;
    let shape = Vec::from_iter((0..x.rank()).map(|axis| if axis == last.0 { len } else { 1 }));
    let sums = [x.sum_axis(KeepDims(axes))?, x.dot_axis(&wave.reshape(&shape)?, KeepDims(axes))?];
    let mut found = spectrum.try_clone()?;
    for &axis in axes {
        found = found.split_at(axis, if axis == last { 2 } else { 1 })?.0.try_clone()?;
    }
    assert_near(&found, &*dev.concatenate(&[&sums[0], &sums[1]], last)?)
}

fn transform<F: Float>(z: &ArrayRef<Complex<F>>, axes: &[Axis], timer: Timer) -> Result<Duration> {
    assert_first_frequencies(z, &*z.fft_axis(axes)?, axes)?;
    assert_near(&*z.fft_axis(axes)?.ifft_axis(axes)?, z)?;
    timer.time(|| z.fft_axis(axes))
}

pub fn real_transform<F: Float>(x: &ArrayRef<F>, axes: &[Axis], timer: Timer) -> Result<Duration> {
    let (z, len) = (x.cast::<Complex<F>>()?, x.shape()[axes[axes.len() - 1].0]);
    assert_first_frequencies(&z, &*x.rfft_axis(axes)?, axes)?;
    assert_near(&*x.rfft_axis(axes)?.irfft_axis(axes, len)?.cast()?, &z)?;
    drop(z);
    timer.time(|| x.rfft_axis(axes))
}

fn rows<F: Float>(dev: &Device, shape: &[usize], timer: Timer) -> Result<Duration> {
    transform(&*complex::<F>(dev, shape)?, &[Axis(shape.len() - 1)], timer)
}

fn real_plane(dev: &Device, shape: &[usize], timer: Timer) -> Result<Duration> {
    real_transform(&*uniform::<f32>(dev, shape, 1)?, &[Axis(0), Axis(1)], timer)
}

fn cube(dev: &Device, shape: &[usize], timer: Timer) -> Result<Duration> {
    transform(&*complex::<f32>(dev, shape)?, &[Axis(0), Axis(1), Axis(2)], timer)
}

/// The sizes are those of the signal and of the taps.
fn convolve(dev: &Device, sizes: &[usize], timer: Timer) -> Result<Duration> {
    convolution(&*uniform::<f32>(dev, &sizes[..1], 1)?, sizes[1], timer)
}

pub fn convolution<F: Float>(signal: &ArrayRef<F>, taps: usize, timer: Timer) -> Result<Duration> {
    // Scaled, so that each result is below 1, where its tolerance is absolute.
    let taps = uniform::<F>(signal.device(), &[taps], 2)?.div(F::from_f64(taps as f64))?;
    let convolve = || signal.convolve(&taps, ConvolveMode::Full);
    let [x, h, found] =
        [signal, &taps, &convolve()?].map(|it| it.cast::<f64>().and_then(|it| it.to_vec()));
    let (x, h) = (x?, h?);
    check::close_at_samples(
        &found?,
        x.len() + h.len() - 1,
        MAX_ERROR * F::EPSILON.cast::<f64>(),
        |at| {
            let met = (at + 1).saturating_sub(x.len())..h.len().min(at + 1);
            // In runs, lest the sum err by more than the result.
            Vec::from_iter(met.map(|tap| x[at - tap] * h[tap]))
                .chunks(RUN)
                .map(|run| run.iter().sum::<f64>())
                .sum()
        },
    );
    timer.time(convolve)
}
