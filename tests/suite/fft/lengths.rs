//! Every way to a transform, against the exact one.

use warpmat::{ArrayRef, Axis, Complex, Device, FftNorm, Field, Float, Result, ix};

use super::exact::{along, conjugates, frequency, inverse, mirrored, roots, transform};
use super::{C64, assert_accurate, download, narrowed, noise, relative_error, upload};
use crate::common::{device, in_every_layout, large_cases, unchecked_device};

/// All six transforms of length `n`, of arrays that hold these numbers. None is scaled.
fn assert_all_exact<F: Float>(
    complex: &ArrayRef<Complex<F>>,
    real: &ArrayRef<F>,
    axis: usize,
    n: usize,
    context: &str,
) -> Result<()> {
    let (shape, half, context) = (complex.shape(), n / 2 + 1, (context, axis, n));
    let (z, x) = (download(complex)?, download(real)?);
    let of_complex = || complex.fourier(Axis(axis)).map(|it| it.lengths(&[n]));
    let of_real = || real.fourier(Axis(axis)).map(|it| it.lengths(&[n]));
    let (forward, unscaled) = (|line: &[C64]| transform(line, n), FftNorm::Forward);

    assert_accurate(&of_complex()?.fft()?, &along(&z, shape, axis, n, forward), n, context);
    assert_accurate(
        &of_complex()?.norm(unscaled).ifft()?,
        &along(&z, shape, axis, n, |it| inverse(it, n)),
        n,
        context,
    );
    assert_accurate(&of_real()?.fft()?, &along(&x, shape, axis, n, forward), n, context);
    let halves = along(&x, shape, axis, half, forward);
    assert_accurate(&of_real()?.rfft()?, &halves, n, context);
    assert_accurate(&of_real()?.norm(unscaled).ihfft()?, &conjugates(&halves), n, context);
    let reals = along(&z, shape, axis, n, |it| inverse(&mirrored(it, n), n));
    assert_accurate(&of_complex()?.norm(unscaled).irfft()?, &reals, n, context);
    assert_accurate(
        &of_complex()?.hfft()?,
        &along(&z, shape, axis, n, |it| forward(&mirrored(it, n))),
        n,
        context,
    );
    Ok(())
}

fn assert_exact<F: Float>(dev: &Device, shape: &[usize], axis: usize, n: usize) -> Result<()> {
    let size = shape.iter().product();
    let complex = upload(dev, shape, &noise::<Complex<F>>(size, n as u64))?;
    assert_all_exact::<F>(
        &complex,
        &upload(dev, shape, &noise::<F>(size, 1))?,
        axis,
        n,
        "contiguous",
    )
}

#[test]
fn every_short_length_is_exact_along_rows_and_down_columns() -> Result<()> {
    let dev = device();
    for n in (1..=40).chain([48, 60, 77, 97, 100, 128, 143, 243, 256]) {
        let [single, double] = if n % 2 == 0 { [0, 1] } else { [1, 0] };
        let shape = |axis: usize| if axis == 0 { [n, 5] } else { [3, n] };
        assert_exact::<f32>(&dev, &shape(single), single, n)?;
        assert_exact::<f64>(&dev, &shape(double), double, n)?;
    }
    Ok(())
}

#[test]
fn lines_of_several_passes_are_exact() -> Result<()> {
    let dev = device();
    assert_exact::<f64>(&dev, &[1000], 0, 1000)?;
    assert_exact::<f32>(&dev, &[1024], 0, 1024)?;
    assert_exact::<f32>(&dev, &[509], 0, 509)
}

#[test]
fn any_axis_of_any_view_is_cut_or_padded() -> Result<()> {
    let (dev, shape) = (device(), [3, 17, 4]);
    let complex =
        in_every_layout(&dev, &shape, &narrowed(&noise::<C64>(204, 1)), C64::new(f64::NAN, 0.0))?;
    let real = in_every_layout(&dev, &shape, &narrowed(&noise::<f64>(204, 2)), f64::NAN)?;
    for (complex, real) in complex.iter().zip(&real) {
        for (axis, n) in [(0, 3), (1, 17), (1, 12), (1, 19), (1, 34), (2, 4), (2, 10)] {
            assert_all_exact(&complex.view(), &real.view(), axis, n, complex.name)?;
        }
    }
    let (complex, real) = (complex[0].view(), real[0].view());
    let repeated =
        (complex.slice(ix![.., ..1])?.broadcast(&shape)?, real.slice(ix![..1])?.broadcast(&shape)?);
    (0..3).try_for_each(|axis| {
        assert_all_exact(&repeated.0, &repeated.1, axis, shape[axis], "broadcast")
    })
}

