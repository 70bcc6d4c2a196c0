//! Transforms between real lines and the first halves of their spectra.

use warpmat_kernels::fft::ends::Form;
use warpmat_kernels::fft::real::{Rows, unmix_rows};
use warpmat_kernels::fft::roots::THREADS;
use warpmat_kernels::fft::transform::RADICES;
use warpmat_std::Divisor;

use super::factors::is_smooth;
use super::launch::{Port, part_factors};
use super::tables::RootTable;
use super::{Transform, along, resized, with_len};
use crate::engine::{Header, Shipped};
use crate::layout::Layout;
use crate::{AnyRank, Array, ArrayRef, Axis, Complex, Float, Result};

impl Transform {
    /// The complex transform that does the work of one of even length.
    fn of_pairs(&self) -> Self {
        Self::forward(self.op, self.axis, self.len / 2, 1.0)
    }

    /// Whether the neighbours in a contiguous array of this shape pair up as complex numbers.
    fn has_adjacent_pairs(&self, shape: &[usize]) -> bool {
        self.len.is_multiple_of(2) && shape[self.axis + 1..].iter().all(|&len| len == 1)
    }

    /// Such an array as those numbers. It must start at an even place.
    fn paired<F: Float>(&self, reals: &ArrayRef<F>) -> Result<Header> {
        assert!(reals.is_contiguous() && reals.layout().offset() % 2 == 0);
        let pairs = Layout::row_major(self.op, &with_len(reals.shape(), self.axis, self.len / 2))?;
        // SAFETY: the callers use it while they borrow the array.
        Ok(unsafe {
            Header::new(
                reals.buffer(),
                Layout::from_axes(reals.layout().offset() / 2, pairs.axes()),
            )
        })
    }

    pub(super) fn write_half_spectra<F: Float>(
        &self,
        input: &ArrayRef<F>,
        output: &mut ArrayRef<Complex<F>>,
    ) -> Result<()> {
        let (axis, half) = (self.axis, self.len / 2);
        let mut sink = Port::of(output, axis).scaled(self.scale, self.conjugates[1]);
        sink.form = Form::Unmixed;
        let (device, ports) = (input.device(), [Port::of(input, axis).in_pairs::<F>(half), sink]);
        let is_paired = self.len.is_multiple_of(2);
        // SAFETY: the borrows keep the two apart.
        if is_paired && unsafe { self.of_pairs().try_in_block::<F>(device, ports) }? {
            return Ok(());
        }
        if !self.has_adjacent_pairs(input.shape()) {
            self.write_complex(input, output)?;
            // One butterfly only adds up the imaginary zeros.
            let is_real = !is_paired && RADICES.contains(&self.len);
            return if is_real { Ok(()) } else { self.make_ends_real(output) };
        }
        let is_ready = input.is_contiguous()
            && input.shape()[axis] == self.len
            && input.layout().offset() % 2 == 0;
        let copy = (!is_ready).then(|| resized(input, axis, self.len)).transpose()?;
        let pairs = self.paired(copy.as_deref().unwrap_or(input))?;
        let mixed = self.of_pairs().to_complex(pairs.as_array::<Complex<F>, AnyRank>(), half)?;
        self.unmix(&mixed, output, part_factors(self.scale, self.conjugates[1]))
    }

    pub(super) fn write_reals<F: Float>(
        &self,
        input: &ArrayRef<Complex<F>>,
        output: &mut ArrayRef<F>,
    ) -> Result<()> {
        let (device, axis, half) = (input.device(), self.axis, self.len / 2);
        let mut source = Port::of(input, axis).scaled(1.0, self.conjugates[0]);
        let sink = Port::of(output, axis).scaled(self.scale, true);
        source.form = Form::Unmixed;
        let ports = [source, sink.scaled(2.0 * self.scale, true).in_pairs::<F>(half)];
        let is_paired = self.len.is_multiple_of(2) && is_smooth(half);
        // SAFETY: the borrows keep the two apart.
        if is_paired && unsafe { self.of_pairs().try_in_block::<F>(device, ports) }? {
            return Ok(());
        }
        source.form = Form::Hermitian;
        // SAFETY: as above.
        if unsafe { self.try_in_block::<F>(device, [source, sink]) }? {
            return Ok(());
        }
        if !self.has_adjacent_pairs(input.shape()) {
            return output
                .copy_from(&self.to_complex(&self.whole_spectra(input)?, self.len)?.real());
        }
        let is_ready = input.is_contiguous() && input.shape()[axis] == half + 1;
        let copy = (!is_ready).then(|| resized(input, axis, half + 1)).transpose()?;
        let mixed =
            Array::written_by(self.op, device, &with_len(input.shape(), axis, half), |mixed| {
                self.unmix(
                    copy.as_deref().unwrap_or(input),
                    mixed,
                    part_factors(1.0, self.conjugates[0]),
                )
            })?;
        let of_pairs =
            Self { conjugates: [false, true], scale: 2.0 * self.scale, ..self.of_pairs() };
        of_pairs.write_complex(&mixed, self.paired(output)?.as_array_mut())
    }

    fn whole_spectra<F: Float>(&self, halves: &ArrayRef<Complex<F>>) -> Result<Array<Complex<F>>> {
        let (axis, len, given) = (self.axis, self.len, self.len / 2 + 1);
        let mut spectra =
            resized(&along(halves, axis, 0, given.min(halves.shape()[axis])), axis, len)?;
        let (mut low, mut high) = spectra.split_at_mut(Axis(axis), given)?;
        high.copy_from(&along(&low, axis, 1, len - given).flip(Axis(axis))?)?;
        high.conj_in_place()?;
        self.make_ends_real(&mut low).map(|()| spectra)
    }

    /// Frequency 0 of half a spectrum, and the last of an even length.
    fn make_ends_real<F: Float>(&self, halves: &mut ArrayRef<Complex<F>>) -> Result<()> {
        halves.split_at_mut(Axis(self.axis), 1)?.0.imag_mut().zero()?;
        halves.split_at_mut(Axis(self.axis), self.len.div_ceil(2))?.1.imag_mut().zero()
    }

    /// From the transform of pairs to half spectra, or back.
    fn unmix<F: Float>(
        &self,
        input: &ArrayRef<Complex<F>>,
        output: &mut ArrayRef<Complex<F>>,
        factors: [f64; 2],
    ) -> Result<()> {
        let (device, half, lens) =
            (input.device(), self.len / 2, [input.shape()[self.axis], output.shape()[self.axis]]);
        let (count, pairs) = (input.size() / lens[0], half / 2 + 1);
        assert!(
            input.is_contiguous() && output.is_contiguous() && output.size() == count * lens[1]
        );
        assert!(lens == [half, half + 1] || lens == [half + 1, half]);
        let rows = Rows {
            count: count as u64,
            half: half as u32,
            pairs: Divisor::new(pairs as u64),
            is_from_spectrum: lens[0] > half,
            factors: factors.map(F::from_f64),
        };
        let table = RootTable::new::<F>(device, self.len)?;
        let arguments = (input.data(), output.data_mut(), rows, table.roots());
        // SAFETY: the arrays have those rows, and the borrows keep them apart.
        unsafe {
            device.launch(
                unmix_rows::<F>::kernel(),
                (count * pairs).div_ceil(THREADS as usize),
                arguments,
            )
        }
    }
}
