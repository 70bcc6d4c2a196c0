//! Counters in shared memory.
//!
//! The block zeroes them, its threads count with atomics, and the block adds them to totals in global
//! memory. Barriers part the three steps.

use core::fmt;
use core::marker::PhantomData;
use core::sync::atomic::{AtomicU32, Ordering};

use super::position::out_of_bounds;
use crate::instance::Instance;
use crate::{Shared, block, shared, thread};

/// The counters that the calls of a tile have in common during a [`tally`](super::tally()), one for
/// each of its totals.
pub struct Tally {
    counters: Shared<u32>,
    len: usize,
    /// Only the block's own threads can reach its shared memory.
    not_sync: PhantomData<*const ()>,
}

impl Tally {
    /// Adds `amount` to the counter of `bin`, atomically. The sum wraps.
    ///
    /// # Panics
    /// If there is no total for `bin`.
    #[inline]
    #[track_caller]
    pub fn add(&self, bin: usize, amount: u32) {
        if bin >= self.len {
            out_of_bounds(&[bin], &[self.len]);
        }
        // SAFETY: the counter exists and was zeroed, and only atomics reach it while `self` is borrowed.
        unsafe { self.counters.atomic_add(bin, amount) };
    }
}

impl fmt::Debug for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tally").field("len", &self.len).finish_non_exhaustive()
    }
}

/// One phase: every thread counts, and the block adds the counts to `totals`.
///
/// # Safety
/// Every thread of a block of kernel `K` must make the same call.
#[inline]
pub(super) unsafe fn count_together<K: Instance, const MAX_BINS: usize>(
    totals: &[AtomicU32],
    count: impl FnOnce(&Tally),
) {
    let (counters, len) = (shared![u32; MAX_BINS], totals.len());
    assert!(len <= MAX_BINS, "a tally of at most {MAX_BINS} bins has {len} totals");
    let own = (totals.as_ptr().addr(), len);
    // SAFETY: as the caller promises.
    let agreed = unsafe { block::broadcast(own, 0) };
    assert!(own == agreed, "the calls of a tile tally into different totals");
    // SAFETY: a thread zeroes and reads only its own counters, and barriers stand on both sides of the
    // atomics.
    unsafe {
        for_own_bins::<K>(len, |bin| counters.store(bin, 0));
        thread::sync_threads();
        count(&Tally { counters, len, not_sync: PhantomData });
        thread::sync_threads();
        for_own_bins::<K>(len, |bin| {
            let sum = counters.load(bin);
            if sum != 0 {
                totals[bin].fetch_add(sum, Ordering::Relaxed);
            }
        });
    }
}

/// Deals `len` bins out among the threads of a block.
#[inline]
fn for_own_bins<K: Instance>(len: usize, visit: impl Fn(usize)) {
    let mut bin = thread::thread_idx_x() as usize;
    while bin < len {
        visit(bin);
        bin += const { K::THREADS.unwrap() as usize };
    }
}
