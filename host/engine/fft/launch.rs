//! One launch of a transform or a filter, between two arrays.

use warpmat_kernels::fft::ends::{End, Form};
use warpmat_kernels::fft::filter::{self, filter_lines};
use warpmat_kernels::fft::roots::Roots;
use warpmat_kernels::fft::tile::{Deal, LANES};
use warpmat_kernels::fft::transform::{self, most_turned_lines, transform_lines};
use warpmat_std::{Divisor, Global, GlobalMut};

use super::factors::split;
use super::tables::{Order, PassTable, Passes, RootTable};
use super::tiles::{Lines, Room};
use crate::element::components;
use crate::engine::Shipped;
use crate::layout::{JointAxis, Layout};
use crate::{ArrayRef, Complex, Device, Field, Float, Result};

/// No line has an element this far on, so a number has no imaginary part.
const NO_GAP: i64 = 1 << 60;

/// The lines of an array along one axis, as an [`End`] takes them. It borrows nothing.
#[derive(Clone, Copy)]
pub(super) struct Port {
    address: u64,
    /// The other axes, in floats.
    others: Layout,
    pub step: isize,
    pub len: usize,
    pub form: Form,
    spacing: u32,
    pub gap: i64,
    pub first: i64,
    factors: [f64; 2],
    /// The address and the length of an [`End::chirp`].
    chirp: (u64, usize),
}

impl Port {
    pub fn of<T: Field>(array: &ArrayRef<T>, axis: usize) -> Self {
        let layout = array.layout().of_part(0, components::<T>());
        Self {
            address: array.data().address(),
            others: layout.without_axis(axis),
            step: layout.strides()[axis],
            len: layout.shape()[axis],
            form: if T::IS_COMPLEX { Form::Complex } else { Form::Reals },
            spacing: 1,
            gap: NO_GAP,
            first: 0,
            factors: [1.0; 2],
            chirp: (0, 0),
        }
    }

    pub fn scaled(self, scale: f64, conjugates: bool) -> Self {
        Self { factors: part_factors(scale, conjugates), ..self }
    }

    /// Each element has a factor, for up to `period` of them. Any others are padding.
    pub fn chirped<F>(self, factors: Global<Complex<F>>, period: usize) -> Self {
        // In the other forms, elements and numbers differ.
        let len = if self.form == Form::Complex { period.min(self.len) } else { period };
        Self { chirp: (factors.address(), len), ..self }
    }

    /// Parts of these lines: `len` elements that are so far `apart`.
    pub fn every(self, apart: usize, len: usize) -> Self {
        Self { step: self.step * apart as isize, len, spacing: apart as u32, ..self }
    }

    fn has_chirp(&self) -> bool {
        self.chirp.0 != 0
    }

    /// Real lines as `count` numbers whose parts are neighbours.
    pub fn in_pairs<F>(self, count: usize) -> Self {
        let are_even = self.others.axes().all(|(len, stride)| len == 1 || stride % 2 == 0);
        let is_aligned = are_even && self.address.is_multiple_of(size_of::<Complex<F>>() as u64);
        if self.step == 1 && is_aligned && self.len >= 2 * count {
            Self { step: 2, len: count, form: Form::Complex, ..self }
        } else {
            Self { spacing: 2, gap: 1, ..self }
        }
    }

    /// Those of this source and a `sink`, and `more` axes within each.
    pub fn lines_to(&self, sink: &Self, more: impl IntoIterator<Item = JointAxis<LANES>>) -> Lines {
        assert_eq!(self.others.shape(), sink.others.shape());
        let others = self.others.axes().zip(sink.others.strides());
        Lines::new(
            others.map(|((len, from), &to)| (len, [from, to, 0])).chain(more),
            [self.step, sink.step],
        )
    }

    fn end<F: Float>(
        &self,
        period: usize,
        count: usize,
        is_across: bool,
        positions: Global<u16>,
    ) -> End<F> {
        assert!(self.len > 0, "a line has an element");
        End {
            data: GlobalMut::from_address(self.address),
            step: self.step as i64,
            len: self.len as i64,
            first: self.first,
            gap: self.gap,
            spacing: self.spacing,
            period: period as u32,
            form: self.form,
            deal: Deal { per_line: Divisor::new(count as u64), is_across },
            factors: self.factors.map(F::from_f64),
            positions,
            roots: Roots::NONE,
            chirp: Global::from_address(self.chirp.0),
            last_chirped: self.chirp.1.saturating_sub(1) as u32,
        }
    }
}

pub(super) fn part_factors(scale: f64, conjugates: bool) -> [f64; 2] {
    [scale, if conjugates { -scale } else { scale }]
}

/// Unless no port needs them.
fn unmixing_roots<F: Float>(
    device: &Device,
    ports: &[Port; 2],
    half: usize,
) -> Result<Option<RootTable>> {
    let is_unmixed = ports.iter().any(|port| port.form == Form::Unmixed);
    is_unmixed.then(|| RootTable::new::<F>(device, 2 * half)).transpose()
}

/// A transform of lines that a block holds.
pub(super) struct InBlock {
    table: PassTable,
    room: Room,
}

