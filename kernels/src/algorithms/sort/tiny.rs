//! Sorts lines of a few keys, in any layout, a thread for each.
//!
//! One comparison of every pair tells each key its place. Keys go to those places in shared memory, from where the block
//! writes them out in the order of the results. The length is the kernel's [`Variant`], so no key is asked whether it is there.

use warpmat_std::prelude::*;

use super::{Encoding, Key};
use crate::Indexer;
use crate::array::{every, from_fn};
use crate::closure::{Variant, heaviest_variant};

pub const THREADS: u32 = 256;
pub const LONGEST: usize = 16;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TinySort<K> {
    pub keys: Global<K>,
    pub encoding: Encoding<K>,
    /// Where each of `count` lines starts, and from one of its keys to the next.
    pub lines: Indexer<1>,
    pub count: u64,
    pub step: i64,
    /// Either may be null. Both are row-major, with the first `head` results of each line `inner` apart.
    pub sorted: GlobalMut<K>,
    pub order: GlobalMut<u64>,
    pub head: Divisor,
    pub inner: Divisor,
}

/// From one thread's line to the next in shared memory. Odd, so that they start in different banks.
fn pitch(len: u32) -> u32 {
    len | 1
}

/// A block has room for each key, and for the position that it came from.
pub fn shared_bytes<K>(len: usize) -> usize {
    (THREADS * pitch(len as u32)) as usize * (size_of::<K>() + size_of::<u8>())
}

/// Where each of the first `len` ranks belongs among those. Equal ones keep their order.
#[inline(always)]
fn places<K: Key>(ranks: [K; LONGEST], len: u32) -> [u32; LONGEST] {
    let mut places = from_fn(|position| position as u32);
    for later in 1..LONGEST {
        if (later as u32) < len {
            for earlier in 0..LONGEST {
                let is_inverted = u32::from(earlier < later && ranks[later] < ranks[earlier]);
                places[earlier] += is_inverted;
                places[later] -= is_inverted;
            }
        }
    }
    places
}

impl<K: Key> TinySort<K> {
    /// Shows `write` each result that this thread takes: the thread that sorted it, its place in that line, and its offset.
    /// The block's lines start at `first`.
    #[inline(always)]
    fn for_each_result(&self, first: u64, write: impl Fn(u32, u32, u64)) {
        let (thread, head, inner) = (thread::thread_idx_x(), self.head.get(), self.inner.get());
        let lines = (self.count - first).min(THREADS.into()) as u32;
        if inner == 1 {
            for index in every(thread, lines * head as u32, THREADS) {
                let (owner, place) = self.head.div_rem_u32(index);
                write(owner, place, first * head + u64::from(index));
            }
        } else if thread < lines {
            let (outer, column) = self.inner.div_rem(first + u64::from(thread));
            for place in 0..head {
                write(thread, place as u32, (outer * head + place) * inner + column);
            }
        }
    }
}

/// # Safety
/// The plan must describe its arrays, with a thread for each line, and blocks have their [`shared_bytes`]. The length
/// must be the launch's variant, from the head to [`LONGEST`].
#[kernel(unlisted, threads = THREADS, min_blocks = 2)]
pub unsafe fn sort_tiny_lines<K: Key>(plan: TinySort<K>, len: Variant) {
    heaviest_variant!(LONGEST);
    let (len, first) = (len.known().0 as u32, u64::from(block::index()) * u64::from(THREADS));
    let sorted = shared::dynamic::<K>();
    let origins = sorted.at(THREADS * pitch(len)).cast::<u8>();

    let line = plan.keys.at(plan.lines.offsets(grid::thread_index().min(plan.count - 1))[0]);
    let exists = |position: usize| (position as u32) < len;
    let keys: [K; LONGEST] =
        from_fn(
            |position| {
                if exists(position) { line.load(position as i64 * plan.step) } else { K::ZERO }
            },
        );
    let places = places(keys.map(|key| key.rank(plan.encoding)), len);
    for position in 0..LONGEST {
        if exists(position) {
            let slot = thread::thread_idx_x() * pitch(len) + places[position];
            sorted.store(slot, keys[position]);
            origins.store(slot, position as u8);
        }
    }
    block::sync();

    plan.for_each_result(first, |owner, place, offset| {
        let slot = owner * pitch(len) + place;
        if plan.sorted.address() != 0 {
            plan.sorted.store(offset, sorted.load(slot));
        }
        if plan.order.address() != 0 {
            plan.order.store(offset, origins.load(slot).into());
        }
    });
}
