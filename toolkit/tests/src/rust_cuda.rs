//! Kernels in the names of rust-cuda's `cuda_std`.

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering};

use warpmat_std::atomic::SystemAtomicF32;
use warpmat_std::atomic::mid::*;
use warpmat_std::prelude::*;
use warpmat_std::warp::WarpReductionOp::*;
use warpmat_std::{address_space, gpu_only, shared_array};

/// # Safety
/// `c` must be as long as `a`.
#[kernel]
pub unsafe fn add(a: &[f32], b: &[f32], c: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < a.len() {
        *c.add(i) = a[i] + b[i];
    }
}

/// # Safety
/// `out` must have six words for each thread.
#[kernel]
pub unsafe fn places(out: *mut u32) {
    let (at, votes) = (thread::index_3d(), thread::sync_threads_count(thread::thread_idx().y));
    let verdicts = 2 * thread::sync_threads_and(at.x) + thread::sync_threads_or(at.x);
    let row = [at.x, at.y, at.z, thread::num_threads(), votes, verdicts];
    *out.cast::<[u32; 6]>().add(thread::index() as usize) = row;
}

/// # Safety
/// One block, with four words for each thread.
#[kernel(threads = 32)]
pub unsafe fn shuffles_in_groups(out: *mut u32) {
    let lane = warp::lane_id();
    let row = [
        warp::warp_shuffle_idx(u32::MAX, lane, 11, 8),
        warp::warp_shuffle_up(u32::MAX, lane, 3, 8),
        warp::warp_shuffle_down(u32::MAX, lane, 3, 8),
        warp::warp_shuffle_xor(u32::MAX, lane, 8, 8),
    ];
    *out.cast::<[u32; 4]>().add(lane as usize) =
        row.map(|(from, valid)| if valid { from } else { 99 });
}

/// Adds each block's products of mirrored values to `sum`.
///
/// # Safety
/// All 64 threads of the block must call it, with a value and a place in `tile` for each.
unsafe fn add_mirrored(tile: *mut f32, values: *const f32, sum: *mut f32) {
    let t = thread::thread_idx_x() as usize;
    *tile.add(t) = *values.add(thread::index_1d() as usize);
    thread::sync_threads();
    atomic_fetch_add_f32_device(
        sum,
        Ordering::AcqRel,
        *tile.add(t) * *tile.add(63 - t) + *tile.add(5),
    );
}

/// # Safety
/// Each thread needs a value.
#[kernel(threads = 64)]
pub unsafe fn through_shared_array(values: *const f32, sum: *mut f32) {
    add_mirrored(shared_array![f32; 64], values, sum);
}

/// # Safety
/// Each thread needs a value.
#[kernel(threads = 64)]
pub unsafe fn through_shared_static(values: *const f32, sum: *mut f32) {
    #[address_space(shared)]
    static mut TILE: [MaybeUninit<f32>; 64] = [MaybeUninit::uninit(); 64];
    add_mirrored((&raw mut TILE).cast(), values, sum);
}

/// # Safety
/// One warp, with a value and eleven words for each lane.
#[kernel(threads = 32)]
pub unsafe fn across_lanes(mask: u32, values: &[i32], out: *mut u32) {
    let lane = warp::lane_id() as usize;
    if mask >> lane & 1 == 0 {
        return;
    }
    let value = values[lane];
    let signed = |op| warp::warp_reduce(mask, value, op) as u32;
    let unsigned = |op| warp::warp_reduce(mask, value as u32, op);
    *out.cast::<[u32; 11]>().add(lane) = [
        signed(Add),
        signed(Min),
        signed(Max),
        unsigned(Min),
        unsigned(Max),
        unsigned(And),
        unsigned(Or),
        unsigned(Xor),
        warp::warp_match_any(mask, (lane as u64 % 2) << 32 | (lane as u64 % 3)),
        warp::warp_match_all(mask, f64::NAN).unwrap_or(0),
        warp::warp_match_all(mask, i64::from(lane == 4) << 40).unwrap_or(0),
    ];
}

