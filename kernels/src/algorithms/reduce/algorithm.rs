//! The one algorithm behind every reduction of an array, over any axes, in one launch.
//!
//! 1. The elements of each output are cut into batches along one axis (see [`Line`]).
//! 2. A team of threads (see [`Teams`]) takes the batches in turn; each thread folds its own.
//! 3. The team merges its states in a tree.
//! 4. If outputs are too few to fill the card, several blocks share each. They store their states,
//!    and the last to finish merges them, in a fixed order, so results repeat to the bit (see [`Splits`]).
//!
//! Outputs of very few elements take a shorter way (see [`Short`]).

use warpmat_std::prelude::*;

use super::splits::Group;
use super::team::Member;
use super::{CELL, Line, MAX_SHORT, Reducer, Short, Sink, Source, Splits, Teams};
use crate::Indexer;
use crate::indexer::advanced;

pub const THREADS: u32 = 256;

/// The lanes of a reduction of one or two arrays.
pub const LANES: usize = 4;

/// A place is an offset in each of `W` lanes: in the input, then in a second input or among the
/// reduced positions, then in any further inputs. The last two lanes are the algorithm's own.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct ReducePlan<const W: usize = LANES> {
    /// From an output to the place of its elements, and to its offsets in two results. Of short ones it
    /// has only the first of each thread.
    pub outputs: Indexer<W>,
    pub output_count: u64,
    /// From one of an output's batches to the place of its line, and its number there.
    pub batches: Indexer<W>,
    pub batch_count: u64,
    /// The elements that make one output.
    pub count: u64,
    pub line: Line<W>,
    pub teams: Teams,
    /// The groups of outputs that fill a block; at least one.
    pub tiles: Divisor,
    pub splits: Splits,
    /// The batches that a thread folds, at most.
    pub turns: u64,
    pub short: Short<W>,
}

impl<const W: usize> ReducePlan<W> {
    pub fn counters(&self) -> usize {
        self.tiles.get() as usize * self.splits.counters()
    }
}

/// The last parameter of a reduction's kernel.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Job<const W: usize = LANES> {
    pub plan: ReducePlan<W>,
    /// Room for a state per split and output, if there are several splits.
    pub partials: GlobalMut<u8>,
    /// As many as [the plan needs](ReducePlan::counters).
    pub counters: GlobalMut<u32>,
}

/// The body of a kernel for any plan.
///
/// # Safety
/// Every thread must call it, in `tiles * splits` blocks of [`THREADS`]. The plan must describe
/// `source` and `sink`, and the job have the room that its fields name.
#[inline(always)]
pub unsafe fn reduce<R, S, K, const W: usize>(reducer: R, source: S, sink: K, job: Job<W>)
where
    R: Reducer,
    S: Source<W, Item = R::Item>,
    K: Sink<R::Output>,
{
    if job.plan.short.line_len > 0 {
        reduce_short(reducer, source, sink, job.plan);
    } else {
        reduce_in_teams(reducer, source, sink, job);
    }
}

/// # Safety
/// As for [`reduce`], and the outputs must not be short.
#[inline(always)]
pub(super) unsafe fn reduce_in_teams<R: Reducer, const W: usize>(
    reducer: R,
    source: impl Source<W, Item = R::Item>,
    sink: impl Sink<R::Output>,
    job: Job<W>,
) {
    let plan = &job.plan;
    let (split, tile) = plan.tiles.div_rem_u32(block::index());
    let member = plan.teams.member();
    let output = u64::from(tile) * u64::from(plan.teams.per_block) + u64::from(member.team);
    let is_active = member.lane < plan.teams.lanes && output < plan.output_count;
    let is_leader = is_active && member.lane == 0;
    let offsets = plan.outputs.offsets(output);

    let share = Share { plan, origin: offsets, split, member, is_active };
    let mut state = if R::IS_COMMUTATIVE {
        share.fold_interleaved(&reducer, source)
    } else {
        share.fold_in_order(&reducer, source)
    };
    // A loop of up to three turns, so that the tree is compiled once. The state is of 2^`bits` splits.
    let mut bits = 0;
    loop {
        state = plan.teams.merge(&reducer, member, state);
        if plan.splits.are_within(bits) {
            break;
        }
        // Worked out afresh, it takes up no register meanwhile.
        let (split, _) = plan.tiles.div_rem_u32(thread::opaque(block::index()));
        let partials = job.partials.cast::<R::State>().at(output);
        if is_leader {
            partials.store(u64::from(split >> bits << bits) * plan.output_count, state);
        }
        let group = plan.splits.group_of(split, bits);
        let counter = job.counters.at(group.counter * plan.tiles.get() as u32 + tile);
        if !grid::is_last_to_arrive(counter, group.len) {
            return;
        }
        state = share.merge_partials(&reducer, partials, group);
        bits += plan.splits.group_bits;
    }
    if is_leader {
        sink.store([offsets[W - 2], offsets[W - 1]], reducer.finish(state, plan.count));
    }
}

