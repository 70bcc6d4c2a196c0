//! The lines that a block holds in shared memory, and the passes over them.
//!
//! The host works out where each butterfly lies, so that padding and the order of the lanes keep banks from conflicting.

use core::hint::select_unpredictable;

use warpmat_std::prelude::*;

use super::known::Known;
use super::{Stepper, load, product, store};
use crate::array::{every, from_fn};
use crate::{Complex, Indexer, Real};

pub const MOST_PASSES: usize = 6;
pub const LARGEST_RADIX: usize = 16;

/// So many on a multiprocessor leave the general kernel the registers for the largest radix.
pub const fn most_threads<F>() -> u32 {
    if size_of::<F>() == size_of::<f32>() { 512 } else { 256 }
}

/// What each line has a number for. Offsets count floats.
#[derive(Clone, Copy)]
pub enum Lane {
    Input,
    Output,
    /// Its place in a longer line that it is a part of.
    Index,
}

pub const LANES: usize = 3;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Stage {
    /// Of the butterflies in a line.
    pub count: u32,
    /// The length of each row of its twiddles, which has a row for each element of a butterfly.
    pub columns: u32,
    /// These two count only where they are [`Known`]. Else they are each butterfly's.
    pub stride: u32,
    pub radix: u32,
}

/// How the transform of one length goes. Its tables have `len` entries for each pass.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Network<F> {
    pub len: u32,
    pub passes: u32,
    pub stages: [Stage; MOST_PASSES],
    /// For each butterfly: the position of its first element, its column of twiddles, the distance between its elements,
    /// and its radix. Were that a pass's, the comparisons with each radix would be kept in registers.
    pub butterflies: Global<[u16; 4]>,
    pub twiddles: Global<Complex<F>>,
}

/// It is valid if the network's positions in use lie below `pitch`, and the launch has a block for every 2^`line_bits` lines,
/// with [`shared_bytes`](Self::shared_bytes).
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Tiles<F> {
    pub network: Network<F>,
    pub lines: Indexer<LANES>,
    pub line_count: u64,
    pub line_bits: u32,
    /// Between the lines in shared memory.
    pub pitch: u32,
    /// What holds of this launch, which must have it as its variant.
    pub known: Known,
}

impl<F> Tiles<F> {
    pub fn shared_bytes(&self) -> usize {
        (self.pitch as usize * size_of::<Complex<F>>() + size_of::<[i64; LANES]>())
            << self.line_bits
    }
}

/// How threads are dealt out to so many things in each line of a tile.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Deal {
    pub per_line: Divisor,
    /// Whether neighbouring threads take neighbouring lines, and not neighbours in a line.
    pub is_across: bool,
}

#[derive(Clone, Copy)]
pub struct Pass<F> {
    pub columns: u32,
    pub twiddles: Global<Complex<F>>,
    pub count: u32,
    stride: u32,
    radix: u32,
    /// Of the network's tables.
    first_entry: u32,
}

/// One butterfly of one line.
pub struct Site<F> {
    pub line: u32,
    /// In the first pass it is that of the first element, and in the last that of the first frequency.
    pub index: u32,
    pub radix: u32,
    column: u32,
    stride: u32,
    first: Shared<Complex<F>>,
}

pub struct Tile<'a, F> {
    pub tiles: &'a Tiles<F>,
    /// The lines that exist. The others of the last tile stand for the last of these.
    pub present: u32,
    values: Shared<Complex<F>>,
    numbers: Shared<i64>,
}

impl<'a, F: Real> Tile<'a, F> {
    /// # Safety
    /// The block must call it, for valid `tiles`.
    pub unsafe fn open(tiles: &'a Tiles<F>) -> Self {
        let (lines, values) = (1 << tiles.line_bits, shared::dynamic::<Complex<F>>());
        let first = u64::from(block::index()) << tiles.line_bits;
        let present = (tiles.line_count - first).min(u64::from(lines)) as u32;
        let numbers = values.at(tiles.pitch << tiles.line_bits).cast::<i64>();
        for line in every(thread::thread_idx_x(), lines, thread::block_dim_x()) {
            let offsets = tiles.lines.offsets(first + u64::from(line.min(present - 1)));
            for lane in 0..LANES {
                numbers.store(lane as u32 * lines + line, offsets[lane]);
            }
        }
        block::sync();
        Self { tiles, present, values, numbers }
    }

