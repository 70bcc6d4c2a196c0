//! Bluestein's transform of any length: the line times a chirp, convolved with the conjugate chirp, and times the chirp
//! again. The convolution is padded to a length that is fast.

use warpmat_kernels::fft::roots::{THREADS, fill_chirp};

use super::factors::filter_len;
use super::launch::{Filter, Port};
use super::{Transform, along, as_complex, resized};
use crate::device::Buffer;
use crate::engine::{Header, Shipped};
use crate::layout::Layout;
use crate::{Array, ArrayRef, Axis, Complex, Device, Field, Float, Result, ix};

/// Keeps the chirp, and after it the spectrum of what it is convolved with.
struct Chirp {
    buffer: Buffer,
}

impl Chirp {
    fn new<F: Float>(transform: &Transform, device: &Device) -> Result<Self> {
        let (op, len, padded) = (transform.op, transform.len, transform.padded_len());
        let buffer = device.table(("chirp", len, size_of::<F>()), || {
            // SAFETY: the kernel writes each element.
            let chirp = unsafe {
                let mut chirp = Array::<Complex<F>>::uninit(op, device, &[len])?;
                let blocks = len.div_ceil(THREADS as usize);
                device
                    .launch(fill_chirp::<F>::kernel(), blocks, (chirp.data_mut(), len as u32))
                    .map(|()| chirp)
            }?;
            let mut taps = resized(&chirp, 0, padded)?;
            taps.slice_mut(ix![padded - len + 1..])?
                .copy_from(&chirp.slice(ix![1..])?.flip(..)?)?;
            let of_taps = Transform {
                conjugates: [true, false],
                ..Transform::forward(op, 0, padded, 1.0 / padded as f64)
            };
            let spectrum = of_taps.to_complex(&taps, padded)?;
            Ok(device.concatenate(&[&chirp, &spectrum], Axis(0))?.buffer().clone())
        })?;
        Ok(Self { buffer })
    }

    /// Multiplies each line of an array by the entries from `first` on.
    fn multiply<F: Float>(
        &self,
        lines: &mut ArrayRef<Complex<F>>,
        axis: usize,
        first: usize,
    ) -> Result<()> {
        let axes =
            lines.shape().iter().enumerate().map(|(it, &len)| (len, isize::from(it == axis)));
        // SAFETY: `self` keeps the buffer.
        let entries = unsafe { Header::new(&self.buffer, Layout::from_axes(first as isize, axes)) };
        lines.mul_in_place(entries.as_array::<Complex<F>, crate::AnyRank>())
    }
}

impl Transform {
    pub(super) fn padded_len(&self) -> usize {
        filter_len(2 * self.len - 1)
    }

    /// # Safety
    /// The ports must be of two arrays on the device, and a block hold the padded length.
    pub(super) unsafe fn chirped_in_block<F: Float>(
        &self,
        device: &Device,
        [source, sink]: [Port; 2],
    ) -> Result<()> {
        let table = Chirp::new::<F>(self, device)?;
        let chirp = warpmat_std::Global::<Complex<F>>::from_address(table.buffer.address());
        let filter = Filter {
            len: self.padded_len(),
            spectrum: chirp.at(self.len),
            kept: 0..sink.len,
            chirp: Some((chirp, self.len)),
        };
        // SAFETY: as the caller promises, and the table has both.
        unsafe { filter.launch(device, [source, sink], &source.lines_to(&sink, [])) }
    }

    pub(super) fn chirped_in_steps<T: Field>(
        &self,
        input: &ArrayRef<T>,
        output: &mut ArrayRef<Complex<T::Modulus>>,
    ) -> Result<()> {
        let (Self { op, axis, len, .. }, padded) = (*self, self.padded_len());
        let chirp = Chirp::new::<T::Modulus>(self, input.device())?;
        let mut lines =
            as_complex(&along(input, axis, 0, len.min(input.shape()[axis])), axis, padded)?;
        let (mut given, _) = lines.split_at_mut(Axis(axis), len)?;
        if self.conjugates[0] {
            given.conj_in_place()?;
        }
        chirp.multiply(&mut given, axis, 0)?;

        let forward = Self::forward(op, axis, padded, 1.0);
        let mut spectra = forward.to_complex(&lines, padded)?;
        chirp.multiply(&mut spectra, axis, len)?;
        Self { conjugates: [true; 2], scale: self.scale, ..forward }
            .write_complex(&spectra, &mut lines)?;
        output.copy_from(&along(&lines, axis, 0, output.shape()[axis]))?;
        chirp.multiply(output, axis, 0)?;
        if self.conjugates[1] { output.conj_in_place() } else { Ok(()) }
    }
}