#[test]
fn tiles_of_many_lines_end_anywhere() -> Result<()> {
    let dev = unchecked_device();
    assert_exact::<f32>(&dev, &[1601, 2], 1, 2)?;
    assert_exact::<f64>(&dev, &[7, 20, 19], 1, 20)?;
    assert_exact::<f32>(&dev, &[61, 23], 1, 23)
}

#[test]
fn many_short_lines_of_awkward_length_take_a_matrix() -> Result<()> {
    let dev = unchecked_device();
    assert_exact::<f32>(&dev, &[1025, 19], 1, 17)?;
    if large_cases() {
        assert_exact::<f64>(&dev, &[2, 15, 513], 1, 19)?;
        assert_exact::<f32>(&dev, &[350, 34, 3], 1, 34)?;
        assert_exact::<f32>(&dev, &[1024, 47], 1, 47)?;
        assert_exact::<f32>(&dev, &[127, 1024], 0, 127)?;
    }
    let mut x = dev.ones::<f32, _>([1024, 18])?;
    x.slice_mut(ix![.., 17])?.fill(f32::NAN)?;
    x.slice_mut(ix![5, 0])?.fill(f32::NAN)?;
    let totals = x.fourier(Axis(1))?.lengths(&[17]).rfft()?.slice(ix![.., 0])?.to_vec()?;
    let is_right = |(line, total): (usize, &Complex<f32>)| match line {
        5 => total.is_nan(),
        _ => *total == Complex::new(17.0, 0.0),
    };
    assert!(totals.iter().enumerate().all(is_right), "{totals:?}");
    Ok(())
}

#[test]
fn many_long_lines_are_cut_before_they_are_copied() -> Result<()> {
    let stored = unchecked_device().ones::<f32, _>([400, 4, 1])?;
    let endless = stored.slice(ix![.., ..3])?.broadcast(&[400, 3, 1 << 30])?;
    let spectra = endless.fourier(Axis(2))?.lengths(&[17]).rfft()?;
    assert_eq!(spectra.slice(ix![399, 2, 0])?.item()?, Complex::new(17.0, 0.0));
    let vast = stored.slice(ix![0, 0])?.broadcast(&[1 << 55])?;
    let spectrum = vast.fourier(Axis(0))?.lengths(&[17]).rfft()?.to_vec()?;
    assert!((spectrum[0] - 17.0).norm() < 1e-5, "{spectrum:?}");
    Ok(())
}

/// Their rounding errors all go one way.
#[test]
fn many_constant_lines_keep_their_digits() -> Result<()> {
    fn check<F: Float>(n: usize) -> Result<()> {
        let mut rng = fastrand::Rng::with_seed(1);
        let levels = Vec::from_iter((0..1024).map(|_| F::from_f64(1.0 + rng.f64())));
        let lines =
            unchecked_device().matrix([1024, 1], &levels)?.broadcast(&[1024, n])?.try_clone()?;
        let (totals, limit) =
            (lines.rfft()?.slice(ix![.., 0])?.to_vec()?, 2.0 + (n as f64).log2() / 2.0);
        for (total, level) in totals.iter().zip(levels) {
            let (total, level) = (total.re.cast::<f64>(), level.cast::<f64>());
            let error = level.mul_add(n as f64, -total) / total / F::EPSILON.cast::<f64>();
            assert!(error.abs() <= limit, "{error:.1} epsilons for {n} times {level}");
        }
        Ok(())
    }
    let lengths = if large_cases() { &[23, 29, 31, 34, 47][..] } else { &[23] };
    lengths.iter().try_for_each(|&n| check::<f32>(n).and_then(|()| check::<f64>(n)))
}

