//! Ends that are no plain complex numbers, or whose butterflies lie too close to reach memory by themselves. They take a
//! turn of their own through shared memory.

use warpmat_std::prelude::*;

use super::{End, Form};
use crate::array::in_batches;
use crate::fft::real::{adjusted, unmix};
use crate::fft::tile::{Lane, Tile};
use crate::fft::{load, product, store};
use crate::{Complex, Field, Real, Value};

/// Loads that a thread has in flight.
const BATCH: usize = 8;
const PAIR_BATCH: usize = BATCH / 2;

/// One line of an array.
struct Line<'a, F, const IS_FILTER: bool> {
    end: &'a End<F>,
    data: GlobalMut<F>,
    first: i64,
}

impl<F: Real, const IS_FILTER: bool> Line<'_, F, IS_FILTER> {
    fn has(&self, element: i64) -> bool {
        (element as u64) < self.end.len as u64
    }

    /// The first stands in for one that is lacking, so that loads need no branch.
    fn at(&self, element: i64) -> GlobalMut<F> {
        self.data.at(if self.has(element) { element } else { 0 } * self.end.step)
    }

    /// # Safety
    /// The end must be the source.
    unsafe fn real(&self, element: i64) -> F {
        let value = self.at(element).read_only().load(0);
        if self.has(element) { value } else { F::ZERO }
    }

    /// # Safety
    /// The end must be the source.
    unsafe fn complex(&self, element: i64) -> Complex<F> {
        let value = load(self.at(element).read_only().cast(), 0);
        adjusted(if self.has(element) { value } else { Value::ZERO }, self.end.factors)
    }

    /// That of a real line of `period` elements has no imaginary part at its two ends.
    ///
    /// # Safety
    /// The end must be the source.
    unsafe fn frequency(&self, frequency: u32, period: u32) -> Complex<F> {
        let z = self.complex(frequency.into());
        if frequency == 0 || 2 * frequency == period { Complex::new(z.re, F::ZERO) } else { z }
    }

    /// # Safety
    /// The end must be the source.
    unsafe fn mirrored(&self, frequency: u32) -> Complex<F> {
        let period = self.end.period;
        let z = self.frequency(frequency.min(period.wrapping_sub(frequency)), period);
        if 2 * frequency > period { z.conjugate() } else { z }
    }

    /// The elements of the two parts of a number.
    fn parts(&self, number: u32) -> [i64; 2] {
        let real = self.first + i64::from(number * self.end.spacing);
        [real, real + self.end.gap]
    }

    /// # Safety
    /// The end must be the sink.
    unsafe fn write(&self, element: i64, value: Complex<F>) {
        if self.has(element) {
            store(self.at(element).cast(), 0, adjusted(value, self.end.factors));
        }
    }

    /// # Safety
    /// The end must be the sink.
    unsafe fn write_parts(&self, number: u32, value: Complex<F>) {
        let (elements, value) = (self.parts(number), adjusted(value, self.end.factors));
        for (element, part) in [(elements[0], value.re), (elements[1], value.im)] {
            if self.has(element) {
                self.at(element).store(0, part);
            }
        }
    }
}

