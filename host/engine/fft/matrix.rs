//! Many short lines whose length the radices cannot make up: one product with the matrix of the transform.
//!
//! That is more arithmetic than Bluestein's way, but at the rate of a matrix product, and with no padding.

use warpmat_kernels::Value;
use warpmat_kernels::fft::roots::{root, rounded};

use super::factors::is_smooth;
use super::tables::uploaded;
use super::{Transform, along, with_len};
use crate::device::Buffer;
use crate::element::components;
use crate::engine::Header;
use crate::layout::{Layout, Walk};
use crate::{AnyRank, Array, ArrayRef, ArrayView, Axis, Complex, Device, Field, Float, Result};

/// The rounding errors of a longer sum can add up to more than a transform's, unless it is made in a wider type.
const LONGEST_PLAIN_SUM: usize = 23;

// Tuned on an H100.
/// Of a line. An odd number of real ones gains longer, as they do not pair up.
const MOST_FLOATS: usize = 96;
const MOST_UNPAIRED_FLOATS: usize = 128;
/// Fewer are sooner done by one launch.
const FEWEST_LINES: usize = 1024;
/// The lines of each matrix in a batch. With fewer, they are first copied into one.
const FEWEST_IN_BATCH: usize = 64;

impl Transform {
    pub(super) fn suits_matrix<T: Field>(&self, input: &ArrayRef<T>) -> bool {
        let floats = self.len * components::<T>();
        let most = if floats.is_multiple_of(2) { MOST_FLOATS } else { MOST_UNPAIRED_FLOATS };
        let is_widened =
            size_of::<T::Modulus>() < size_of::<f64>() && input.device().limits().widens_f32;
        (self.len <= LONGEST_PLAIN_SUM || (is_widened && floats <= most))
            && !input.is_empty()
            && !is_smooth(self.len)
            && input.size() / input.shape()[self.axis] >= FEWEST_LINES
            && (!T::IS_COMPLEX || self.conjugates[0] == self.conjugates[1])
    }

    fn matrix<F: Float>(&self, device: &Device) -> Result<Buffer> {
        let (len, is_conjugate) = (self.len, self.conjugates[1]);
        let name = if is_conjugate { "conjugate matrix" } else { "matrix" };
        device.table((name, len, size_of::<F>()), || {
            let entry = |index: usize| {
                let root = root((index / len * (index % len) % len) as u64, len as u64);
                rounded::<F>(if is_conjugate { root.conj() } else { root })
            };
            uploaded(device, &[bytemuck::cast_slice(&Vec::from_iter((0..len * len).map(entry)))])
        })
    }

    /// As [`to_complex`](Self::to_complex).
    pub(super) fn by_matrix<T: Field>(
        &self,
        input: &ArrayRef<T>,
        kept: usize,
    ) -> Result<Array<Complex<T::Modulus>>> {
        let (own, last) = (Axis(self.axis), Axis(input.rank() - 1));
        let cut = along(input, self.axis, 0, self.len.min(input.shape()[self.axis]));
        let rows = cut.moveaxis(own, last)?;
        let shape = with_len(rows.shape(), last.0, kept);
        let spectra: Array<_> = Array::written_by(self.op, input.device(), &shape, |spectra| {
            self.multiply_rows(&rows, spectra)
        })?;
        if own == last { Ok(spectra) } else { spectra.moveaxis(last, own)?.try_clone() }
    }

    /// The rows have at most `len` elements, and the `output` is contiguous.
    fn multiply_rows<T: Field>(
        &self,
        input: &ArrayRef<T>,
        output: &mut ArrayRef<Complex<T::Modulus>>,
    ) -> Result<()> {
        assert!(output.is_contiguous());
        let Some(lines) = as_batch(input) else {
            return self.multiply_rows(&input.try_clone()?, output);
        };
        let &[batch, rows, given] = lines.shape() else { unreachable!("a batch has three axes") };
        // Real lines take the two parts of a frequency as two columns.
        let parts = size_of::<Complex<T::Modulus>>() / size_of::<T>();
        let (columns, pitch) = (parts * output.shape()[output.rank() - 1], parts * self.len);
        let table = self.matrix::<T::Modulus>(input.device())?;
        let results = Layout::row_major(self.op, &[batch, rows, columns])?;
        let results = Layout::from_axes(output.layout().offset() * parts as isize, results.axes());
        // SAFETY: the table has such rows, and the other layout is that of the output, which is borrowed.
        let (matrix, mut results) = unsafe {
            let entries = Layout::from_axes(0, [(given, pitch as isize), (columns, 1)]);
            (Header::new(&table, entries), Header::new(output.buffer(), results))
        };
        let (scale, matrix) = (<T as Value>::from_f64(self.scale), matrix.as_array::<T, AnyRank>());
        results.as_array_mut::<T, AnyRank>().gemm(scale, &lines, matrix, <T as Value>::ZERO)
    }
}

/// The rows of `array` as a batch of tall matrices. `None` if that takes a copy.
fn as_batch<T: Field>(array: &ArrayRef<T>) -> Option<ArrayView<'_, T>> {
    let (layout, last) = (array.layout(), array.rank() - 1);
    let (outer, (rows, [pitch])) = Walk::new([&layout.without_axis(last)]).split_inner();
    let (further, (batch, [gap])) = outer.split_inner();
    let line = (layout.shape()[last], layout.strides()[last]);
    let axes = Layout::from_axes(layout.offset(), [(batch, gap), (rows, pitch), line]);
    (further.size() == 1 && rows >= FEWEST_IN_BATCH).then(|| array.view().with_layout(axes))
}
