//! Which accesses happen before which.
//!
//! A checked launch runs on one host thread, so one clock stamps every access. Within a block, an
//! access precedes whatever follows a later barrier or warp sync. Between blocks, order travels
//! from a fence, through an atomic write and an atomic read of the same word, to another fence. A
//! releasing store or an acquiring load stands for such a fence, but only for its own word.

use std::collections::HashMap;
use std::rc::Rc;

use crate::fault::Line;
use crate::{Site, WARP_SIZE};

/// The kinds of memory access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A plain read.
    Read,
    /// A read through a cache that never sees this launch's writes.
    ReadOnly,
    /// A plain write.
    Write,
    /// The start of an asynchronous copy, whose target holds nothing until it lands.
    PendingWrite,
    /// An atomic read.
    AtomicRead,
    /// An atomic write.
    AtomicWrite,
    /// An atomic read and write in one.
    AtomicUpdate,
}

impl Kind {
    pub(crate) fn reads(self) -> bool {
        matches!(self, Self::Read | Self::ReadOnly | Self::AtomicRead | Self::AtomicUpdate)
    }

    pub(crate) fn writes(self) -> bool {
        !self.reads() || self == Self::AtomicUpdate
    }

    pub(crate) fn is_atomic(self) -> bool {
        matches!(self, Self::AtomicRead | Self::AtomicWrite | Self::AtomicUpdate)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Access {
    pub time: u64,
    pub at: Line,
    pub block: u32,
    pub thread: u16,
    pub kind: Kind,
}

impl Access {
    pub fn site(&self) -> Site {
        Site::new(self.block.into(), self.thread.into(), self.at)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    Block(u32),
    Warp(u32, usize),
    Thread(u32, usize),
}

fn scopes(block: u32, thread: usize) -> [Scope; 3] {
    [Scope::Block(block), Scope::Warp(block, thread / WARP_SIZE), Scope::Thread(block, thread)]
}

/// For each scope, the time up to which its accesses are known to have happened.
#[derive(Clone, Default)]
pub(crate) struct History(Rc<HashMap<Scope, u64>>);

impl History {
    fn join(&mut self, other: &Self) {
        if self.0.is_empty() {
            *self = other.clone();
        } else if !Rc::ptr_eq(&self.0, &other.0) {
            other.0.iter().for_each(|(&scope, &time)| self.learn(scope, time));
        }
    }

    fn learn(&mut self, scope: Scope, time: u64) {
        if self.0.get(&scope).is_none_or(|&known| known < time) {
            Rc::make_mut(&mut self.0).insert(scope, time);
        }
    }

    fn covers(&self, access: &Access) -> bool {
        let known = |scope| self.0.get(scope).is_some_and(|&time| access.time <= time);
        scopes(access.block, access.thread.into()).iter().any(known)
    }
}

/// Where on the host an atomic word lies.
pub(crate) type Word = *mut u8;

/// What a thread's atomic accesses carry.
#[derive(Clone, Default)]
struct Carried {
    /// What its reads have found, which it has at its next acquire.
    seen: History,
    /// What its writes pass on: its own scopes' times at its last release, and all it knew.
    released: Option<([u64; 3], [History; 2])>,
}

#[derive(Clone, Default)]
struct ThreadOrder {
    /// Acquired since the last barrier.
    known: History,
    by_fences: Carried,
    by_word: HashMap<Word, Carried>,
    /// When it last synced with each lane of its warp.
    synced: [u64; WARP_SIZE],
}

/// The order among one block's accesses, and what the block knows of the others.
pub(crate) struct BlockOrder {
    block: u32,
    barrier: u64,
    known: History,
    threads: Vec<ThreadOrder>,
}

impl BlockOrder {
    pub fn new(block: u32, threads: usize) -> Self {
        let threads = vec![ThreadOrder::default(); threads];
        Self { block, barrier: 0, known: History::default(), threads }
    }

    /// Whether `earlier` happens before what `thread` does next.
    pub fn precedes(&self, earlier: &Access, thread: usize) -> bool {
        let (other, own) = (usize::from(earlier.thread), &self.threads[thread]);
        let synced = || {
            other / WARP_SIZE == thread / WARP_SIZE && earlier.time <= own.synced[other % WARP_SIZE]
        };
        (earlier.block == self.block
            && (other == thread || earlier.time <= self.barrier || synced()))
            || self.known.covers(earlier)
            || own.known.covers(earlier)
    }

    pub fn barrier(&mut self, now: u64) {
        self.barrier = now;
        for thread in self.threads.iter_mut().filter(|thread| !thread.known.0.is_empty()) {
            self.known.join(&std::mem::take(&mut thread.known));
        }
    }

    pub fn sync_warp(&mut self, threads: impl Iterator<Item = usize> + Clone, now: u64) {
        let mut known = History::default();
        threads.clone().for_each(|thread| known.join(&self.threads[thread].known));
        for thread in threads.clone() {
            let own = &mut self.threads[thread];
            own.known = known.clone();
            threads.clone().for_each(|other| own.synced[other % WARP_SIZE] = now);
        }
    }

    pub fn acquire(&mut self, thread: usize, only: Option<Word>) {
        let own = &mut self.threads[thread];
        if let Some(carried) = only.map_or(Some(&own.by_fences), |word| own.by_word.get(&word)) {
            own.known.join(&carried.seen);
        }
    }

    pub fn release(&mut self, thread: usize, only: Option<Word>, now: u64) {
        let own = &mut self.threads[thread];
        let warp_synced = own.synced.iter().copied().min().unwrap_or(0);
        let carried = only.map_or(&mut own.by_fences, |word| own.by_word.entry(word).or_default());
        carried.released =
            Some(([self.barrier, warp_synced, now], [self.known.clone(), own.known.clone()]));
    }

    /// Passes order to and from an atomic word and its history.
    pub fn exchange(&mut self, thread: usize, kind: Kind, word: Word, history: &mut History) {
        let own = &mut self.threads[thread];
        if !kind.reads() {
            *history = History::default();
        } else if !history.0.is_empty() {
            own.by_fences.seen.join(history);
            own.by_word.entry(word).or_default().seen.join(history);
        }
        let carriers = [Some(&own.by_fences), own.by_word.get(&word)].into_iter().flatten();
        for (times, inherited) in carriers.flat_map(|it| &it.released).filter(|_| kind.writes()) {
            inherited.iter().for_each(|known| history.join(known));
            for (scope, &time) in scopes(self.block, thread).into_iter().zip(times) {
                history.learn(scope, time);
            }
        }
    }
}