/// # Safety
/// `wide` must have seven elements, and `floats` three.
#[kernel(threads = 64)]
pub unsafe fn raw_atomics(wide: *mut i64, floats: *mut f32) {
    let (i, order) = (i64::from(thread::index_1d()), Ordering::Relaxed);
    atomic_fetch_add_i64_system(wide, Ordering::SeqCst, i << 32);
    atomic_fetch_sub_i64_device(wide.add(1), order, i);
    atomic_fetch_min_i64_device(wide.add(2), order, -i);
    atomic_fetch_max_u64_system(wide.add(3).cast(), order, -i as u64);
    atomic_fetch_and_i64_device(wide.add(4), order, !i);
    atomic_fetch_or_i64_device(wide.add(5), order, i << 33);
    atomic_fetch_xor_i64_system(wide.add(6), order, i * i);
    (*floats.cast::<SystemAtomicF32>()).fetch_sub(0.5, Ordering::AcqRel);
    if i == 0 {
        (*floats.add(1).cast::<SystemAtomicF32>()).fetch_xor(-0.0, order);
        atomic_compare_and_swap_f32_block(floats.add(2), 0.0, 9.0, order);
    }
}

/// Each thread waits for the one after it, and then takes a lock to append its index to `order`.
///
/// # Safety
/// One block. `words` must be a turn of 63, a free lock and a count of 0, and `order` have a word for each thread.
#[kernel(threads = 64)]
pub unsafe fn take_turns(words: *mut u32, order: *mut u32) {
    let (t, [turn, lock, count]) = (thread::thread_idx_x(), [0, 1, 2].map(|at| words.add(at)));
    while atomic_load_32_device(turn, Ordering::Acquire) != t {}
    while atomic_compare_and_swap_u32_device(lock, 0, 1, Ordering::Acquire) != 0 {}
    atomic_store_32_device(turn, Ordering::Release, t.wrapping_sub(1));
    *order.add(*count as usize) = t;
    *count += 1;
    atomic_fetch_exch_u32_device(lock, Ordering::Release, 0);
}

/// The last block to arrive adds up what all have written.
///
/// # Safety
/// `parts` must have a word for each block, and `arrived` be zero.
#[kernel(threads = 1)]
pub unsafe fn sum_on_last_arrival(arrived: &[AtomicU32], parts: *mut u32, step: u32) {
    let (block, blocks) = (thread::block_idx_x(), thread::grid_dim_x());
    *parts.add(block as usize) = block * step;
    if arrived[0].fetch_add(1, Ordering::AcqRel) == blocks - 1 {
        *parts = (0..blocks as usize).map(|at| *parts.add(at)).sum();
    }
}

#[kernel]
pub fn from_wide(i: usize, halves: &[i64]) -> [f64; 3] {
    let wide = i128::from(halves[2 * i]) << 64 | i128::from(halves[2 * i + 1] as u64);
    [wide as f64, wide as u128 as f64, (wide as f32).into()]
}

/// It is here to compile for the host too: `count` is not `Copy`.
///
/// # Safety
/// It asks nothing.
#[kernel]
pub unsafe fn through_reference(count: &AtomicU32, step: &Borrowing) {
    count.fetch_add(step.0, Ordering::Relaxed);
}

#[gpu_only]
fn lane_by_hand() -> u32 {
    let lane;
    // SAFETY: it reads a register.
    unsafe { core::arch::asm!("mov.u32 {}, %laneid;", out(reg32) lane) };
    lane
}

/// # Safety
/// One warp, with a word for each lane.
#[kernel(threads = 32)]
pub unsafe fn lanes_by_hand(out: *mut u32) {
    *out.add(thread::thread_idx_x() as usize) = lane_by_hand();
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Borrowing<'a>(pub u32, pub PhantomData<&'a u32>);

#[cfg(not(target_os = "cuda"))]
// SAFETY: it is a `u32`.
unsafe impl bytemuck::NoUninit for Borrowing<'static> {}

pub mod with_lifetimes {
    use super::{Borrowing, kernel};

    /// # Safety
    /// One thread, and a word.
    #[kernel(threads = 1)]
    pub unsafe fn with_lifetimes<'a>(
        hidden: Borrowing,
        elided: Borrowing<'_>,
        named: Borrowing<'a>,
        words: &'a [u32],
        out: *mut u32,
    ) {
        *out = hidden.0 + elided.0 + named.0 + words[0];
    }
}
pub use with_lifetimes::with_lifetimes;
