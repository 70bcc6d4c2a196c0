//! Several axes, scalings, frequencies, and what is refused.

use warpmat::{Array, Axis, Complex, FftNorm, Result};

use super::exact::{along, transform};
use super::{C64, assert_accurate, download, noise, upload};
use crate::common::{assert_refused, assert_same, device};

#[test]
fn several_axes_are_taken_in_turn_and_the_last_named_is_halved() -> Result<()> {
    let (dev, shape) = (device(), [4, 5, 6]);
    let numbers = noise::<f64>(120, 1);
    let x = upload::<f64>(&dev, &shape, &numbers)?;
    let over = |numbers: &[C64], axis: usize, len| {
        along(numbers, &shape, axis, len, |it| transform(it, shape[axis]))
    };
    let of_two = over(&over(&numbers, 0, 4), 1, 5);

    assert_accurate(&x.fftn()?, &over(&of_two, 2, 6), 120, "fftn");
    assert_accurate(&x.rfftn()?, &over(&of_two, 2, 4), 120, "rfftn");
    assert_accurate(&x.fftn()?.ifftn()?, &numbers, 120, "ifftn");
    assert_accurate(&x.rfftn()?.irfftn(6)?, &numbers, 120, "irfftn");
    let axes = [Axis(2), Axis(1)];
    assert_accurate(&x.rfft_axis(axes)?, &over(&over(&numbers, 2, 6), 1, 3), 30, "rfft_axis");
    assert_accurate(&x.rfft_axis(axes)?.irfft_axis(axes, 5)?, &numbers, 30, "irfft_axis");
    assert_accurate(&x.ihfft_axis(axes)?.hfft_axis(axes, 5)?, &numbers, 30, "hfft_axis");
    assert_eq!(x.fourier(axes)?.lengths(&[3, 8]).rfft()?.shape(), [4, 5, 3]);
    assert_eq!(x.rfft()?.fourier(Axis(2))?.irfft()?.shape(), shape);
    Ok(())
}

#[test]
fn a_norm_says_which_direction_is_divided() -> Result<()> {
    let ones = device().ones::<Complex<f32>, _>([2, 8])?;
    for (norm, forward, inverse) in
        [(FftNorm::Backward, 16.0, 1.0), (FftNorm::Ortho, 4.0, 4.0), (FftNorm::Forward, 1.0, 16.0)]
    {
        let fourier = || ones.fourier(..).map(|it| it.lengths(&[2, 8]).norm(norm));
        let firsts = [
            fourier()?.fft()?.to_vec()?[0].re / forward,
            fourier()?.ifft()?.to_vec()?[0].re / inverse,
            fourier()?.hfft()?.to_vec()?[0] / forward,
            fourier()?.irfft()?.to_vec()?[0] / inverse,
        ];
        assert!(firsts.iter().all(|it| (it - 1.0).abs() < 1e-6), "{firsts:?} for {norm:?}");
    }
    Ok(())
}

#[test]
fn a_nan_stays_in_its_own_line() -> Result<()> {
    for n in [8, 9, 17] {
        let mut numbers = noise::<f32>(3 * n, 1);
        numbers[n + 1].re = f64::NAN;
        let spectra = download(&upload::<f32>(&device(), &[3, n], &numbers)?.rfft()?)?;
        let has_nan =
            Vec::from_iter(spectra.chunks(n / 2 + 1).map(|line| line.iter().any(|z| z.is_nan())));
        assert_eq!(has_nan, [false, true, false]);
    }
    Ok(())
}

#[test]
fn a_real_spectrum_has_real_ends_and_the_whole_range() -> Result<()> {
    let dev = device();
    for n in [34, 37] {
        let spectrum = upload::<f64>(&dev, &[n], &noise::<f64>(n, 1))?.rfft()?.to_vec()?;
        assert_eq!((spectrum[0].im, spectrum[n / 2].im == 0.0), (0.0, n % 2 == 0));
    }
    assert_eq!(dev.vector(&[2e38f32, 0.0, 0.0, 0.0])?.rfft()?.real().to_vec()?, [2e38; 3]);
    Ok(())
}

#[test]
fn frequencies_and_shifts_are_numpys() -> Result<()> {
    let dev = device();
    assert_eq!(dev.fftfreq(5, 0.1)?.to_vec()?, [0.0, 2.0, 4.0, -4.0, -2.0]);
    assert_eq!(
        (dev.fftfreq(1, 1.0f32)?.to_vec()?, dev.rfftfreq(5, 0.1)?.to_vec()?),
        (vec![0.0], vec![0.0, 2.0, 4.0])
    );
    let m = dev.matrix([3, 2], &[0, 1, 2, 3, 4, 5])?;
    assert_eq!(m.fftshift(..)?.to_vec()?, [5, 4, 1, 0, 3, 2]);
    assert_eq!(m.ifftshift(Axis(0))?.to_vec()?, [2, 3, 4, 5, 0, 1]);
    assert_eq!(m.t().fftshift(..)?.ifftshift(..)?.to_vec()?, m.t().to_vec()?);
    Ok(())
}

#[test]
fn empty_arrays_give_empty_or_zero_results() -> Result<()> {
    let empty = device().zeros::<f64, _>([0, 3])?;
    assert_eq!((empty.rfft()?.shape(), empty.fftshift(..)?.shape()), (&[0, 2][..], &[0, 3][..]));
    assert_same(&empty.fourier(Axis(0))?.lengths(&[2]).fft()?.to_vec()?, &[C64::ZERO; 6], ());
    Ok(())
}

#[test]
fn bad_axes_and_lengths_are_refused() -> Result<()> {
    let dev = device();
    let (m, scalar): (_, Array<f64, _>) = (dev.zeros::<C64, _>([0, 1])?, dev.zeros([])?);
    assert_refused(m.fftn(), &["fftn:", "axis 0", "length 0"]);
    assert_refused(m.irfft(0), &["irfft", "length 0"]);
    assert_refused(m.fourier(Axis(1))?.irfft(), &["length 0"]);
    assert_refused(m.fft_axis(Axis(2)), &["fft_axis", "no axis 2"]);
    assert_refused(m.fftshift([Axis(1), Axis(1)]), &["twice"]);
    assert_refused(m.fourier(..)?.lengths(&[4]).fft(), &["[4]", "2 axes"]);
    assert_refused(m.irfft(usize::MAX), &["2^31"]);
    assert_refused(scalar.fft(), &["no axis 0"]);
    assert_refused(scalar.fftn(), &["no axis"]);
    assert_refused(dev.fftfreq(0, 1.0), &["0 samples"]);
    assert_refused(dev.rfftfreq(4, 0.0), &["0 apart"]);
    Ok(())
}
