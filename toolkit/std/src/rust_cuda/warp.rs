//! Warp operations that take their mask as a number.
//!
//! A shuffle works within groups of `width` lanes, a power of two. It returns the value, and
//! whether its source lay in range; if not, the value is the lane's own.

pub use super::reduction::*;
pub use crate::atomic::Atomic as WarpMatchValue;
use crate::target;
use crate::warp::{Lanes, lane_id};

/// What a shuffle moves: any `Copy` type.
pub trait WarpShuffleValue: Copy {}

impl<T: Copy> WarpShuffleValue for T {}

/// The lanes that happen to run this call together. On the simulator, only the calling one.
#[inline(always)]
pub fn activemask() -> u32 {
    target::active_lanes()
}

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident($($arg:ident: $type:ty)?) $(-> $result:ty)? = $method:ident;)*) => {$(
        $(#[$doc])*
        ///
        /// # Safety
        /// The lanes of `mask`, and no others, must make the same call.
        #[inline(always)]
        #[track_caller]
        pub unsafe fn $name(mask: u32 $(, $arg: $type)?) $(-> $result)? {
            // SAFETY: as the caller promises.
            unsafe { Lanes(mask).$method($($arg)?) }
        }
    )*};
}

operations! {
    /// [`Lanes::sync`].
    sync_warp() = sync;
    /// [`Lanes::all`].
    warp_vote_all(predicate: bool) -> bool = all;
    /// [`Lanes::any`].
    warp_vote_any(predicate: bool) -> bool = any;
    /// [`Lanes::ballot`].
    warp_vote_ballot(predicate: bool) -> u32 = ballot;
}

/// The mask of the lanes whose `value` has the same bits.
///
/// # Safety
/// The lanes of `mask`, and no others, must make the same call.
#[inline(always)]
#[track_caller]
pub unsafe fn warp_match_any<T: WarpMatchValue>(mask: u32, value: T) -> u32 {
    let (lanes, word) = (Lanes(mask), value.to_word());
    // SAFETY: as the caller promises.
    unsafe {
        let alike = lanes.match_any(word as u32);
        if size_of::<T>() == 4 { alike } else { alike & lanes.match_any((word >> 32) as u32) }
    }
}

/// `mask`, if `value` has the same bits in all its lanes.
///
/// # Safety
/// The lanes of `mask`, and no others, must make the same call.
#[inline(always)]
#[track_caller]
pub unsafe fn warp_match_all<T: WarpMatchValue>(mask: u32, value: T) -> Option<u32> {
    // SAFETY: as the caller promises.
    (unsafe { warp_match_any(mask, value) } == mask).then_some(mask)
}

macro_rules! shuffles {
    ($($(#[$doc:meta])* $name:ident($operand:ident) = |$lane:ident, $first:ident, $last:ident| $source:expr;)*) => {$(
        $(#[$doc])*
        ///
        /// # Safety
        /// As for [`Lanes::shuffle`], and `width` must be a power of two up to 32.
        #[inline(always)]
        #[track_caller]
        pub unsafe fn $name<T: Copy>(mask: u32, value: T, $operand: u32, width: u32) -> (T, bool) {
            let lane = lane_id();
            let ($lane, $first, $last) = (lane, lane & !(width - 1), lane | (width - 1));
            let source: Option<u32> = $source;
            // SAFETY: as the caller promises.
            (unsafe { Lanes(mask).shuffle(value, source.unwrap_or(lane)) }, source.is_some())
        }
    )*};
}

shuffles! {
    /// The `value` of lane `index` in this lane's group of `width`.
    warp_shuffle_idx(index) = |_lane, first, last| Some(first | (index & (last - first)));
    /// The `value` of the lane `delta` below in its group of `width`, and whether there is one.
    warp_shuffle_up(delta) = |lane, first, _last| (delta <= lane - first).then(|| lane - delta);
    /// The `value` of the lane `delta` above in its group of `width`, and whether there is one.
    warp_shuffle_down(delta) = |lane, _first, last| (delta <= last - lane).then(|| lane + delta);
    /// The `value` of the lane that differs in the bits of `flip`, unless that is in a later group.
    warp_shuffle_xor(flip) = |lane, _first, last| Some(lane ^ flip).filter(|&other| other <= last);
}
