//! The running thread: where it is, and how it waits. Most names are rust-cuda's.

pub use crate::rust_cuda::thread::*;
use crate::target;

macro_rules! coordinates {
    ($($source:ident, $what:literal: $x:ident $y:ident $z:ident;)*) => {$(
        coordinates!(@one $source, $what, "x", 0, $x);
        coordinates!(@one $source, $what, "y", 1, $y);
        coordinates!(@one $source, $what, "z", 2, $z);
    )*};
    (@one $source:ident, $what:literal, $axis:literal, $index:literal, $name:ident) => {
        #[doc = concat!($what, ", along ", $axis, ".")]
        #[inline(always)]
        pub fn $name() -> u32 {
            target::$source()[$index]
        }
    };
}

coordinates! {
    thread_index, "The thread's index in its block": thread_idx_x thread_idx_y thread_idx_z;
    block_index, "The block's index in the grid": block_idx_x block_idx_y block_idx_z;
    block_size, "The threads in a block": block_dim_x block_dim_y block_dim_z;
    grid_size, "The blocks in the grid": grid_dim_x grid_dim_y grid_dim_z;
}

/// The compute capability that the code runs as: 75, 80 or 90. On a GPU it is a constant.
#[inline(always)]
pub fn arch() -> u32 {
    target::arch()
}

/// Waits for every thread of the block, and orders their memory accesses.
///
/// # Safety
/// Every thread of the block must reach this very call.
#[inline(always)]
#[track_caller]
pub unsafe fn sync_threads() {
    // SAFETY: as the caller promises.
    unsafe { target::barrier() }
}

/// Orders this thread's accesses before the fence ahead of those after it, for the whole device.
/// With an atomic on each side, it hands data from one block to another.
#[inline(always)]
pub fn device_fence() {
    target::fence();
}

/// Polls until `poll` gives a value.
///
/// # Panics
/// After so many polls (2^28) that the value will never come: no wait hangs the card.
#[inline(always)]
#[track_caller]
pub fn spin_until<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    const MAX_POLLS: u32 = 1 << 28;
    for _ in 0..MAX_POLLS {
        if let Some(value) = poll() {
            return value;
        }
        target::pause();
    }
    panic!("waited for a value that never came");
}

/// Returns `value`, hidden from the optimiser. A loop up to such a bound is not unrolled.
#[inline(always)]
pub fn opaque(value: u32) -> u32 {
    target::opaque(value)
}
