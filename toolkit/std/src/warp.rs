//! The 32 threads that run together: shuffles, votes, reductions and scans.
//!
//! The functions are for the whole warp, and the methods of [`Lanes`] for some of it. Only [`sync`]
//! orders memory. A `combine` must be associative, and need not commute. The names that start with
//! `warp_`, `sync_warp` and `activemask` are rust-cuda's.

pub use crate::rust_cuda::warp::*;
use crate::target::{self, Number, Shuffle, Update};

/// Lanes in a warp.
pub const WARP_SIZE: u32 = 32;

/// This thread's place in its warp.
#[inline(always)]
pub fn lane_id() -> u32 {
    target::lane()
}

/// The mask of the lanes below this one.
#[inline(always)]
pub fn lanes_below() -> u32 {
    (1 << lane_id()) - 1
}

/// Some lanes of a warp, one bit each, for operations in divergent code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lanes(pub u32);

/// Defines each operation for some lanes, as a method, and for the whole warp, as a function.
macro_rules! operations {
    ($($(#[$doc:meta])* fn $name:ident$(<$t:ident>)?($mask:ident $(, $arg:ident: $type:ty)*) $(-> $result:ty)? $body:block)*) => {
        impl Lanes {$(
            $(#[$doc])*
            ///
            /// # Safety
            /// All these lanes, and no others, must make the same call. A value can come only from
            /// one of them.
            #[inline(always)]
            #[track_caller]
            pub unsafe fn $name$(<$t: Copy>)?(self $(, $arg: $type)*) $(-> $result)? {
                let $mask = self.0;
                // SAFETY: as the caller promises.
                unsafe { $body }
            }
        )*}
        $(
            $(#[$doc])*
            ///
            /// # Safety
            /// All 32 lanes must make the same call.
            #[inline(always)]
            #[track_caller]
            pub unsafe fn $name$(<$t: Copy>)?($($arg: $type),*) $(-> $result)? {
                // SAFETY: as the caller promises.
                unsafe { Lanes(u32::MAX).$name($($arg),*) }
            }
        )*
    };
}

operations! {
    /// Waits for the lanes, and orders their memory accesses.
    fn sync(mask) { target::sync_warp(mask) }
    /// The `value` of lane `source`.
    fn shuffle<T>(mask, value: T, source: u32) -> T { target::shuffle(Shuffle::Index, mask, value, source) }
    /// The `value` of the lane `delta` below, or its own if there is none.
    fn shuffle_up<T>(mask, value: T, delta: u32) -> T { target::shuffle(Shuffle::Up, mask, value, delta) }
    /// The `value` of the lane `delta` above, or its own if there is none.
    fn shuffle_down<T>(mask, value: T, delta: u32) -> T { target::shuffle(Shuffle::Down, mask, value, delta) }
    /// The `value` of the lane whose index differs in the bits of `flip`.
    fn shuffle_xor<T>(mask, value: T, flip: u32) -> T { target::shuffle(Shuffle::Xor, mask, value, flip) }
    /// The mask of the lanes that vote true.
    fn ballot(mask, vote: bool) -> u32 { target::ballot(mask, vote) }
    /// Whether any lane votes true.
    fn any(mask, vote: bool) -> bool { target::ballot(mask, vote) != 0 }
    /// Whether all lanes vote true.
    fn all(mask, vote: bool) -> bool { target::ballot(mask, !vote) == 0 }
    /// The mask of the lanes that hold the same `value`.
    fn match_any(mask, value: u32) -> u32 { target::match_any(mask, value) }
}

/// Combines the lanes' values in lane order, and gives every lane the result.
///
/// # Safety
/// All 32 lanes must make the same call.
#[inline(always)]
#[track_caller]
pub unsafe fn reduce<T: Copy>(value: T, combine: impl Fn(T, T) -> T) -> T {
    // SAFETY: as the caller promises.
    unsafe { shuffle(reduce_groups(value, WARP_SIZE, combine), 0) }
}

/// The largest of the lanes' values, which from sm_80 on is one instruction.
///
/// # Safety
/// All 32 lanes must make the same call.
#[inline(always)]
#[track_caller]
pub unsafe fn max(value: u32) -> u32 {
    // SAFETY: as the caller promises.
    unsafe {
        if target::arch() >= 80 {
            target::warp_reduce(Update::Max, Number::U32, u32::MAX, value)
        } else {
            reduce(value, u32::max)
        }
    }
}

/// Combines the values of each group of `width` neighbouring lanes, a power of two, in lane order.
/// Only the first lane of a group gets the result.
///
/// # Safety
/// All 32 lanes must make the same call.
#[inline(always)]
#[track_caller]
pub unsafe fn reduce_groups<T: Copy>(mut value: T, width: u32, combine: impl Fn(T, T) -> T) -> T {
    for step in 0..WARP_SIZE.ilog2() {
        if 1 << step < width {
            // SAFETY: as the caller promises.
            value = combine(value, unsafe { shuffle_down(value, 1 << step) });
        }
    }
    value
}

/// Combines the values of all lanes up to and including this one.
///
/// # Safety
/// All 32 lanes must make the same call.
#[inline(always)]
#[track_caller]
pub unsafe fn inclusive_scan<T: Copy>(mut value: T, combine: impl Fn(T, T) -> T) -> T {
    let lane = lane_id();
    for step in 0..WARP_SIZE.ilog2() {
        // SAFETY: as the caller promises.
        let before = unsafe { shuffle_up(value, 1 << step) };
        if lane >= 1 << step {
            value = combine(before, value);
        }
    }
    value
}

/// Combines the values of all lanes before this one. Also returns the total of the warp.
///
/// # Safety
/// All 32 lanes must make the same call.
#[inline(always)]
#[track_caller]
pub unsafe fn exclusive_scan<T: Copy>(
    value: T,
    identity: T,
    combine: impl Fn(T, T) -> T,
) -> (T, T) {
    // SAFETY: as the caller promises.
    unsafe {
        let inclusive = inclusive_scan(value, combine);
        let before = shuffle_up(inclusive, 1);
        (if lane_id() == 0 { identity } else { before }, shuffle(inclusive, WARP_SIZE - 1))
    }
}
