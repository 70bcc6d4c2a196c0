//! Launches that are large enough to have kernels compiled for them, against small ones, which the general kernels take.

use warpmat::{
    Array, ArrayRef, Axis, Complex, ConvolveMethod, ConvolveMode, Device, Field, Result,
};

use super::{C64, assert_accurate, download, noise, upload};
use crate::common::{has_few_multiprocessors, large_cases, unchecked_device};

/// The lines that differ. They are repeated to make up the rest.
const DISTINCT: usize = 3;

/// Enough for the device's multiprocessors, even where a real line takes a transform of half its length.
fn enough_elements(dev: &Device) -> usize {
    if has_few_multiprocessors(dev) { 70_000 } else { 2_500_000 }
}

/// `call` works along the `axis` of a matrix, whose lines have `len` elements.
fn assert_as_for_few<T: Field, U: Field>(
    [axis, len]: [usize; 2],
    call: impl Fn(&ArrayRef<T>, Axis) -> Result<Array<U>>,
) -> Result<()> {
    let (dev, across, mut shape) = (unchecked_device(), Axis(1 - axis), [DISTINCT; 2]);
    shape[axis] = len;
    let few = upload::<T>(&dev, &shape, &noise::<T>(DISTINCT * len, 1))?;
    let lines = (0..enough_elements(&dev).div_ceil(len)).map(|line| (line % DISTINCT) as i64);
    let lines = dev.vector(&Vec::from_iter(lines))?;
    let expected = download(&call(&few, Axis(axis))?.take(&lines, across)?)?;
    assert_accurate(&call(&few.take(&lines, across)?, Axis(axis))?, &expected, len * len, shape);
    Ok(())
}

#[test]
fn transforms_of_one_to_five_passes() -> Result<()> {
    for line in [[0, 5], [1, 6], [0, 120], [1, 1024], [1, 1029], [1, 3125], [0, 2560]] {
        if line[1] == 120 || large_cases() {
            assert_as_for_few::<Complex<f32>, _>(line, |z, axis| z.ifft_axis(axis))?;
        }
    }
    Ok(())
}

#[test]
fn filters_of_two_to_four_passes() -> Result<()> {
    for line in [[0, 67], [1, 509], [0, 509], [1, 2053]] {
        if line[1] == 67 || large_cases() {
            assert_as_for_few::<C64, _>(line, |z, axis| z.fft_axis(axis))?;
        }
    }
    Ok(())
}

#[test]
fn real_lines_there_and_back() -> Result<()> {
    for line @ [_, len] in [[1, 96], [0, 5], [1, 34], [1, 134]] {
        if len == 96 || large_cases() {
            assert_as_for_few::<f32, _>(line, |x, axis| x.rfft_axis(axis)?.irfft_axis(axis, len))?;
        }
    }
    Ok(())
}

#[test]
fn overlap_save_agrees_with_the_direct_sum() -> Result<()> {
    let dev = unchecked_device();
    let len = enough_elements(&dev);
    let (signal, taps) = (
        upload::<f32>(&dev, &[len], &noise::<f32>(len, 1))?,
        upload(&dev, &[9], &noise::<f32>(9, 2))?,
    );
    let by = |method| signal.convolve_with(&taps, ConvolveMode::Full, method);
    assert_accurate(
        &by(ConvolveMethod::Fft)?,
        &download(&by(ConvolveMethod::Direct)?)?,
        len,
        "9 taps",
    );
    Ok(())
}
