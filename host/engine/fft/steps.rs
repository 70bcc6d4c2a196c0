//! Transforms of lines that no block holds, with a launch for each of a few factors of the length.
//!
//! An element's index has a digit for each factor, and each step turns one into a digit of the frequency. The first also
//! reverses their order, as it moves the lines to the output. The others work there in place, so there is no scratch.

use super::Transform;
use super::factors::{is_smooth, split};
use super::launch::{InBlock, Port};
use super::tables::RootTable;
use super::tiles::Room;
use crate::{ArrayRef, Complex, Float, Result};

/// The least width of a step's tiles.
const SECTORS: usize = 2;

impl Transform {
    /// The arrays must be contiguous and of one shape, with lines of a smooth length.
    pub(super) fn in_steps<F: Float>(
        &self,
        input: &ArrayRef<Complex<F>>,
        output: &mut ArrayRef<Complex<F>>,
    ) -> Result<()> {
        let (device, len) = (input.device(), self.len);
        assert!(input.is_contiguous() && output.is_contiguous() && is_smooth(len));
        assert!(input.shape() == output.shape() && input.shape()[self.axis] == len);
        let longest = Room::of::<F>(device.limits()).longest_across(SECTORS);
        let divisors = Vec::from_iter((2..=longest).filter(|&it| len.is_multiple_of(it)));
        let factors = split(len, &divisors).expect("a few steps make up any smooth length");
        let roots = RootTable::new::<F>(device, len)?;

        let (from, to) = (Port::of(input, self.axis), Port::of(output, self.axis));
        let before = |digit: usize| factors[..digit].iter().product::<usize>() as isize;
        let after = |digit: usize| factors[digit + 1..].iter().product::<usize>() as isize;
        for (step, &factor) in factors.iter().enumerate() {
            let is_last = step + 1 == factors.len();
            let in_sink = |digit| before(digit) * to.step;
            let in_source =
                |digit| if step == 0 { after(digit) * from.step } else { in_sink(digit) };
            let mut source = if step == 0 { from.scaled(1.0, self.conjugates[0]) } else { to };
            let mut sink = if is_last { to.scaled(self.scale, self.conjugates[1]) } else { to };
            (source.step, source.len, sink.step, sink.len) =
                (in_source(step), factor, in_sink(step), factor);

            let index = |digit| if digit > step { before(step) * after(digit) } else { 0 };
            let digits = (0..factors.len()).filter(|&digit| digit != step);
            let axes = digits
                .map(|digit| (factors[digit], [in_source(digit), in_sink(digit), index(digit)]));
            let lines = source.lines_to(&sink, axes);
            assert!(step == 0 || lines.is_across == [true; 2], "a step in place is direct");
            let transform =
                InBlock::new::<F>(device, factor, &lines)?.expect("a block holds a step");
            // SAFETY: the digits cover each array once, and a frequency times an index is below the length.
            unsafe { transform.launch::<F>([source, sink], &lines, (!is_last).then_some(&roots)) }?;
        }
        Ok(())
    }
}
