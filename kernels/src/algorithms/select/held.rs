//! Ranks in the registers of a team.

use warpmat_std::prelude::*;

use super::bisect::Ranks;
use crate::algorithms::sort::{Encoding, Key};

/// The largest team.
pub const THREADS: u32 = 256;
const MAX_ITEMS: usize = 32;
/// Registers are skipped by groups, where the whole team has nothing in them.
const GROUP: usize = 8;

/// The most ranks of a thread.
pub const fn items<K>() -> u32 {
    (if size_of::<K>() > 4 { MAX_ITEMS / 2 } else { MAX_ITEMS }) as u32
}

/// The most of a team.
pub const fn capacity<K>() -> u32 {
    THREADS * items::<K>()
}

pub(super) struct Held<K> {
    ranks: [K; MAX_ITEMS],
    len: u32,
    lanes: u32,
}

impl<K: Key> Held<K> {
    /// Of `len` keys, for which the team must have room. This thread is its `lane`.
    #[inline(always)]
    pub fn new(
        len: u32,
        [lane, lanes]: [u32; 2],
        encoding: Encoding<K>,
        key: impl Fn(u32) -> K,
    ) -> Self {
        let mut held = Self { ranks: [K::HIGHEST; MAX_ITEMS], len, lanes };
        let mut keys = [K::last(encoding); MAX_ITEMS];
        held.for_each_item(|item| {
            let index = item as u32 * lanes + lane;
            if index < len {
                keys[item] = key(index);
            }
        });
        let mut ranks = held.ranks;
        held.for_each_item(|item| ranks[item] = keys[item].rank(encoding));
        held.ranks = ranks;
        held
    }

    #[inline(always)]
    fn for_each_item(&self, mut visit: impl FnMut(usize)) {
        for group in 0..items::<K>() as usize / GROUP {
            if (group * GROUP) as u32 * self.lanes < self.len {
                (0..GROUP).for_each(|item| visit(group * GROUP + item));
            }
        }
    }
}

impl<K: Key> Ranks<K> for Held<K> {
    fn lanes(&self) -> u32 {
        self.lanes
    }

    #[inline(always)]
    unsafe fn fold<S: Copy>(&self, mut state: S, step: impl Fn(S, K) -> S) -> S {
        self.for_each_item(|item| state = step(state, self.ranks[item]));
        state
    }
}

/// Any number of keys, which the block reads again for each step.
pub(super) struct Streamed<K> {
    pub keys: Global<K>,
    pub len: u32,
    pub encoding: Encoding<K>,
}

impl<K: Key> Ranks<K> for Streamed<K> {
    fn lanes(&self) -> u32 {
        THREADS
    }

    #[inline(always)]
    unsafe fn fold<S: Copy>(&self, mut state: S, step: impl Fn(S, K) -> S) -> S {
        let mut index = u64::from(thread::thread_idx_x());
        while index < self.len.into() {
            state = step(state, self.keys.load(index).rank(self.encoding));
            index += u64::from(THREADS);
        }
        state
    }
}
