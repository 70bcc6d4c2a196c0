//! Sklansky's scan over the lanes of a warp, which combines [from the leaf up](super).

use warpmat_std::prelude::*;

/// Combines the values of every `width`th lane up to and including this one. `width` is a power of two.
///
/// # Safety
/// The warp must call it.
pub unsafe fn scan_lanes<S: Copy>(mut value: S, width: u32, combine: impl Fn(S, S) -> S) -> S {
    let (lane, mut half) = (warp::lane_id(), width);
    while half < WARP_SIZE {
        let last_of_left_half = lane & !(2 * half - width) | (half - width);
        let left = warp::shuffle(value, last_of_left_half);
        if lane & half != 0 {
            value = combine(left, value);
        }
        half *= 2;
    }
    value
}
