//! Quantiles of long lines, after Floyd and Rivest.
//!
//! Each line and quantile has a search. In a round, one block draws a sample of its candidates, and from that a
//! bracket which all but surely holds the quantile. Then many blocks [sift](super::sift) out what lies within: a tenth
//! or less. A bracket that misses leaves the candidates as they were, and the last round takes any number, so the
//! result is always exact.

use warpmat_std::prelude::*;

use super::Quantiles;
use super::bisect::Ranks;
use super::held::{Held, Streamed, THREADS, capacity};
use super::sift::Tallies;
use crate::algorithms::lines::LongLines;
use crate::algorithms::sort::{Encoding, Key};
use crate::ops::quantile::Position;

/// A bracket reaches so many standard deviations to each side, and so many keys of the sample more.
const DEVIATIONS: f32 = 5.0;
const SLACK: f32 = 12.0;
const FEWEST_SAMPLES: u32 = 2048;
const CANDIDATES_PER_SAMPLE: u32 = 8;
/// Two buffers take turns. Each has room for the keys of a line divided by this.
const SHARES: [u64; 2] = [6, 36];

/// The room that one quantile of all lines needs.
pub const fn room_for(elements: u64) -> u64 {
    elements / SHARES[0] + elements / SHARES[1]
}

/// A power of two.
pub fn samples_of<K>(candidates: u32) -> u32 {
    1 << (candidates / CANDIDATES_PER_SAMPLE).clamp(FEWEST_SAMPLES, capacity::<K>()).ilog2()
}

/// To each side of the quantile of this `fraction`.
pub fn reach(samples: f32, fraction: f32) -> f32 {
    DEVIATIONS * GpuFloat::sqrt(samples * fraction * (1.0 - fraction)) + SLACK
}

/// The searches for some of the quantiles: `count` of them for each line, from `first` on.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Searches<K> {
    pub lines: LongLines,
    pub first: u32,
    pub count: Divisor,
    pub states: GlobalMut<Search<K>>,
    pub tallies: GlobalMut<Tallies>,
    /// With [`room_for`] each quantile.
    pub buffers: GlobalMut<K>,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Search<K> {
    pub(super) candidates: Global<K>,
    pub(super) encoding: Encoding<K>,
    pub(super) len: u32,
    /// Where a sift puts the ranks within the bracket, and how many fit. With no room there is no sift.
    pub(super) buffer: GlobalMut<K>,
    pub(super) room: u32,
    pub(super) bracket: [K; 2],
    /// The keys of the line that rank below the candidates, and those that lack the highest rank.
    skipped: u32,
    lesser: u32,
    /// How often the candidates have become fewer.
    depth: u32,
    /// The ranks at the quantile's position and at the next, and 1 for each that is still among the candidates.
    found: [K; 2],
    open: [u32; 2],
}

impl<K: Key> Search<K> {
    fn new(candidates: Global<K>, len: u32, encoding: Encoding<K>) -> Self {
        Self {
            candidates,
            encoding,
            len,
            buffer: GlobalMut::from_address(0),
            room: 0,
            bracket: [K::ZERO; 2],
            skipped: 0,
            lesser: 0,
            depth: 0,
            found: [K::HIGHEST; 2],
            open: [1; 2],
        }
    }

    fn is_open(&self) -> bool {
        self.open[0] | self.open[1] != 0
    }

    /// Of the first rank that is open, among the candidates.
    fn index(&self, position: Option<Position>) -> u32 {
        position.map_or(0, |it| it.index + 1 - self.open[0] - self.skipped)
    }

    /// Takes in what a sift has counted.
    fn settle(&mut self, tallies: Tallies, position: Option<Position>) {
        let Some(position) = position else { return self.open = [0; 2] };
        let kept = tallies.to_low..tallies.to_low + tallies.kept;
        let mut narrows = tallies.kept <= self.room;
        for side in 0..2 {
            let in_line = position.index + side as u32;
            let index = in_line.wrapping_sub(self.skipped);
            if self.open[side] == 0 || in_line >= self.lesser {
                self.open[side] = 0;
            } else if !(tallies.below_low..tallies.to_high).contains(&index) {
                narrows = false;
            } else if !kept.contains(&index) {
                self.found[side] =
                    if index < kept.start { self.bracket[0] } else { self.bracket[1] };
                self.open[side] = 0;
            }
        }
        if narrows {
            (self.candidates, self.encoding) = (self.buffer.read_only(), Encoding::of_ranks());
            (self.len, self.skipped, self.depth) =
                (tallies.kept, self.skipped + kept.start, self.depth + 1);
        }
    }

