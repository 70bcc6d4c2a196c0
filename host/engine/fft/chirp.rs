//! Bluestein's transform of any length: the line times a chirp, convolved with the conjugate chirp, and times the chirp
//! again. The convolution is padded to a length that is fast.

use warpmat_kernels::fft::roots::{THREADS, fill_chirp};
use warpmat_std::Global;

use super::factors::filter_len;
use super::launch::{Filter, Port};
use super::{Transform, as_complex, resized, steps, with_len};
use crate::device::Buffer;
use crate::engine::Shipped;
use crate::{Array, ArrayRef, Axis, Complex, Device, Field, Float, Result, ix};

/// Keeps the chirp, and after it the spectrum of what it is convolved with. Steps take the conjugate of that.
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
                conjugates: [true, !transform.fits_chirped::<F>(device)],
                ..Transform::forward(op, 0, padded, 1.0 / padded as f64)
            };
            let spectrum = of_taps.to_complex(&taps, padded)?;
            Ok(device.concatenate(&[&chirp, &spectrum], Axis(0))?.buffer().clone())
        })?;
        Ok(Self { buffer })
    }

    fn entries<F>(&self) -> Global<Complex<F>> {
        Global::from_address(self.buffer.address())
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
        let (chirp, len) = (table.entries::<F>(), self.len);
        let filter = Filter {
            len: self.padded_len(),
            spectrum: chirp.at(len),
            kept: 0..sink.len,
            period: len,
        };
        let ports = [source, sink].map(|port| port.chirped(chirp, len));
        // SAFETY: as the caller promises, and the table has both.
        unsafe { filter.launch(device, ports, &source.lines_to(&sink, [])) }
    }

    /// The outer steps of two transforms do all the multiplying and padding. The `output` is contiguous.
    pub(super) fn chirped_in_steps<T: Field>(
        &self,
        input: &ArrayRef<T>,
        output: &mut ArrayRef<Complex<T::Modulus>>,
    ) -> Result<()> {
        let (Self { op, axis, len, .. }, padded, device) =
            (*self, self.padded_len(), input.device());
        let table = Chirp::new::<T::Modulus>(self, device)?;
        let (chirp, given) = (table.entries::<T::Modulus>(), len.min(input.shape()[axis]));
        let is_ready = T::IS_COMPLEX && input.is_contiguous();
        let copy = (!is_ready).then(|| as_complex(input, axis, given)).transpose()?;
        let input: &ArrayRef<Complex<T::Modulus>> =
            copy.as_deref().unwrap_or_else(|| input.retyped());
        let source = Port::of(input, axis).scaled(1.0, self.conjugates[0]).chirped(chirp, len);
        let sink =
            Port::of(output, axis).scaled(self.scale, self.conjugates[1]).chirped(chirp, len);
        assert!(output.is_contiguous());
        // SAFETY: each room is new, and written before it is read. The table has the chirp and the spectrum.
        unsafe {
            let room = || {
                Array::<Complex<T::Modulus>>::uninit(
                    op,
                    device,
                    &with_len(input.shape(), axis, padded),
                )
            };
            let rooms = [room()?, room()?];
            let [spectra, lines] = rooms.each_ref().map(|room| Port::of(room, axis));
            let products = spectra.chirped(chirp.at(len), padded);
            steps::run::<T::Modulus>(device, padded, [source, products], spectra)?;
            steps::run::<T::Modulus>(device, padded, [spectra, sink], lines)
        }
    }
}
