//! Transforms of lines that no block holds, with a launch for each of a few factors of the length.
//!
//! An element's index has a digit for each factor, and each step turns one into a digit of the frequency. The first also
//! reverses their order, as it moves the lines to the output. The others work there in place, so there is no scratch.

use super::Transform;
use super::factors::{is_smooth, split};
use super::launch::{InBlock, Port};
use super::tables::RootTable;
use super::tiles::Room;
use crate::{ArrayRef, Complex, Device, Float, Result};

/// The least width of a step's tiles.
const SECTORS: usize = 2;

impl Transform {
    /// The arrays must be contiguous and of one shape, with lines of a smooth length.
    pub(super) fn in_steps<F: Float>(
        &self,
        input: &ArrayRef<Complex<F>>,
        output: &mut ArrayRef<Complex<F>>,
    ) -> Result<()> {
        assert!(input.is_contiguous() && output.is_contiguous());
        assert!(input.shape() == output.shape() && input.shape()[self.axis] == self.len);
        let (source, room) = (Port::of(input, self.axis), Port::of(output, self.axis));
        let ends =
            [source.scaled(1.0, self.conjugates[0]), room.scaled(self.scale, self.conjugates[1])];
        // SAFETY: the borrows keep the two apart.
        unsafe { run::<F>(input.device(), self.len, ends, room) }
    }
}

/// The first step writes to the `room`, where the others work, and the last writes to the sink.
///
/// # Safety
/// The ports must be of contiguous complex arrays on the device, with as many lines. Those of the room have the smooth `len`,
/// and so have the others unless they have a chirp. The sink may be the room, and all else must be apart from that.
pub(super) unsafe fn run<F: Float>(
    device: &Device,
    len: usize,
    [first, last]: [Port; 2],
    room: Port,
) -> Result<()> {
    assert!(is_smooth(len));
    let longest = Room::of::<F>(device.limits()).longest_across(SECTORS);
    let divisors = Vec::from_iter((2..=longest).filter(|&it| len.is_multiple_of(it)));
    let factors = split(len, &divisors).expect("a few steps make up any smooth length");
    let roots = RootTable::new::<F>(device, len)?;

    let before = |digit: usize| factors[..digit].iter().product::<usize>() as isize;
    let after = |digit: usize| factors[digit + 1..].iter().product::<usize>() as isize;
    for (step, &factor) in factors.iter().enumerate() {
        let (is_first, is_last) = (step == 0, step + 1 == factors.len());
        let (from, to) = (if is_first { first } else { room }, if is_last { last } else { room });
        let in_source = |digit| if is_first { after(digit) } else { before(digit) };
        let part = |port: Port, apart: isize| port.every(apart as usize, factor);
        let (source, sink) = (part(from, in_source(step)), part(to, before(step)));

        // The last step turns nothing, so its index is free to be the place in the sink's chirp.
        let index = |digit| match digit {
            _ if is_last => before(digit),
            _ if digit > step => before(step) * after(digit),
            _ => 0,
        };
        let axes = (0..factors.len()).filter(|&digit| digit != step).map(|digit| {
            (factors[digit], [in_source(digit) * from.step, before(digit) * to.step, index(digit)])
        });
        let lines = source.lines_to(&sink, axes);
        assert!(is_first || lines.is_across == [true; 2], "a step in place is direct");
        let transform = InBlock::new::<F>(device, factor, &lines)?.expect("a block holds a step");
        // SAFETY: the digits cover each array once, and a frequency times an index is below the length.
        unsafe { transform.launch::<F>([source, sink], &lines, (!is_last).then_some(&roots)) }?;
    }
    Ok(())
}
