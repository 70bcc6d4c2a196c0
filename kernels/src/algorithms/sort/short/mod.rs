//! Sorts lines that fit a block, of any lengths.
//!
//! A block takes lines as long as it has threads for them: one for every few keys. Each line's team then
//! merges in shared memory, so the work follows the length of the line and not that of its neighbours.

mod merge;
mod network;

use core::ops::Range;

use merge::{Tagged, Team};
use warpmat_std::prelude::*;

use super::{Encoding, Key};
use crate::algorithms::lines::{LineBounds, furthest};
use crate::algorithms::select::Quantiles;
use crate::array::{every, from_fn};

pub const THREADS: u32 = 256;
/// The keys of a thread. Odd, so that threads start in different banks, and a power of two needs no further pass.
pub const ITEMS: usize = 17;
/// Longer lines are left alone.
pub const LONGEST: u32 = THREADS * ITEMS as u32;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct ShortSort<K> {
    pub keys: Global<K>,
    pub encoding: Encoding<K>,
    pub bounds: LineBounds,
    /// Each block takes `step` of the `shares`. One is an even line, or the segments from one of the `cuts` to the next.
    pub step: u64,
    pub shares: u64,
    pub cuts: Global<u64>,
    /// Either may be null.
    pub sorted: GlobalMut<K>,
    pub order: GlobalMut<u64>,
    /// The two have only so many of each line, unless it is zero.
    pub head: u32,
}

impl<K: Key> ShortSort<K> {
    /// # Safety
    /// The plan must describe its lines.
    unsafe fn first_line(&self, block: u32) -> u64 {
        let share = (u64::from(block) * self.step).min(self.shares);
        if self.bounds.are_even() { share } else { self.cuts.load(share) }
    }

    /// # Safety
    /// The team must have sorted this line.
    #[inline(always)]
    unsafe fn write(&self, team: Team<K>, line: u64, elements: Range<u64>) {
        let (start, len) = match self.head {
            0 => (elements.start, (elements.end - elements.start) as u32),
            head => (line * u64::from(head), head),
        };
        let (keys, sorted, order) =
            (self.keys.at(elements.start), self.sorted.at(start), self.order.at(start));
        let indices = every(team.lane, len, team.size);
        if self.order.address() != 0 {
            indices.clone().for_each(|index| order.store(index, team.load(index).place().into()));
        }
        if self.sorted.address() != 0 {
            for index in indices {
                let (tagged, encoding) = (team.load(index), self.encoding);
                let mut key = tagged.rank().unranked(encoding);
                if encoding.is_shared(tagged.rank()) {
                    key = keys.load(tagged.place());
                }
                sorted.store(index, key);
            }
        }
    }
}

/// The threads that some lines need together, and the most that one of them does.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
struct Need {
    threads: u32,
    widest: u32,
}

impl Need {
    fn and(self, other: Self) -> Self {
        Self { threads: self.threads + other.threads, widest: self.widest.max(other.widest) }
    }
}

/// What the block does with the next few lines.
struct Turn<K> {
    lines: u32,
    widest: u32,
    /// This thread's line among those, and its team. That has no size if there is none.
    own: u32,
    team: Team<K>,
}

impl<K: Key> Turn<K> {
    /// From the threads that each of the next lines needs, of which every thread tells one.
    ///
    /// # Safety
    /// The block must call it, with a barrier between two calls.
    #[inline(always)]
    unsafe fn new(threads: u32) -> Self {
        let (needs, thread) = (shared![Need; THREADS + 1], thread::thread_idx_x());
        let own = Need { threads, widest: threads };
        let (before, all) = block::exclusive_scan(own, Need::default(), Need::and);
        needs.store(thread, before);
        if thread == 0 {
            needs.store(THREADS, all);
        }
        block::sync();
        let lines_within = |threads: u32| {
            (0..=THREADS.ilog2()).rev().fold(0, |lines, bit| {
                let more = (lines + (1 << bit)).min(THREADS);
                if needs.load(more).threads <= threads { more } else { lines }
            })
        };
        let (lines, own) = (lines_within(THREADS), lines_within(thread));
        let first = needs.load(own).threads;
        let size = if own < lines { needs.load(own + 1).threads - first } else { 0 };
        Self { lines, widest: needs.load(lines).widest, own, team: Team::new(first, size) }
    }
}

/// # Safety
/// The team must have sorted this line, of `len` keys.
#[inline(always)]
unsafe fn pick<K: Key>(wanted: &Quantiles<K>, team: Team<K>, line: u64, len: u32) {
    let rank_at = |index: u32| team.load(index.min(len.saturating_sub(1))).rank();
    for which in every(team.lane, wanted.count, team.size) {
        let highest = furthest(len.into(), |count| rank_at(len - count as u32) == K::HIGHEST);
        let position = wanted.position(which, len - highest as u32, len);
        let index = position.map_or(0, |it| it.index);
        wanted.store(which, line, position, [rank_at(index), rank_at(index + 1)]);
    }
}

/// Writes the sorted lines and their order, or else any quantiles that are `wanted`.
///
/// # Safety
/// Both must describe their arrays, and the blocks cover the shares.
#[kernel(unlisted, threads = THREADS, min_blocks = if size_of::<K>() == 4 { 3 } else { 2 })]
pub unsafe fn sort_short_lines<K: Key>(plan: ShortSort<K>, wanted: Quantiles<K>) {
    let (mut first, end) = (plan.first_line(block::index()), plan.first_line(block::index() + 1));
    let threads_for = |line: u64| match plan.bounds.of_line(line) {
        elements if elements.end - elements.start > LONGEST.into() => 0,
        // An empty line still has its quantiles written.
        elements => {
            ((elements.end - elements.start) as u32).div_ceil(ITEMS as u32).max(wanted.count.min(1))
        }
    };
    while first < end {
        let told = first + u64::from(thread::thread_idx_x());
        let Turn { lines, widest, own, team } =
            Turn::<K>::new(if told < end { threads_for(told) } else { 0 });
        let line = first + u64::from(own);
        let elements = if team.size > 0 { plan.bounds.of_line(line) } else { 0..0 };
        let (keys, len) = (plan.keys.at(elements.start), (elements.end - elements.start) as u32);
        let place = |item: usize| team.lane + item as u32 * team.size;
        // Past the end the last key stands in, so that no load waits for a test.
        let keys: [K; ITEMS] = if len > 0 {
            from_fn(|item| keys.load(place(item).min(len - 1)))
        } else {
            [K::ZERO; ITEMS]
        };
        let rank = |item: usize| {
            if place(item) < len { keys[item].rank(plan.encoding) } else { K::HIGHEST }
        };
        team.sort(from_fn(|item| Tagged::new(rank(item), place(item))), widest);
        if team.size > 0 && wanted.count > 0 {
            pick(&wanted, team, line, len);
        } else if team.size > 0 {
            plan.write(team, line, elements);
        }
        first += u64::from(lines);
    }
}
