//! Fourier transforms along one axis, and convolutions.
//!
//! | The length | A block holds a line | It does not |
//! |---|---|---|
//! | Has no prime factor above 13 | One launch | A launch for each of two or three factors: `steps` |
//! | Has one | One launch of Bluestein's convolution: `chirp` | The same by two long transforms |
//!
//! Many short lines of the second kind take a `matrix` product. A real line of even length takes a complex transform of half
//! that. An inverse is the forward one between two conjugations.

mod chirp;
mod convolve;
mod factors;
mod launch;
mod matrix;
mod real;
mod steps;
mod tables;
mod tiles;

pub(crate) use convolve::Convolution;
use launch::{InBlock, Port};
use tiles::Room;

use crate::{Array, ArrayRef, ArrayView, Axis, Complex, Device, Field, Float, Result, Storable};

/// Padded to twice this, a power of a root has 32 bits.
pub(crate) const LONGEST: usize = 1 << 31;

/// The forward transform of each line, cut or padded with zeros to `len`, which is from 1 to [`LONGEST`].
#[derive(Clone, Copy)]
pub(crate) struct Transform {
    pub op: &'static str,
    pub axis: usize,
    pub len: usize,
    /// Whether the input is conjugated first, and the result last.
    pub conjugates: [bool; 2],
    pub scale: f64,
}

impl Transform {
    fn forward(op: &'static str, axis: usize, len: usize, scale: f64) -> Self {
        Self { op, axis, len, conjugates: [false; 2], scale }
    }

    /// The first `kept` frequencies: all, or of real lines also `len / 2 + 1`.
    pub fn to_complex<T: Field>(
        self,
        input: &ArrayRef<T>,
        kept: usize,
    ) -> Result<Array<Complex<T::Modulus>>> {
        if self.suits_matrix(input) {
            return self.by_matrix(input, kept);
        }
        self.new_array(input, kept, |input, output| {
            if const { !T::IS_COMPLEX } && kept == self.len / 2 + 1 {
                return self.write_half_spectra(input.retyped(), output);
            }
            assert_eq!(kept, self.len);
            self.write_complex(input, output)
        })
    }

    /// Each line is the first half of one whose rest are its conjugates, and whose transform is therefore real.
    pub fn to_real<F: Float>(self, input: &ArrayRef<Complex<F>>) -> Result<Array<F>> {
        self.new_array(input, self.len, |input, output| self.write_reals(input, output))
    }

    fn new_array<T: Storable, U: Storable>(
        &self,
        input: &ArrayRef<T>,
        len: usize,
        write: impl FnOnce(&ArrayRef<T>, &mut ArrayRef<U>) -> Result<()>,
    ) -> Result<Array<U>> {
        let shape = with_len(input.shape(), self.axis, len);
        Array::written_by(self.op, input.device(), &shape, |output| match input {
            _ if input.is_empty() => output.zero(),
            _ if self.has_three_directions(input) => write(&*input.try_clone()?, output),
            _ => write(input, output),
        })
    }

    /// Whether the lines, the input's memory and the output's each run along another axis, which no tile can follow.
    fn has_three_directions<T: Storable>(&self, input: &ArrayRef<T>) -> bool {
        let axes = || {
            (0..input.rank()).filter(|&axis| input.shape()[axis] > 1 && input.strides()[axis] != 0)
        };
        let (of_input, of_output) =
            (axes().min_by_key(|&axis| input.strides()[axis].unsigned_abs()), axes().next_back());
        of_input != of_output && ![of_input, of_output].contains(&Some(self.axis))
    }

    fn fits_chirped<F: Float>(&self, device: &Device) -> bool {
        !factors::is_smooth(self.len)
            && self.padded_len() <= Room::of::<F>(device.limits()).longest()
    }

    /// Whether it has run in one launch.
    ///
    /// # Safety
    /// The ports must be of two arrays on the device, and the sink's lines stand for at most `len` numbers.
    unsafe fn try_in_block<F: Float>(&self, device: &Device, ports: [Port; 2]) -> Result<bool> {
        let lines = ports[0].lines_to(&ports[1], []);
        // SAFETY: as the caller promises.
        unsafe {
            match InBlock::new::<F>(device, self.len, &lines)? {
                Some(transform) => transform.launch::<F>(ports, &lines, None).map(|()| true),
                None if self.fits_chirped::<F>(device) => {
                    self.chirped_in_block::<F>(device, ports).map(|()| true)
                }
                None => Ok(false),
            }
        }
    }

    /// The output is contiguous, with as many of the frequencies as it has room for.
    fn write_complex<T: Field>(
        &self,
        input: &ArrayRef<T>,
        output: &mut ArrayRef<Complex<T::Modulus>>,
    ) -> Result<()> {
        let (axis, len, kept) = (self.axis, self.len, output.shape()[self.axis]);
        assert!(kept <= len && input.device() == output.device());
        let source = Port::of(input, axis).scaled(1.0, self.conjugates[0]);
        let sink = Port::of(output, axis).scaled(self.scale, self.conjugates[1]);
        // SAFETY: the borrows keep the two apart.
        if unsafe { self.try_in_block::<T::Modulus>(input.device(), [source, sink]) }? {
            return Ok(());
        }
        if !factors::is_smooth(len) {
            return self.chirped_in_steps(input, output);
        }
        let is_ready = T::IS_COMPLEX && input.is_contiguous() && input.shape()[axis] == len;
        let copy = (!is_ready).then(|| as_complex(input, axis, len)).transpose()?;
        let input = copy.as_deref().unwrap_or_else(|| input.retyped());
        if kept == len {
            return self.in_steps(input, output);
        }
        let whole = Array::written_by(self.op, input.device(), input.shape(), |whole| {
            self.in_steps(input, whole)
        })?;
        output.copy_from(&along(&whole, axis, 0, kept))
    }
}

fn with_len(shape: &[usize], axis: usize, len: usize) -> Vec<usize> {
    [&shape[..axis], &[len], &shape[axis + 1..]].concat()
}

fn along<T: Storable>(
    array: &ArrayRef<T>,
    axis: usize,
    start: usize,
    len: usize,
) -> ArrayView<'_, T> {
    array.view().with_layout(array.layout().narrowed(axis, start, len))
}

/// A contiguous copy whose lines are cut or padded with zeros.
fn resized<T: Storable>(input: &ArrayRef<T>, axis: usize, len: usize) -> Result<Array<T>> {
    let kept = len.min(input.shape()[axis]);
    Array::written_by("fft", input.device(), &with_len(input.shape(), axis, len), |copy| {
        let (mut lines, mut padding) = copy.split_at_mut(Axis(axis), kept)?;
        lines.copy_from(&along(input, axis, 0, kept)).and_then(|()| padding.zero())
    })
}

/// The same, as complex numbers.
fn as_complex<T: Field>(
    input: &ArrayRef<T>,
    axis: usize,
    len: usize,
) -> Result<Array<Complex<T::Modulus>>> {
    if const { T::IS_COMPLEX } {
        return resized(input.retyped(), axis, len);
    }
    let reals = input.retyped::<T::Modulus>();
    if reals.shape()[axis] >= len {
        along(reals, axis, 0, len).cast()
    } else {
        resized(reals, axis, len)?.cast()
    }
}
