//! Convolutions of matrices: directly, or by overlap-save where the taps are one row or one column.

use warpmat_kernels::fft::convolve::{ITEMS, Plane, THREADS, Window, convolve_directly};
use warpmat_std::Divisor;

use super::factors::{fast_len, filter_len};
use super::launch::{Filter, Port};
use super::tiles::Room;
use super::{Transform, along};
use crate::element::components;
use crate::engine::Shipped;
use crate::{ArrayRef, Field, Result};

/// A block is at least this long, and so many times as long as the taps, where there is room.
const SHORTEST_BLOCK: usize = 256;
const BLOCK_TO_TAPS: usize = 4;

// Estimates, in cycles of a multiprocessor.
const CYCLES_PER_TERM: f64 = 0.05;
/// For one thread, whose terms come one after another.
const CYCLES_PER_TAP: f64 = 40.0;
const CYCLES_PER_LAUNCH: f64 = 5000.0;
/// For each float of a block of overlap-save, or of a whole padded array.
const CYCLES_PER_FLOAT: [f64; 2] = [1.2, 8.0];
const LAUNCHES: [f64; 2] = [2.0, 8.0];

/// A part of the full convolution of two matrices that are not empty.
pub(crate) struct Convolution<'a, T> {
    pub op: &'static str,
    pub signal: &'a ArrayRef<T>,
    pub taps: &'a ArrayRef<T>,
    pub corner: [usize; 2],
    pub shape: [usize; 2],
}

/// Overlap-save along an axis, in blocks of a length.
#[derive(Clone, Copy)]
pub(crate) struct Blocks {
    axis: usize,
    len: usize,
}

impl<T: Field> Convolution<'_, T> {
    fn full_len(&self, axis: usize) -> usize {
        self.signal.shape()[axis] + self.taps.shape()[axis] - 1
    }

    /// The length of a circular convolution in which nothing wraps around into the part that is wanted.
    pub fn circular_len(&self, axis: usize) -> usize {
        fast_len(
            (self.corner[axis] + self.shape[axis]).max(self.full_len(axis) - self.corner[axis]),
        )
    }

    /// `None` unless the taps are one line, of which a block holds twice the length.
    pub fn blocks(&self) -> Option<Blocks> {
        let axis = [1, 0].into_iter().find(|&axis| self.taps.shape()[1 - axis] == 1)?;
        let (taps, longest) = (
            self.taps.shape()[axis],
            Room::of::<T::Modulus>(self.taps.device().limits()).longest(),
        );
        let wanted =
            (BLOCK_TO_TAPS * taps).next_power_of_two().clamp(SHORTEST_BLOCK, 1 << longest.ilog2());
        (wanted >= 2 * taps)
            .then(|| Blocks { axis, len: wanted.min(filter_len(self.shape[axis] + taps - 1)) })
    }

    pub fn is_quicker_directly(&self) -> bool {
        let product = |of_axis: &dyn Fn(usize) -> usize| of_axis(0) as f64 * of_axis(1) as f64;
        let multiprocessors = self.taps.device().limits().multiprocessors as f64;
        let floats = components::<T>() as f64 / multiprocessors;
        let outputs = product(&|axis| self.shape[axis]);
        let terms = product(&|axis| self.taps.shape()[axis].min(self.signal.shape()[axis]));
        let directly = terms * CYCLES_PER_TAP.max(outputs * floats * CYCLES_PER_TERM);
        let (way, elements) = match self.blocks() {
            Some(Blocks { axis, len }) => {
                (0, outputs * len as f64 / (len + 1 - self.taps.shape()[axis]) as f64)
            }
            None => (
                1,
                product(&|axis| {
                    if self.taps.shape()[axis] > 1 {
                        self.circular_len(axis)
                    } else {
                        self.shape[axis]
                    }
                }),
            ),
        };
        directly <= LAUNCHES[way] * CYCLES_PER_LAUNCH + elements * floats * CYCLES_PER_FLOAT[way]
    }

    fn assert_fits(&self, output: &ArrayRef<T>) {
        assert!(output.is_contiguous() && output.shape() == self.shape);
        assert!(
            [self.signal, self.taps]
                .iter()
                .all(|it| it.rank() == 2 && !it.is_empty() && it.device() == output.device())
        );
        assert!((0..2).all(|axis| self.corner[axis] + self.shape[axis] <= self.full_len(axis)));
    }

    /// If it `only_mends`, it leaves the finite results that are there. The taps' axes must be shorter than 2^32.
    pub fn write_directly(&self, output: &mut ArrayRef<T>, only_mends: bool) -> Result<()> {
        self.assert_fits(output);
        assert!(self.taps.shape().iter().all(|&len| u32::try_from(len).is_ok()));
        let plane = |array: &ArrayRef<T>| Plane {
            data: array.data(),
            shape: [0, 1].map(|axis| array.shape()[axis] as i64),
            strides: [0, 1].map(|axis| array.strides()[axis] as i64),
        };
        let window = Window {
            corner: self.corner.map(|place| place as i64),
            columns: Divisor::new(self.shape[1] as u64),
            size: output.size() as u64,
        };
        let blocks = output.size().div_ceil(THREADS as usize * ITEMS);
        let arguments =
            (plane(self.signal), plane(self.taps), output.data_mut(), window, only_mends);
        // SAFETY: the window lies in the full convolution, and the output has room for it.
        unsafe { self.taps.device().launch(convolve_directly::<T>::kernel(), blocks, arguments) }
    }

    /// Two blocks of a real signal go as the parts of one.
    pub fn write_by_blocks(
        &self,
        Blocks { axis, len }: Blocks,
        output: &mut ArrayRef<T>,
    ) -> Result<()> {
        self.assert_fits(output);
        let (other, overlap) = (1 - axis, self.taps.shape()[axis] - 1);
        let spectrum =
            Transform::forward(self.op, axis, len, 1.0 / len as f64).to_complex(self.taps, len)?;
        let signal = along(self.signal, other, self.corner[other], self.shape[other]);
        let (mut source, mut sink, hop) =
            (Port::of(&signal, axis), Port::of(output, axis), len - overlap);
        (source.first, source.gap, sink.gap) =
            (self.corner[axis] as i64 - overlap as i64, hop as i64, hop as i64);
        let per_line = hop * 2 / components::<T>();
        let lines = source
            .lines_to(&sink, [(self.shape[axis].div_ceil(per_line), [0, 0, per_line as isize])]);
        let filter = Filter { len, spectrum: spectrum.data(), kept: overlap..len, period: len };
        // SAFETY: the ports are of arrays that the borrows keep apart, and each line writes its own part.
        unsafe { filter.launch(output.device(), [source, sink], &lines) }
    }
}