/// Some frequencies of some lines against the exact ones, and all of them by way of the inverse.
fn assert_long<T: Field>(dev: &Device, shape: &[usize], axis: usize, n: usize) -> Result<()> {
    const SAMPLES: usize = 6;
    let (numbers, context) = (noise::<T>(shape.iter().product(), n as u64), (shape, axis, n));
    let x = upload::<T>(dev, shape, &numbers)?;
    let spectrum = x.fourier(Axis(axis))?.lengths(&[n]).fft()?;
    let (roots, sampled) = (roots(n), |sample: usize| (n - 1) * sample / (SAMPLES - 1));
    let expected = along(&numbers, shape, axis, SAMPLES, |line| {
        (0..SAMPLES).map(|it| frequency(line, &roots, sampled(it))).collect()
    });
    let samples = dev.vector(&Vec::from_iter((0..SAMPLES).map(|it| sampled(it) as i64)))?;
    assert_accurate(&spectrum.take(&samples, Axis(axis))?, &expected, n, context);
    assert_accurate(
        &spectrum.ifft_axis(Axis(axis))?,
        &along(&numbers, shape, axis, n, <[_]>::to_vec),
        n * n,
        context,
    );
    Ok(())
}

/// The real transforms against the complex one.
fn assert_long_reals<F: Float>(dev: &Device, shape: &[usize], axis: usize, n: usize) -> Result<()> {
    let (numbers, context) = (noise::<F>(shape.iter().product(), 3), (shape, axis, n));
    let x = upload::<F>(dev, shape, &numbers)?;
    let fourier = x.fourier(Axis(axis))?.lengths(&[n]);
    let halves = download(&fourier.fft()?.split_at(Axis(axis), n / 2 + 1)?.0)?;
    let mut spectrum = fourier.rfft()?;
    assert_accurate(&spectrum, &halves, n * n, context);
    spectrum.split_at_mut(Axis(axis), 1)?.0.imag_mut().fill(F::NAN)?;
    let padded = along(&numbers, shape, axis, n, <[_]>::to_vec);
    assert_accurate(&spectrum.irfft_axis(Axis(axis), n)?, &padded, n * n, context);
    assert_accurate(&fourier.ihfft()?.hfft_axis(Axis(axis), n)?, &padded, n * n, context);
    Ok(())
}

#[test]
fn lines_that_no_block_holds_take_steps() -> Result<()> {
    assert_long::<Complex<f32>>(&device(), &[2400, 2], 0, 2400)?;
    let dev = unchecked_device();
    assert_long::<C64>(&dev, &[2, 15625], 1, 15625)?;
    assert_long::<Complex<f32>>(&dev, &[1 << 14], 0, 1 << 14)?;
    assert_long::<f32>(&dev, &[30000], 0, 30030)?;
    assert_long::<C64>(&dev, &[2, 8209], 1, 8209)
}

#[test]
fn a_long_prime_length_cuts_and_pads() -> Result<()> {
    let dev = unchecked_device();
    assert_long::<Complex<f32>>(&dev, &[9000], 0, 8209)?;
    assert_long::<Complex<f32>>(&dev, &[1], 0, 8209)?;
    assert_long::<f32>(&dev, &[8000, 2], 0, 8209)
}

#[test]
fn long_real_lines_agree_with_complex_ones() -> Result<()> {
    let dev = unchecked_device();
    assert_long_reals::<f64>(&dev, &[2, 29999], 1, 30000)?;
    assert_long_reals::<f32>(&dev, &[2 * 4099], 0, 2 * 4099)?;
    assert_long_reals::<f64>(&dev, &[2 * 8209], 0, 2 * 8209)?;
    assert_long_reals::<f32>(&dev, &[19683], 0, 19683)?;
    assert_long_reals::<f64>(&dev, &[4800, 2], 0, 4800)
}

#[test]
fn three_steps_keep_their_digits() -> Result<()> {
    const LEN: usize = 13 * 13 * 13 * 11 * 11;
    if large_cases() {
        assert_long::<Complex<f32>>(&unchecked_device(), &[LEN], 0, LEN)
    } else {
        Ok(())
    }
}

#[test]
fn the_square_of_a_long_chirps_index_does_not_wrap() -> Result<()> {
    const PRIME: usize = 100_003;
    if large_cases() {
        let mut x = unchecked_device().zeros::<C64, _>([PRIME])?;
        x.slice_mut(ix![-1])?.fill(C64::ONE)?;
        let (found, expected) = (x.fft()?.to_vec()?, conjugates(&roots(PRIME)));
        assert!(relative_error(&found, &expected) < 1e-15);
        assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).norm() < 3e-15));
    }
    Ok(())
}

#[test]
fn each_card_has_a_way_for_lines_near_its_limits() -> Result<()> {
    for (_, dev) in Device::__simulated_cards(0).take(3).filter(|_| large_cases()) {
        assert_long::<C64>(&dev, &[4096], 0, 4096)?;
    }
    Ok(())
}