    /// # Safety
    /// The tile must have room for that line.
    pub unsafe fn number(&self, line: u32, lane: Lane) -> i64 {
        self.numbers.load(((lane as u32) << self.tiles.line_bits) + line)
    }

    pub fn at(&self, line: u32, position: u16) -> Shared<Complex<F>> {
        self.values.at(line * self.tiles.pitch + u32::from(position))
    }

    /// The line of the tile's `item`th thing, and its place there. With no deal they go across.
    pub fn split(&self, item: u32, deal: Option<Deal>) -> (u32, u32) {
        match deal {
            Some(deal) if !deal.is_across && self.tiles.line_bits > 0 => {
                deal.per_line.div_rem_u32(item)
            }
            _ => (item & ((1 << self.tiles.line_bits) - 1), item >> self.tiles.line_bits),
        }
    }

    pub fn pass(&self, number: u32) -> Pass<F> {
        let Network { len, stages, twiddles, .. } = &self.tiles.network;
        // Indexing would put the parameters in local memory.
        let field = |of: fn(&Stage) -> u32| {
            (0..MOST_PASSES).fold(0, |found, it| {
                select_unpredictable(it as u32 == number, of(&stages[it]), found)
            })
        };
        Pass {
            columns: field(|stage| stage.columns),
            count: field(|stage| stage.count),
            stride: field(|stage| stage.stride),
            radix: field(|stage| stage.radix),
            twiddles: twiddles.at(number * len),
            first_entry: number * len,
        }
    }

    /// This thread's share of so many things in each line.
    pub fn items(&self, per_line: u32) -> impl Iterator<Item = u32> + use<F> {
        every(thread::thread_idx_x(), per_line << self.tiles.line_bits, thread::block_dim_x())
    }

    /// # Safety
    /// The pass must have a butterfly of that `index`.
    pub unsafe fn site(&self, pass: Pass<F>, line: u32, index: u32) -> Site<F> {
        let Tiles { network, known, .. } = self.tiles;
        let [position, column, stride, radix] =
            network.butterflies.load_array::<1>(pass.first_entry + index)[0];
        let (stride, radix) =
            (known.or(pass.stride, stride.into()), known.or(pass.radix, radix.into()));
        Site { line, index, radix, column: column.into(), stride, first: self.at(line, position) }
    }
}

impl<F: Real> Site<F> {
    /// Hidden, or the places of a load would be kept for the store.
    fn places(&self) -> Stepper<Shared<Complex<F>>> {
        Stepper::new(
            Shared::from_address(thread::opaque(self.first.address() as u32)),
            self.stride.into(),
        )
    }

    /// # Safety
    /// Its radix must be `R`.
    pub unsafe fn load<const R: usize>(&self) -> [Complex<F>; R] {
        let mut places = self.places();
        from_fn(|_| load(places.next(), 0))
    }

    /// # Safety
    /// Its radix must be `R`.
    pub unsafe fn store<const R: usize>(&self, values: [Complex<F>; R]) {
        let mut places = self.places();
        for element in 0..R {
            store(places.next(), 0, values[element]);
        }
    }

    /// Multiplies the values by their twiddles. That of the first is 1, unless it `turns_first`.
    ///
    /// # Safety
    /// It must be of the pass, and of radix `R`.
    pub unsafe fn turn<const R: usize>(
        &self,
        pass: Pass<F>,
        values: &mut [Complex<F>; R],
        turns_first: bool,
    ) {
        let mut twiddles = Stepper::new(pass.twiddles.at(self.column), pass.columns.into());
        for element in 0..R {
            let at = twiddles.next();
            if element > 0 || turns_first {
                values[element] = product(values[element], load(at, 0));
            }
        }
    }
}