impl<F: Real> End<F> {
    /// # Safety
    /// The tile must have room for that line.
    unsafe fn line<const IS_FILTER: bool>(
        &self,
        tile: &Tile<'_, F>,
        line: u32,
        lane: Lane,
    ) -> Line<'_, F, IS_FILTER> {
        let first = if IS_FILTER { self.first + tile.number(line, Lane::Index) } else { 0 };
        Line { end: self, data: self.data.at(tile.number(line, lane)), first }
    }

    /// This thread's things of the deal.
    fn turns(&self, tile: &Tile<'_, F>) -> (u32, u32, u32) {
        let count = (self.deal.per_line.get() as u32) << tile.tiles.line_bits;
        (thread::thread_idx_x(), count, thread::block_dim_x())
    }

    /// # Safety
    /// The number must have a position.
    unsafe fn place(&self, tile: &Tile<'_, F>, line: u32, number: u32) -> Shared<Complex<F>> {
        tile.at(line, self.positions.load(number))
    }

    /// # Safety
    /// A chirp must have its factors.
    unsafe fn chirped(&self, number: u32, value: Complex<F>) -> Complex<F> {
        match self.chirp.address() {
            0 => value,
            _ if number > self.last_chirped => Value::ZERO,
            _ => product(value, load(self.chirp, number)),
        }
    }

    /// Fills the tile, unless the form is [direct](Form::Direct).
    ///
    /// # Safety
    /// The block must call it. The array must have the tile's lines, and the tables an entry for each number.
    #[inline(always)]
    pub unsafe fn bring_in<const IS_FILTER: bool>(&self, tile: &Tile<'_, F>) {
        match self.form {
            Form::Direct | Form::DirectReals => return,
            Form::Complex => self.read_each::<IS_FILTER>(tile, |line, number| {
                line.complex(line.first + i64::from(number))
            }),
            Form::Reals => self.read_each::<IS_FILTER>(tile, |line, number| {
                let [real, imaginary] = line.parts(number);
                Complex::new(line.real(real), line.real(imaginary))
            }),
            Form::Hermitian => {
                self.read_each::<IS_FILTER>(tile, |line, number| line.mirrored(number))
            }
            Form::Unmixed if IS_FILTER => {}
            Form::Unmixed => self.read_pairs(tile),
        }
        block::sync();
    }

    /// # Safety
    /// As for [`bring_in`](Self::bring_in).
    unsafe fn read_each<const IS_FILTER: bool>(
        &self,
        tile: &Tile<'_, F>,
        read: impl Fn(Line<'_, F, IS_FILTER>, u32) -> Complex<F>,
    ) {
        in_batches::<BATCH, _>(
            self.turns(tile),
            |item| {
                let (line, number) = tile.split(item, Some(self.deal));
                let value = read(self.line(tile, line, Lane::Input), number);
                (self.place(tile, line, number), number, value)
            },
            |_, (place, number, value)| {
                store(place, 0, if IS_FILTER { self.chirped(number, value) } else { value });
            },
        );
    }

    /// # Safety
    /// As for [`bring_in`](Self::bring_in).
    unsafe fn read_pairs(&self, tile: &Tile<'_, F>) {
        let half = self.period;
        in_batches::<PAIR_BATCH, _>(
            self.turns(tile),
            |item| {
                let (line, low) = tile.split(item, Some(self.deal));
                let source = self.line::<false>(tile, line, Lane::Input);
                [source.frequency(low, 2 * half), source.frequency(half - low, 2 * half)]
            },
            |item, pair| {
                let (line, low) = tile.split(item, Some(self.deal));
                let [first, second] = unmix(pair, self.roots.get(low));
                store(self.place(tile, line, low), 0, first);
                if low > 0 {
                    store(self.place(tile, line, half - low), 0, second);
                }
            },
        );
    }

    /// Writes the tile out, or a filter's conjugate, unless the form is [direct](Form::Direct).
    ///
    /// # Safety
    /// As for [`bring_in`](Self::bring_in), after a barrier.
    #[inline(always)]
    pub unsafe fn send_out<const IS_FILTER: bool>(&self, tile: &Tile<'_, F>) {
        match self.form {
            Form::Direct | Form::DirectReals => {}
            Form::Unmixed => self.write_pairs::<IS_FILTER>(tile),
            _ => self.write_each::<IS_FILTER>(tile),
        }
    }

    /// # Safety
    /// As for [`send_out`](Self::send_out).
    unsafe fn write_each<const IS_FILTER: bool>(&self, tile: &Tile<'_, F>) {
        in_batches::<PAIR_BATCH, _>(
            self.turns(tile),
            |item| {
                let (line, number) = self.present_thing(tile, item);
                self.result::<IS_FILTER>(tile, line, number)
            },
            |item, value| {
                let (line, number) = tile.split(item, Some(self.deal));
                let target = self.line::<IS_FILTER>(tile, line, Lane::Output);
                match self.form {
                    _ if line >= tile.present => {}
                    Form::Reals => target.write_parts(number, value),
                    _ => target.write(target.first + i64::from(number), value),
                }
            },
        );
    }

    /// # Safety
    /// As for [`send_out`](Self::send_out).
    unsafe fn write_pairs<const IS_FILTER: bool>(&self, tile: &Tile<'_, F>) {
        let half = self.period;
        in_batches::<PAIR_BATCH, _>(
            self.turns(tile),
            |item| {
                let (line, low) = self.present_thing(tile, item);
                let held = |number| self.result::<IS_FILTER>(tile, line, number);
                unmix([held(low), held(if low == 0 { 0 } else { half - low })], self.roots.get(low))
            },
            |item, [first, second]| {
                let (line, low) = tile.split(item, Some(self.deal));
                if line < tile.present {
                    let target = self.line::<false>(tile, line, Lane::Output);
                    target.write(low.into(), first);
                    target.write((half - low).into(), second);
                }
            },
        );
    }

    /// # Safety
    /// The passes must have written that number.
    unsafe fn result<const IS_FILTER: bool>(
        &self,
        tile: &Tile<'_, F>,
        line: u32,
        number: u32,
    ) -> Complex<F> {
        let held = load(self.place(tile, line, number), 0);
        if IS_FILTER { self.chirped(number, held.conjugate()) } else { held }
    }

    /// The line and the number of an item of the deal. The last line stands in for those that no pass has written.
    fn present_thing(&self, tile: &Tile<'_, F>, item: u32) -> (u32, u32) {
        let (line, number) = tile.split(item, Some(self.deal));
        (line.min(tile.present - 1), number)
    }
}
