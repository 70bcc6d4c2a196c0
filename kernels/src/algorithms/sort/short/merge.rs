//! A team's merge sort in shared memory.
//!
//! Each thread sorts its keys in registers. Then runs are merged in pairs, where each thread finds its part by a
//! binary search along the merge path. The second run of a pair lies reversed, so a thread that comes to the end of one
//! walks on into the other's greatest keys, and needs no test.

use core::hint::select_unpredictable;
use core::marker::PhantomData;

use warpmat_std::prelude::*;

use super::{ITEMS, LONGEST, network};
use crate::Scalar;
use crate::algorithms::sort::Key;
use crate::array::from_fn;

const RUN: u32 = ITEMS as u32;

/// A rank and its place in the line. No two are equal, which keeps ties in order.
#[derive(Clone, Copy)]
pub(super) struct Tagged<K> {
    /// The rank, and below it the place if there is room. As one word, the compiler would compare it once for each use.
    halves: [u32; 2],
    /// Or else the place.
    rest: u32,
    key: PhantomData<K>,
}

impl<K: Key> Tagged<K> {
    const IS_WIDE: bool = size_of::<K>() > 4;

    #[inline(always)]
    pub fn new(rank: K, place: u32) -> Self {
        let (low, high) = (rank.cast::<u32>(), (rank.cast::<u64>() >> u32::BITS) as u32);
        let (halves, rest) = if Self::IS_WIDE { ([low, high], place) } else { ([place, low], 0) };
        Self { halves, rest, key: PhantomData }
    }

    #[inline(always)]
    fn word(self) -> u64 {
        u64::from(self.halves[1]) << u32::BITS | u64::from(self.halves[0])
    }

    #[inline(always)]
    pub fn rank(self) -> K {
        if Self::IS_WIDE { self.word().cast() } else { self.halves[1].cast() }
    }

    #[inline(always)]
    pub fn place(self) -> u32 {
        if Self::IS_WIDE { self.rest } else { self.halves[0] }
    }

    #[inline(always)]
    fn precedes(self, other: Self) -> bool {
        (self.word() < other.word()) | ((self.word() == other.word()) & (self.rest < other.rest))
    }

    #[inline(always)]
    fn or_if(self, condition: bool, other: Self) -> Self {
        let halves =
            from_fn(|half| select_unpredictable(condition, other.halves[half], self.halves[half]));
        Self {
            halves,
            rest: select_unpredictable(condition, other.rest, self.rest),
            key: PhantomData,
        }
    }
}

/// Neighbouring threads that sort one line, with a slot of shared memory for each of their keys.
#[derive(Clone, Copy)]
pub(super) struct Team<K> {
    pub lane: u32,
    pub size: u32,
    words: Shared<u64>,
    rests: Shared<u16>,
    key: PhantomData<K>,
}

impl<K: Key> Team<K> {
    /// That of `size` threads from `first` on.
    #[inline(always)]
    pub fn new(first: u32, size: u32) -> Self {
        let (words, rests) =
            (shared![u64; LONGEST], shared![u16; if Tagged::<K>::IS_WIDE { LONGEST } else { 1 }]);
        let (words, rests) = (words.at(first * RUN), rests.at(first * RUN));
        Self { lane: thread::thread_idx_x() - first, size, words, rests, key: PhantomData }
    }

    /// # Safety
    /// The slot must be one of the team's, and written.
    #[inline(always)]
    pub unsafe fn load(self, slot: u32) -> Tagged<K> {
        let rest = if Tagged::<K>::IS_WIDE { self.rests.load(slot).into() } else { 0 };
        Tagged { halves: self.words.at(slot).cast().load_array(0), rest, key: PhantomData }
    }

    /// The slots of this thread's pair of runs, each of `width` threads: its start, middle and end.
    fn pair(self, width: u32) -> [u32; 3] {
        let first = self.lane & !(2 * width - 1);
        [first, first + width, first + 2 * width].map(|lane| lane.min(self.size) * RUN)
    }

    /// # Safety
    /// The thread must have a team, and nothing be reading its slots.
    #[inline(always)]
    unsafe fn store(self, items: &[Tagged<K>; ITEMS], width: u32) {
        let ([_, middle, end], own) = (self.pair(width), self.lane * RUN);
        let (first, step) =
            if own < middle { (own as i32, 1) } else { ((middle + end - 1 - own) as i32, -1) };
        let bytes = thread::opaque((step * size_of::<u64>() as i32) as u32);
        for item in 0..ITEMS {
            let word = self.words.at(first).cast::<u8>().at(bytes.wrapping_mul(item as u32));
            word.cast().store_array(0, items[item].halves);
            if Tagged::<K>::IS_WIDE {
                self.rests.store(first + item as i32 * step, items[item].rest as u16);
            }
        }
    }

    /// # Safety
    /// Both runs of this thread's pair must have been stored, and neither be empty.
    #[inline(always)]
    unsafe fn merge(self, items: &mut [Tagged<K>; ITEMS], width: u32) {
        let ([start, middle, end], own) = (self.pair(width), self.lane * RUN);
        // Whatever this thread's predecessors take from the first run, they leave as much more of the second.
        let apart = end - 1 - own;
        let (mut first, mut last) = (own.saturating_sub(end - middle).max(start), own.min(middle));
        while first < last {
            let tried = (first + last) / 2;
            if self.load(tried).precedes(self.load(tried + apart + 1)) {
                first = tried + 1;
            } else {
                last = tried;
            }
        }
        let (mut front, mut back) = (self.load(first), self.load(first + apart));
        for item in 0..ITEMS {
            let takes_back = back.precedes(front);
            items[item] = front.or_if(takes_back, back);
            if item + 1 < ITEMS {
                first += u32::from(!takes_back);
                let next = self.load(first + if takes_back { apart - 1 - item as u32 } else { 0 });
                (front, back) = (next.or_if(takes_back, front), back.or_if(takes_back, next));
            }
        }
    }

    /// Leaves the team's items in its slots, in order.
    ///
    /// # Safety
    /// The block must call it, with the size of its `widest` team. Nothing may be reading the slots.
    #[inline(always)]
    pub unsafe fn sort(self, mut items: [Tagged<K>; ITEMS], widest: u32) {
        if self.size > 0 {
            network::sort(&mut items, |a, b| {
                (a.or_if(b.precedes(a), b), b.or_if(b.precedes(a), a))
            });
        }
        let mut width = 1;
        loop {
            if width / 2 < self.size {
                self.store(&items, width);
            }
            block::sync();
            if width >= widest {
                break;
            }
            let [_, middle, end] = self.pair(width);
            if middle < end {
                self.merge(&mut items, width);
            }
            block::sync();
            width *= 2;
        }
    }
}
