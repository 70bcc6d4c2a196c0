//! A segmented scan over the threads of a block.

use warpmat_std::prelude::*;

use super::THREADS;
use crate::algorithms::scan::Running;

const WARPS: u32 = THREADS / WARP_SIZE;

/// What the threads before this one leave to the segment that is open where it starts. It merges
/// less often than [`block::exclusive_scan`] would.
///
/// # Safety
/// The block must call it, with a barrier between two calls.
pub unsafe fn carry_in<S: Copy>(
    own: Running<S>,
    identity: S,
    merge: impl Fn(S, S) -> S,
) -> Running<S> {
    let of_warps = shared![Running<S>; WARPS];
    let lane = warp::lane_id();
    let restarts = warp::ballot(own.restarts != 0);

    // A lane gathers from as far back as the last boundary. Short segments need few steps, or none.
    let reach = (restarts << (WARP_SIZE - 1 - lane)).leading_zeros().min(lane);
    let (mut state, mut step) = (own.state, 1);
    while warp::any(reach >= step) {
        let earlier = warp::shuffle_up(state, step);
        if reach >= step {
            state = merge(earlier, state);
        }
        step *= 2;
    }
    if lane == WARP_SIZE - 1 {
        of_warps.store(block::warp_index(), Running { state, restarts });
    }
    let in_warp = warp::shuffle_up(state, 1);
    block::sync();

    let mut before = Running {
        state: if lane == 0 { identity } else { in_warp },
        restarts: restarts & warp::lanes_below(),
    };
    let mut warp = block::warp_index();
    while warp > 0 && before.restarts == 0 {
        warp -= 1;
        before = of_warps.load(warp).then(before, &merge);
    }
    before
}
