//! How the threads of a block are shared among outputs.

use warpmat_std::prelude::*;

use super::{Reducer, THREADS};

/// Each output has a team of lanes. Neighbouring threads read neighbouring memory: they are lanes
/// of one team when rows are reduced, and belong to neighbouring teams when columns are.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Teams {
    pub lanes: u32,
    pub per_block: u32,
    lanes_are_neighbours: bool,
    /// The number of lanes or of teams, whichever are neighbours.
    neighbours: Divisor,
}

/// A thread's place. Those left over have a `lane` past the last.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub team: u32,
    pub lane: u32,
}

impl Teams {
    /// Teams of `lanes` neighbours, a power of two.
    pub fn along_rows(lanes: u32) -> Self {
        let neighbours = Divisor::new(lanes.into());
        Self { lanes, per_block: THREADS / lanes, lanes_are_neighbours: true, neighbours }
    }

    /// `per_block` teams side by side.
    pub fn down_columns(per_block: u32) -> Self {
        let neighbours = Divisor::new(per_block.into());
        Self { lanes: THREADS / per_block, per_block, lanes_are_neighbours: false, neighbours }
    }

    #[inline]
    pub(crate) fn member(&self) -> Member {
        let (far, near) = self.neighbours.div_rem_u32(thread::thread_idx_x());
        let (team, lane) = if self.lanes_are_neighbours { (far, near) } else { (near, far) };
        Member { team, lane }
    }

    /// How many lanes of a team can reach each other by shuffles.
    #[inline]
    pub(super) fn lanes_in_warp(&self) -> u32 {
        if self.lanes_are_neighbours { self.lanes.min(WARP_SIZE) } else { 1 }
    }

    /// Gives lane 0 of each team the states of all its lanes, merged in order.
    ///
    /// # Safety
    /// The block must call it, with a barrier between two calls.
    #[inline]
    pub(crate) unsafe fn merge<R: Reducer>(
        &self,
        reducer: &R,
        Member { lane, .. }: Member,
        mut state: R::State,
    ) -> R::State {
        let slots = shared![R::State; THREADS].at(thread::thread_idx_x());
        let next_lane = if self.lanes_are_neighbours { 1 } else { self.per_block };
        let mut step = 1;
        while step < self.lanes {
            let in_pair = lane & (2 * step - 1);
            let receives = in_pair == 0 && lane + step < self.lanes;
            let mut later = state;
            if step < self.lanes_in_warp() {
                later = warp::shuffle_down(state, step);
            } else {
                // A lane sends only once, so no slot is overwritten.
                if in_pair == step {
                    slots.store(0, state);
                }
                block::sync();
                if receives {
                    later = slots.load(step * next_lane);
                }
            }
            if receives {
                state = reducer.merge(state, later);
            }
            step *= 2;
        }
        state
    }
}