    /// Each key of the sample comes from its own stretch of the candidates.
    ///
    /// # Safety
    /// The block must call it.
    #[inline(always)]
    unsafe fn draw_bracket(&mut self, fraction: f32, round: u32) {
        let samples = samples_of::<K>(self.len);
        let sample =
            Held::new(samples, [thread::thread_idx_x(), THREADS], self.encoding, |index| {
                let within = scrambled(index + round * capacity::<K>()) >> samples.ilog2();
                let place = index << (u32::BITS - samples.ilog2()) | within;
                self.candidates.load((u64::from(place) * u64::from(self.len)) >> u32::BITS)
            });
        let lesser = sample.lesser();
        let numbers = if self.encoding.is_of_floats() { lesser } else { samples } as f32;
        let (centre, reach) = (fraction * numbers, reach(numbers, fraction));
        let mut end = centre - reach;
        for _ in 0..thread::opaque(2) {
            let rank = if end < 0.0 { K::ZERO } else { sample.pair_at(end as u32, lesser)[0] };
            (self.bracket, end) =
                ([self.bracket[1], rank.least(K::NEXT_TO_HIGHEST)], centre + reach);
        }
    }

    /// # Safety
    /// The block must call it, for a search that is open.
    #[inline(always)]
    unsafe fn finish(&mut self, index: u32) {
        let Self { candidates: keys, len, encoding, .. } = *self;
        let lesser = if self.depth == 0 { self.lesser } else { len };
        let pair = if len <= capacity::<K>() {
            let team = [thread::thread_idx_x(), THREADS];
            Held::new(len, team, encoding, |index| keys.load(index)).pair_at(index, lesser)
        } else {
            Streamed { keys, len, encoding }.pair_at(index, lesser)
        };
        self.found = match self.open {
            [0, _] => [self.found[0], pair[0]],
            [_, 0] => [pair[0], self.found[1]],
            _ => pair,
        };
    }
}

/// Any hash will do that follows no period of the data.
fn scrambled(number: u32) -> u32 {
    const GOLDEN: u32 = 0x9e37_79b9;
    let once = number.wrapping_add(1).wrapping_mul(GOLDEN);
    (once ^ once >> 15).wrapping_mul(GOLDEN)
}

/// Starts a round, with a block for each search. In the `last` it writes the quantiles.
///
/// # Safety
/// Each earlier round must have had this launch and its sift, and there must be one before the last.
#[kernel(unlisted, threads = THREADS, min_blocks = 2)]
pub unsafe fn narrow_searches<K: Key>(
    keys: Global<K>,
    searches: Searches<K>,
    wanted: Quantiles<K>,
    round: u32,
    last: u32,
) {
    let (own, lines) = (block::index(), searches.lines);
    let (number, in_batch) = searches.count.div_rem_u32(own);
    if number >= lines.totals().0 {
        return;
    }
    let (line, which) = (lines.line(number), searches.first + in_batch);
    let elements = lines.bounds.of_line(line);
    let len = (elements.end - elements.start) as u32;
    let (mut search, mut position) =
        (Search::new(keys.at(elements.start), len, wanted.encoding), None);
    if round > 0 {
        let tallies = searches.tallies.load(own);
        search = searches.states.load(own);
        search.lesser = if round == 1 { tallies.lesser } else { search.lesser };
        position = wanted.position(which, search.lesser, len);
        if search.room > 0 {
            search.settle(tallies, position);
        }
    }

    search.room = 0;
    if round == last && search.is_open() {
        search.finish(search.index(position));
    } else if search.is_open() && (round == 0 || search.len > capacity::<K>()) {
        let fraction = match (search.depth, position) {
            (0, _) => wanted.fraction(which) as f32,
            _ => search.index(position) as f32 / search.len as f32,
        };
        search.draw_bracket(fraction, round);
        let (all, is_second) = (lines.bounds.elements, search.depth % 2 == 1);
        let share = |count: u64| if is_second { count / SHARES[1] } else { count / SHARES[0] };
        let before =
            u64::from(in_batch) * room_for(all) + if is_second { all / SHARES[0] } else { 0 };
        search.buffer = searches.buffers.at(before + share(elements.start));
        search.room = share(len.into()) as u32;
    }
    block::sync();
    if thread::thread_idx_x() == 0 && round == last {
        wanted.store(which, line, position, search.found);
    } else if thread::thread_idx_x() == 0 {
        searches.states.store(own, search);
        searches.tallies.store(own, Tallies::default());
    }
}