/// # Safety
/// As for [`reduce`], and the outputs must be short.
#[inline(always)]
pub(super) unsafe fn reduce_short<R: Reducer, S: Source<W, Item = R::Item>, const W: usize>(
    reducer: R,
    source: S,
    sink: impl Sink<R::Output>,
    plan: ReducePlan<W>,
) {
    let thread = grid::thread_index();
    if thread >= plan.output_count {
        return;
    }
    plan.short.for_each_line(source, (thread, plan.outputs.offsets(thread)), |results, line| {
        let state = if const { S::CELLS_PER_LINE == 1 } || line.len <= CELL as u32 {
            reducer.of_batch(line.batch::<CELL>())
        } else if const { super::needs::cells_per_line::<R, S, W>() == 2 }
            || line.len <= 2 * CELL as u32
        {
            reducer.of_batch(line.batch::<{ 2 * CELL }>())
        } else {
            reducer.of_batch(line.batch::<MAX_SHORT>())
        };
        sink.store(results, reducer.finish(state, line.len.into()));
    });
}

/// One thread's part in one output.
struct Share<'a, const W: usize> {
    plan: &'a ReducePlan<W>,
    origin: [i64; W],
    split: u32,
    member: Member,
    is_active: bool,
}

impl<const W: usize> Share<'_, W> {
    /// This thread's place among all that work on the output.
    #[inline]
    fn rank(&self) -> u64 {
        u64::from(self.split * self.plan.teams.lanes + self.member.lane)
    }

    /// # Safety
    /// `batch` must be one of the output's, in the source that the plan describes.
    #[inline]
    unsafe fn fold_batch<R: Reducer>(
        &self,
        reducer: &R,
        source: impl Source<W, Item = R::Item>,
        state: R::State,
        batch: u64,
    ) -> R::State {
        let line = self.plan.batches.offsets(batch);
        self.plan.line.fold(reducer, source, state, advanced(self.origin, line, 1), line[W - 1])
    }

    /// Neighbouring threads take neighbouring batches, and all move on together.
    ///
    /// # Safety
    /// The plan must describe `source`.
    #[inline(always)]
    unsafe fn fold_interleaved<R: Reducer>(
        &self,
        reducer: &R,
        source: impl Source<W, Item = R::Item>,
    ) -> R::State {
        let threads = u64::from(self.plan.splits.count * self.plan.teams.lanes);
        let (mut state, mut batch) = (reducer.identity(), self.rank());
        while self.is_active && batch < self.plan.batch_count {
            state = self.fold_batch(reducer, source, state, batch);
            batch += threads;
        }
        state
    }

    /// The lanes of a team that share a warp take a run of batches, and merge after every turn.
    ///
    /// # Safety
    /// The warp must call it, and the plan describe `source`.
    #[inline]
    unsafe fn fold_in_order<R: Reducer>(
        &self,
        reducer: &R,
        source: impl Source<W, Item = R::Item>,
    ) -> R::State {
        let width = self.plan.teams.lanes_in_warp();
        let place = u64::from(self.member.lane & (width - 1));
        let first = (self.rank() - place) * self.plan.turns + place;
        let mut state = reducer.identity();
        for turn in 0..self.plan.turns {
            let batch = first + turn * u64::from(width);
            let mut own = reducer.identity();
            if self.is_active && batch < self.plan.batch_count {
                own = self.fold_batch(reducer, source, own, batch);
            }
            let of_turn = warp::reduce_groups(own, width, |a, b| reducer.merge(a, b));
            if place == 0 {
                state = reducer.merge(state, of_turn);
            }
        }
        state
    }

    /// Merges this lane's run of the states of a `group`.
    ///
    /// # Safety
    /// `partials` must be this output's, and all those states be stored.
    #[inline]
    unsafe fn merge_partials<R: Reducer>(
        &self,
        reducer: &R,
        partials: GlobalMut<R::State>,
        group: Group,
    ) -> R::State {
        let run = group.len.div_ceil(self.plan.teams.lanes.max(1));
        let (mut state, mut next) = (reducer.identity(), self.member.lane * run);
        let end = group.len.min(next + run);
        while self.is_active && next < thread::opaque(end) {
            let split = u64::from(group.first + (next << group.spacing_bits));
            state = reducer.merge(state, partials.load_from_l2(split * self.plan.output_count));
            next += 1;
        }
        state
    }
}
