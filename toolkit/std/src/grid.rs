//! All threads of a launch, and the ways its blocks work together.
//!
//! Blocks start in any order and need not run at once. So a block may wait only for one that took
//! an earlier [`ticket`], unless the launch is cooperative.
//!
//! # Safety
//! Blocks must be one-dimensional. A counter must serve nothing else, and be zero at launch, or as [`sync`] left it if that is
//! what it serves.

use crate::{GlobalMut, block, thread};

/// This thread's index among all threads of a one-dimensional launch.
#[inline(always)]
pub fn thread_index() -> u64 {
    u64::from(thread::block_idx_x()) * u64::from(thread::block_dim_x())
        + u64::from(thread::thread_idx_x())
}

/// The number of threads in a one-dimensional launch.
#[inline(always)]
pub fn thread_count() -> u64 {
    u64::from(thread::grid_dim_x()) * u64::from(thread::block_dim_x())
}

/// Gives the block the next number from `counter`.
///
/// # Safety
/// The whole block must make the same call, with [a counter](self#safety).
#[inline(always)]
#[track_caller]
pub unsafe fn ticket(counter: GlobalMut<u32>) -> u32 {
    // SAFETY: as the caller promises.
    unsafe {
        block::broadcast(if thread::thread_idx_x() == 0 { counter.atomic_add(0, 1) } else { 0 }, 0)
    }
}

/// Whether this block is the last of `blocks` to get here. That one sees all that the others wrote
/// before, and leaves `counter` zero again.
///
/// # Safety
/// All threads of `blocks` blocks must make the same call, with [a counter](self#safety).
#[inline(always)]
#[track_caller]
pub unsafe fn is_last_to_arrive(counter: GlobalMut<u32>, blocks: u32) -> bool {
    // SAFETY: as the caller promises.
    unsafe {
        block::sync();
        let mut is_last = false;
        if thread::thread_idx_x() == 0 {
            thread::device_fence();
            is_last = counter.atomic_add(0, 1) == blocks - 1;
            if is_last {
                thread::device_fence();
                counter.store_relaxed(0, 0);
            }
        }
        block::broadcast(is_last, 0)
    }
}

/// Waits for every block of a cooperative, one-dimensional launch, and orders their accesses. It leaves
/// `counter` fit for the next such wait, in any launch, though not always zero.
///
/// # Safety
/// Every thread of such a launch must make the same call, with [a counter](self#safety).
#[inline(always)]
#[track_caller]
pub unsafe fn sync(counter: GlobalMut<u32>) {
    /// The blocks add up to this bit, so the last to arrive flips it.
    const PHASE: u32 = 1 << 31;
    // SAFETY: as the caller promises.
    unsafe {
        block::sync();
        if thread::thread_idx_x() == 0 && thread::grid_dim_x() > 1 {
            thread::device_fence();
            let share = if block::index() == 0 { PHASE - (thread::grid_dim_x() - 1) } else { 1 };
            let phase = counter.atomic_add(0, share) & PHASE;
            thread::spin_until(|| (counter.load_acquire(0) & PHASE != phase).then_some(()));
        }
        block::sync();
    }
}
