//! Lines of very few elements, such as the coordinates of points in space.
//!
//! One such line a thread would keep too few loads in flight, and spend most of its time finding its place. So a
//! thread has many lines, evenly spaced along one axis. It loads several cells of four elements at once, of which
//! a line takes one, two or four, and then goes through those lines.
//!
//! The length of the lines is the kernel's [`Variant`], so no element is asked whether it is there.

use core::hint::select_unpredictable;

use warpmat_std::{Divisor, thread};

use super::{Batch, Source};
use crate::array::from_fn;
use crate::closure::Variant;
use crate::indexer::advanced;

pub const CELL: usize = 4;
pub const MAX_CELLS: usize = 4;
/// The elements of the longest line.
pub const MAX_SHORT: usize = CELL * MAX_CELLS;

/// How the lines are shared out along one axis. A thread's first is among the first `spacing` there.
#[derive(Clone, Copy)]
pub struct Spread {
    pub axis_len: usize,
    pub spacing: usize,
    /// The threads for each place on the axis that follow each other.
    pub inner: usize,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Short<const W: usize> {
    /// Zero if the lines are not short.
    pub line_len: u32,
    lines: u32,
    /// From this place on the axis on, a thread has one line less than that.
    first_with_fewer: u64,
    inner: Divisor,
    spacing: Divisor,
    /// From one line of a thread to the next, and from one element of a line to the next.
    steps: [i64; W],
    pub strides: [i64; W],
}

/// A line of `len` elements takes 2 to this power of cells.
#[inline(always)]
fn cell_bits(len: u32) -> u32 {
    u32::from(len > CELL as u32) + u32::from(len > 2 * CELL as u32)
}

impl<const W: usize> Short<W> {
    pub const NONE: Self = Self {
        line_len: 0,
        lines: 0,
        first_with_fewer: 0,
        inner: Divisor::new(1),
        spacing: Divisor::new(1),
        steps: [0; W],
        strides: [0; W],
    };

    /// How many lines of `len` elements a thread loads at once, given [`Source::CELLS`].
    pub fn lines_at_once(len: usize, cells: usize) -> usize {
        cells >> cell_bits(len as u32)
    }

    /// For lines that a thread can load at once. `across` are the strides of the spread's axis.
    pub fn new(
        Spread { axis_len, spacing, inner }: Spread,
        across: [isize; W],
        (line_len, strides): (usize, [isize; W]),
    ) -> Self {
        let lines = axis_len.div_ceil(spacing);
        Self {
            line_len: line_len as u32,
            lines: lines as u32,
            first_with_fewer: (axis_len - (lines - 1) * spacing) as u64,
            inner: Divisor::new(inner as u64),
            spacing: Divisor::new(spacing as u64),
            steps: across.map(|stride| stride as i64 * spacing as i64),
            strides: strides.map(|stride| stride as i64),
        }
    }

    /// What a kernel that calls [`known`](Self::known) must be launched with.
    pub fn variant(&self) -> u64 {
        self.line_len.into()
    }

    /// The same, with the length as the driver's compiler knows it.
    #[inline(always)]
    #[must_use]
    pub fn known(self) -> Self {
        Self { line_len: Variant(self.variant()).known().0 as u32, ..self }
    }

    /// One of the lines from `start` on, of which some are `left`. The first stands in for any past those.
    #[inline(always)]
    fn place_of(&self, (start, left): ([i64; W], u32), line: u32) -> [i64; W] {
        advanced(start, self.steps, if line < left { line.into() } else { 0 })
    }

    /// One of the cells of those lines. A line's last element stands in for any past its end.
    ///
    /// # Safety
    /// The lines must lie in `source`.
    #[inline(always)]
    unsafe fn load<S: Source<W>>(
        &self,
        source: S,
        lines: ([i64; W], u32),
        cell: u32,
    ) -> [S::Item; CELL] {
        let (len, bits) = (self.line_len, cell_bits(self.line_len));
        let (line, skipped) = (cell >> bits, (cell % (1 << bits) * CELL as u32).min(len - 1));
        let start = self.place_of(lines, line);
        source.load_few(advanced(start, self.strides, skipped.into()), self.strides, len - skipped)
    }

    /// Shows `visit` each line of a `thread`, whose first is at `start`, with its offsets in the last two lanes.
    /// It may see a line again.
    ///
    /// # Safety
    /// The thread's lines must lie in `source`.
    #[inline(always)]
    pub unsafe fn for_each_line<S: Source<W>>(
        &self,
        source: S,
        (thread, mut start): (u64, [i64; W]),
        visit: impl Fn([i64; 2], ShortLine<S::Item>),
    ) {
        let (_, place) = self.spacing.div_rem(self.inner.div_rem(thread).0);
        let mut left = self.lines - u32::from(place >= self.first_with_fewer);
        let at_once = S::CELLS as u32 >> cell_bits(self.line_len);
        while left > 0 {
            let mut cells = [self.load(source, (start, left), 0); MAX_CELLS];
            (1..S::CELLS)
                .for_each(|cell| cells[cell] = self.load(source, (start, left), cell as u32));
            // Left to the driver, which knows the count. It unrolls this where `visit` is short, and then picks nothing.
            for line in 0..thread::opaque(at_once) {
                let cells =
                    from_fn(|cell| from_fn(|i| self.pick(&cells, S::CELLS, line, [cell, i])));
                let place = self.place_of((start, left), line);
                visit([place[W - 2], place[W - 1]], ShortLine { cells, len: self.line_len });
            }
            start = advanced(start, self.steps, at_once.into());
            left = left.saturating_sub(at_once);
        }
    }

    /// An element of a cell of one `line` among so many `cells`. Registers cannot be indexed.
    #[inline(always)]
    fn pick<T: Copy>(
        &self,
        cells: &[[T; CELL]; MAX_CELLS],
        count: usize,
        line: u32,
        [cell, i]: [usize; 2],
    ) -> T {
        let (mut item, bits) = (cells[cell][i], cell_bits(self.line_len));
        for first in 1..MAX_CELLS {
            if first.is_multiple_of((cell + 1).next_power_of_two()) && first + cell < count {
                let is_it = line << bits == first as u32;
                item = select_unpredictable(is_it, cells[first + cell][i], item);
            }
        }
        item
    }
}

#[derive(Clone, Copy)]
pub struct ShortLine<T> {
    cells: [[T; CELL]; MAX_CELLS],
    pub len: u32,
}

impl<T: Copy> ShortLine<T> {
    /// It must have at most `N` elements.
    #[inline(always)]
    pub fn batch<const N: usize>(&self) -> Batch<T, N> {
        Batch::leading(from_fn(|slot| self.cells[slot / CELL][slot % CELL]), self.len)
    }
}
