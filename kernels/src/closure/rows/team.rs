//! The threads that share a row: some neighbouring lanes of a warp, or a whole block.

use warpmat_std::prelude::*;
use warpmat_std::warp::Lanes;

use crate::array::from_fn;
use crate::closure::{Field, Offset, Run, Variant};
use crate::ops::reducers::Reducer;

/// Leaves a thread 128 registers.
pub const MAX_THREADS: u32 = 512;
/// The elements of a pack.
pub const PACK: usize = 4;
pub const MAX_PACKS: usize = 8;

/// A team has 2 to this power of lanes.
pub const LANE_BITS: Field = Field::DEPTH.next(4);
/// The packs of a lane. Unless the row is streamed, they cover it, and only the last may overhang.
pub const PACKS: Field = LANE_BITS.next(4);
pub const IS_STREAMED: Field = PACKS.next(1);

#[derive(Clone, Copy)]
pub struct Team {
    pub(super) variant: Variant,
    pub(super) lane: u32,
    /// That of the row.
    pub(super) len: u64,
}

/// One pack of one lane.
#[derive(Clone, Copy)]
pub struct Place {
    /// Its number among the lane's packs.
    pub(super) pack: usize,
    /// The index in the row of the lane's first element, and how far each of the pack's lies from that.
    /// One that is there stands in for one that is not.
    start: i64,
    further: [i64; PACK],
    /// How many are there.
    pub(super) count: u32,
}

impl Place {
    #[inline(always)]
    pub(super) fn index(self, i: usize) -> u64 {
        (self.start + self.further[i]) as u64
    }
}

impl Team {
    /// This thread's team, and its number.
    #[inline(always)]
    pub(super) fn of_thread(variant: Variant, len: u64) -> (Self, u64) {
        let (bits, thread) = (variant.get(LANE_BITS), grid::thread_index());
        (Self { variant, lane: thread as u32 & ((1 << bits) - 1), len }, thread >> bits)
    }

    #[inline(always)]
    fn lanes(self) -> u32 {
        1 << self.variant.get(LANE_BITS)
    }

    #[inline(always)]
    pub(super) fn is_streamed(self) -> bool {
        self.variant.has(IS_STREAMED)
    }

    /// Where the lane's part would start, if the parts lay end to end.
    #[inline(always)]
    pub(super) fn share(self) -> u64 {
        (self.lane * self.variant.get(PACKS) * PACK as u32).into()
    }

    /// The lane's `pack`th pack from the element `first` on. Neighbouring lanes have neighbouring packs if
    /// those are aligned, and else neighbouring elements.
    #[inline(always)]
    fn place(self, first: u64, pack: usize) -> Place {
        let is_packed = self.variant.has(Field::IS_PACKED);
        let (own, spacing) =
            if is_packed { (self.lane * PACK as u32, 1) } else { (self.lane, self.lanes()) };
        let start = (first + u64::from(own)) as i64;
        let further =
            |i: usize| i64::from((pack * PACK) as u32 * self.lanes() + i as u32 * spacing);
        let mut place = Place { pack, start, further: from_fn(further), count: PACK as u32 };
        if self.is_streamed() | (pack as u32 + 1 == self.variant.get(PACKS)) {
            let is_there =
                |i: usize| start + further(if is_packed { 0 } else { i }) < self.len as i64;
            let stand_in = |i: usize| if is_packed { i as i64 - start } else { -start };
            place.further = from_fn(|i| if is_there(i) { further(i) } else { stand_in(i) });
            place.count = (0..PACK).map(|i| u32::from(is_there(i))).sum();
        }
        place
    }

    /// Shows `visit` the packs that a lane holds at once, from the element `first` on.
    #[inline(always)]
    pub(super) fn for_each_held(self, first: u64, mut visit: impl FnMut(Place)) {
        for pack in 0..MAX_PACKS {
            if (pack as u32) < self.variant.get(PACKS) {
                visit(self.place(first, pack));
            }
        }
    }

    /// Shows `visit` all of this lane's packs.
    #[inline(always)]
    pub(super) fn for_each(self, mut visit: impl FnMut(Place)) {
        let mut first = 0;
        loop {
            self.for_each_held(first, &mut visit);
            first += u64::from(self.variant.get(PACKS) * PACK as u32 * self.lanes());
            if !self.is_streamed() || first >= self.len {
                break;
            }
        }
    }

    /// The pack's elements in a lane of the launch, which has this start and this stride.
    #[inline(always)]
    pub(super) fn run(
        self,
        place: Place,
        lane: usize,
        (start, step): (i64, i64),
    ) -> Run<impl Fn(usize) -> Offset> {
        let (variant, is_packed) = (self.variant, self.variant.has(Field::IS_PACKED));
        Run {
            variant,
            lane,
            is_packed,
            offset: move |i: usize| Offset {
                shared: start + place.start * step,
                own: place.further[i] * step,
            },
        }
    }

    /// The first lane and all lanes of a team that is no more than a warp.
    #[inline(always)]
    fn within_warp(self) -> (u32, Lanes) {
        let lanes = self.lanes();
        let leader = warp::lane_id() & !(lanes - 1);
        (leader, Lanes(if lanes == WARP_SIZE { u32::MAX } else { ((1 << lanes) - 1) << leader }))
    }

    /// # Safety
    /// All lanes of the team must make this call.
    #[inline(always)]
    pub(super) unsafe fn meet(self) {
        if self.lanes() > WARP_SIZE { thread::sync_threads() } else { self.within_warp().1.sync() }
    }

    /// Gives every lane the states of all, merged.
    ///
    /// # Safety
    /// All lanes of the team must make the same call.
    #[inline(always)]
    pub(super) unsafe fn merge<R: Reducer>(self, reducer: &R, mut state: R::State) -> R::State {
        let lanes = self.lanes();
        if lanes > WARP_SIZE {
            return block::reduce(state, reducer.identity(), |a, b| reducer.merge(a, b));
        }
        let (leader, team) = self.within_warp();
        for step in 0..WARP_SIZE.ilog2() {
            if 1 << step < lanes {
                state = reducer.merge(state, team.shuffle_xor(state, 1 << step));
            }
        }
        if lanes > 1 { team.shuffle(state, leader) } else { state }
    }
}