impl InBlock {
    /// `None` unless the radices make up `len`, and a tile of such `lines` is wide enough.
    pub fn new<F: Float>(device: &Device, len: usize, lines: &Lines) -> Result<Option<Self>> {
        let room = Room::of::<F>(device.limits());
        let longest = if lines.any_across() { room.longest_across(1) } else { room.longest() };
        let radices = (len <= longest).then(|| split(len, transform::RADICES)).flatten();
        let with_table = |radices| {
            Ok(Self { table: Passes { len, radices }.table::<F>(device, "transform")?, room })
        };
        radices.map(with_table).transpose()
    }

    /// With `turns`, each frequency is multiplied by one of those roots.
    ///
    /// # Safety
    /// As for [`transform_lines()`]. Whole complex lines that lie across are direct.
    pub unsafe fn launch<F: Float>(
        &self,
        ports: [Port; 2],
        lines: &Lines,
        turns: Option<&RootTable>,
    ) -> Result<()> {
        let (device, Passes { len, radices }) = (self.table.device(), &self.table.passes);
        let unmixing = unmixing_roots::<F>(device, &ports, *len)?;
        let end = |array: usize, radix: Option<&usize>, order| {
            let (port, is_across) = (ports[array], lines.is_across[array]);
            let is_whole = port.len >= *len;
            let (form, count) = match (
                port.form,
                self.room.direct_butterflies(*len, radix, is_across || port.has_chirp()),
            ) {
                (Form::Complex, Some(count)) if is_whole || array == 1 => (Form::Direct, count),
                (Form::Reals, Some(count)) if is_whole && array == 0 && port.gap == NO_GAP => {
                    (Form::DirectReals, count)
                }
                (Form::Unmixed, _) => (Form::Unmixed, len / 2 + 1),
                (form, _) if array == 1 => (form, port.len.min(*len)),
                (form, _) => (form, *len),
            };
            assert!(form == Form::Direct || !port.has_chirp());
            let roots = unmixing.as_ref().map_or(Roots::NONE, RootTable::roots);
            End {
                form,
                roots,
                ..port.end(*len, count, is_across, self.table.positions::<F>(order))
            }
        };
        let ends =
            [end(0, radices.first(), Order::Natural), end(1, radices.last(), Order::Scrambled)];
        let mut tiles = self.room.tiles(
            &self.table,
            lines,
            turns.map_or(usize::MAX, |_| most_turned_lines::<F>()),
        );
        let grid = self.room.grid(&mut tiles, radices, &ends, turns.is_some());
        let arguments = (tiles, ends[0], ends[1], turns.map_or(Roots::NONE, RootTable::roots));
        // SAFETY: the tiles and the tables are of this length, and the caller vouches for the arrays.
        unsafe { device.launch(transform_lines::<F>::kernel(), grid, arguments) }
    }
}

/// A circular convolution of lines that a block holds.
pub(super) struct Filter<F> {
    /// A [`filter_len`](super::factors::filter_len), up to [`Room::longest`].
    pub len: usize,
    /// That of the taps, over `len`.
    pub spectrum: Global<Complex<F>>,
    /// The part of each line's result that is written.
    pub kept: std::ops::Range<usize>,
    /// That of the transform that it works out, if its ports have a chirp.
    pub period: usize,
}

impl<F: Float> Filter<F> {
    /// # Safety
    /// As for [`filter_lines()`].
    pub unsafe fn launch(&self, device: &Device, ports: [Port; 2], lines: &Lines) -> Result<()> {
        let (len, room) = (self.len, Room::of::<F>(device.limits()));
        assert!(len <= room.longest() && self.kept.end <= len);
        assert!(ports.iter().all(|port| 2 * port.chirp.1 <= len) && ports[0].form != Form::Unmixed);
        let radices = split(len, filter::RADICES).expect("a filter's length is a fast one");
        let table = Passes { len, radices }.table::<F>(device, "filter")?;
        let unmixing = unmixing_roots::<F>(device, &ports, self.period)?;
        let roots = unmixing.as_ref().map_or(Roots::NONE, RootTable::roots);
        let end = |array: usize, numbers: std::ops::Range<usize>| {
            let (port, is_across) = (ports[array], lines.is_across[array]);
            let (form, count) =
                match room.direct_butterflies(len, table.passes.radices.first(), is_across) {
                    Some(count) if port.form == Form::Complex && port.has_chirp() => {
                        (Form::Direct, count)
                    }
                    _ if port.form == Form::Unmixed => (port.form, self.period / 2 + 1),
                    _ => (port.form, numbers.len()),
                };
            let positions = table.positions::<F>(Order::Natural).at(numbers.start);
            End { form, roots, ..port.end(self.period, count, is_across, positions) }
        };
        let ends = [end(0, 0..len), end(1, self.kept.clone())];
        let mut tiles = room.tiles(&table, lines, usize::MAX);
        let grid = room.grid(&mut tiles, &table.passes.radices, &ends, false);
        let arguments = (tiles, ends[0], ends[1], self.spectrum);
        // SAFETY: the tiles and the table are of this length, and the caller vouches for the rest.
        unsafe { device.launch(filter_lines::<F>::kernel(), grid, arguments) }
    }
}
