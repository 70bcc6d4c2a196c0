//! Chooses how a reduction is cut into batches, teams and blocks.

use warpmat_kernels::algorithms::reduce::{
    Access, CELL, Line, MAX_CELLS, Needs, ReducePlan, Short, THREADS, Teams,
};
use warpmat_std::Divisor;
use warpmat_std::warp::WARP_SIZE;

use super::short::share_out;
use super::splits::{TURNS, WAVES, splits};
use crate::device::Limits;
use crate::layout::Walk;

// Tuned on an H100.
/// The columns that a block reduces side by side.
const TILE_COLUMNS: usize = 64;
/// Within so many turns, blocks that share lines of the cache keep in step. Half as many columns then leave less to merge.
const BRIEF_TURNS: usize = 16;
/// Runs of memory this long are worth fetching ahead in.
const DENSE_RUN_BYTES: usize = 1024;
/// Memory is fetched in pieces of this size anyway, so a smaller gap does not end a run.
const GAP_BYTES: usize = 32;
const CACHE_LINE_BYTES: usize = 128;
/// A line with fewer batches gains less from packs than its edges cost.
const BATCHES_FOR_EDGES: usize = 32;
/// With fewer in a line, a thread can take them all before the cache drops what they share.
const MANY_BATCHES: usize = 6;

const BLOCK: usize = THREADS as usize;
const WARP: usize = WARP_SIZE as usize;

/// Where the elements and results are, with strides in the order that [`ReducePlan`] has them.
pub(in crate::engine) struct Problem<const W: usize> {
    /// In memory order.
    pub kept: Walk<W>,
    /// In row-major order.
    pub reduced: Walk<W>,
    /// For each lane that is read from memory, where it starts, counted in its elements.
    pub starts: [Option<isize>; W],
}

impl<const W: usize> Problem<W> {
    pub fn plan(mut self, needs: Needs, limits: Limits) -> ReducePlan<W> {
        if needs.is_commutative {
            self.reduced = self.reduced.in_memory_order();
        }
        let line_axis = self.line_axis(needs);
        let along = self.reduced.axes().nth(line_axis).unwrap_or((1, [0; W]));
        let access = self.access(line_axis, along, needs);
        let line = Line::new(along, access, (needs.slots, needs.pack), needs.is_commutative);
        let numbered = (line.batches(), std::array::from_fn(|lane| (lane == W - 1).into()));
        let batches = self.reduced.axes().enumerate();
        let batches = Walk::from_axes(
            batches.map(|(axis, it)| if axis == line_axis { numbered } else { it }),
        );
        let resident = limits.multiprocessors * needs.min_blocks;
        let (kept, short) = if self.is_short(access, needs) && self.kept.size() > resident * BLOCK {
            share_out(self.kept, along, needs.cells, resident * BLOCK)
        } else {
            (self.kept, Short::NONE)
        };
        let (outputs, count) = (kept.size(), self.reduced.size());
        let batch_count = if count == 0 { 0 } else { batches.size() };

        // Outputs that are too few to fill the card get a thread for every batch.
        let lanes_to_fill = (resident * BLOCK / outputs.max(1)).min(batch_count);
        let lanes_for_waves =
            (WAVES * resident * BLOCK / outputs.max(1)).min(2 * batch_count / TURNS);
        let lanes_for_waves = if self.columns().is_none() { lanes_for_waves } else { 0 };
        let lanes = (batch_count / TURNS).max(lanes_to_fill).max(lanes_for_waves).clamp(1, BLOCK);
        let teams = match self.columns() {
            _ if short.line_len > 0 => Teams::along_rows(1),
            Some(columns) => {
                let lanes = lanes.max(lanes_for_narrow(columns * needs.element_bytes, batch_count));
                let is_brief =
                    batch_count.saturating_mul(outputs) <= BRIEF_TURNS * resident * BLOCK;
                let tile_columns = TILE_COLUMNS >> u32::from(is_brief);
                column_teams(columns, tile_columns, lanes, resident * BLOCK / outputs.max(1))
            }
            None => row_teams(lanes, batch_count, (access, along.1[0].abs() > 1), needs),
        };
        let tiles = outputs.div_ceil(teams.per_block as usize);
        let turns = batch_count.div_ceil(teams.lanes as usize);
        let splits = splits(outputs, teams, turns, needs, limits);
        ReducePlan {
            outputs: kept.indexer(),
            output_count: outputs as u64,
            batches: batches.indexer(),
            batch_count: batch_count as u64,
            count: count as u64,
            line,
            teams,
            tiles: Divisor::new(tiles as u64),
            splits,
            turns: (turns as u64).div_ceil(splits.count.into()),
            short,
        }
    }

    /// Whether an output is one line that a thread can load at once. Longer ones gain more from packs.
    fn is_short(&self, access: Access, needs: Needs) -> bool {
        let longest =
            CELL * needs.cells_per_line.min(if access == Access::Packs { 2 } else { MAX_CELLS });
        self.reduced.axes().len() <= 1 && (1..=longest).contains(&self.reduced.size())
    }

    /// The reduced axis that batches run along: the innermost that fills over half of one, or else
    /// the longest.
    fn line_axis(&self, needs: Needs) -> usize {
        let lens = self.reduced.axes().map(|(len, _)| len.min(needs.slots / 2 + 1));
        let best =
            lens.enumerate().max_by_key(|&(_, len)| if needs.is_commutative { len } else { 0 });
        best.map_or(0, |(axis, _)| axis)
    }

    fn access(
        &self,
        line_axis: usize,
        (len, strides): (usize, [isize; W]),
        needs: Needs,
    ) -> Access {
        let pack = needs.pack as isize;
        let reduced = self.reduced.axes().enumerate().filter(|&(axis, _)| axis != line_axis);
        let across = self.kept.axes().chain(reduced.map(|(_, axis)| axis));
        // All the steps from one line to another, starting from address zero.
        let steps =
            across.map(|(_, strides)| strides).chain([self.starts.map(|it| it.unwrap_or(0))]);
        let is_in_step = |lane: usize| match strides[lane] {
            1 => steps.clone().all(|step| (step[0] - step[lane]) % pack == 0),
            _ => needs.mixes_accesses,
        };
        let are_in_step = (1..W).filter(|&lane| self.starts[lane].is_some()).all(is_in_step);
        if pack > 1 && strides[0] == 1 && are_in_step {
            if len % needs.pack == 0 && steps.clone().all(|step| step[0] % pack == 0) {
                return Access::Packs;
            } else if len >= BATCHES_FOR_EDGES * needs.slots {
                return Access::PacksAndEdges;
            }
        }
        if self.is_dense(needs) { Access::DenseElements } else { Access::Elements }
    }

    /// Whether the input lies in long runs of memory.
    fn is_dense(&self, needs: Needs) -> bool {
        let kept = self.kept.axes().map(|(len, strides)| (len, [strides[0]]));
        let reduced = self.reduced.axes().map(|(len, strides)| (len, [strides[0]]));
        let axes = Walk::from_axes(kept.chain(reduced)).in_memory_order();
        let run = axes.axes().rev().fold(needs.element_bytes, |run, (len, [stride])| {
            let step = stride.unsigned_abs() * needs.element_bytes;
            if step <= run + GAP_BYTES { run + step * len.saturating_sub(1) } else { run }
        });
        run >= DENSE_RUN_BYTES
    }

    /// The length of the innermost axis in memory, if it is kept.
    fn columns(&self) -> Option<usize> {
        let (len, kept) = self.kept.axes().next_back()?;
        let mut reduced = self.reduced.axes().map(|(_, strides)| strides[0].unsigned_abs());
        reduced.all(|other| other == 0 || kept[0].unsigned_abs() < other).then_some(len)
    }
}

/// At least `lanes` an output, and enough that together they read whole lines of the cache.
fn row_teams(
    lanes: usize,
    batches: usize,
    (access, is_stepped): (Access, bool),
    needs: Needs,
) -> Teams {
    let neighbours = if access == Access::Packs {
        (CACHE_LINE_BYTES / (needs.pack * needs.element_bytes)).min(batches)
    } else {
        // A thread that takes several batches comes back to lines that the cache may have dropped. That is still
        // worth it where merging costs more than loading, or a few batches are half empty.
        let is_narrow = needs.element_bytes < size_of::<u32>();
        let takes_two = is_narrow || needs.is_dear_to_merge() || batches < MANY_BATCHES;
        let threads = match is_stepped {
            true => batches.next_power_of_two() >> u32::from(is_narrow),
            false => batches >> u32::from(takes_two),
        };
        (CACHE_LINE_BYTES / needs.element_bytes).min(WARP).min(threads)
    };
    let neighbours = 1 << neighbours.max(1).ilog2();
    Teams::along_rows(lanes.next_power_of_two().max(neighbours) as u32)
}

/// Rows of so few bytes share lines of the cache, which neighbouring batches must then read at the same time.
fn lanes_for_narrow(row_bytes: usize, batches: usize) -> usize {
    if row_bytes >= CACHE_LINE_BYTES || batches < MANY_BATCHES {
        return 1;
    }
    1 << (2 * CACHE_LINE_BYTES / row_bytes.max(1)).min(batches).ilog2()
}

/// Even tiles of the columns, widened if there is work for no more than `lanes` an output, or if with the lanes
/// `that_fit` the card all blocks then run at once.
fn column_teams(columns: usize, tile_columns: usize, lanes: usize, that_fit: usize) -> Teams {
    let width = columns.div_ceil((columns / tile_columns).max(1));
    let width = width.max(BLOCK / lanes.next_power_of_two());
    let widens = (1..(BLOCK / width).min(BLOCK / TILE_COLUMNS)).contains(&that_fit)
        && columns >= TILE_COLUMNS;
    Teams::down_columns(if widens { BLOCK / that_fit } else { width } as u32)
}

#[cfg(test)]
mod tests {
    use warpmat_kernels::ops::reducers::Sum;
    use warpmat_std::Global;

    use super::super::splits::MAX_SCRATCH_BYTES;
    use super::*;
    use crate::Device;

    /// The sums of `outputs` rows of `len` floats, or of such columns.
    fn plan(outputs: usize, len: usize, by_rows: bool, limits: Limits) -> ReducePlan {
        let (across, along) = if by_rows { (len as isize, 1) } else { (1, outputs as isize) };
        let kept = Walk::from_axes([(outputs, [across, 0, 1, 1])]);
        let problem = Problem {
            kept,
            reduced: Walk::from_axes([(len, [along, 0, 0, 0])]),
            starts: [Some(64), None, None, None],
        };
        problem.plan(Needs::of::<Sum<f32>, Global<f32>, 4>(), limits)
    }

    #[test]
    fn every_batch_has_a_thread_and_the_scratch_is_bounded() {
        let sizes = [1, 3, 100, 4097, 1 << 20];
        for (limits, outputs, len) in Limits::of_all_cards()
            .flat_map(|card| sizes.map(|it| (card, it)))
            .flat_map(|(card, outputs)| sizes.map(|len| (card, outputs, len)))
        {
            for plan in [true, false].map(|by_rows| plan(outputs, len, by_rows, limits)) {
                let threads = u64::from(plan.splits.count * plan.teams.lanes);
                assert!(threads * plan.turns >= plan.batch_count, "{plan:?}");
                let places = plan.tiles.get() * u64::from(plan.teams.per_block);
                assert!(places >= plan.output_count, "{plan:?}");
                let states = plan.splits.count as usize * outputs * size_of::<f64>();
                let has_room = states <= MAX_SCRATCH_BYTES && plan.counters() <= Device::COUNTERS;
                assert!(plan.splits.count == 1 || has_room, "{plan:?}");
                assert!(plan.splits.count <= 1 << (2 * plan.splits.group_bits), "{plan:?}");
            }
        }
    }

    #[test]
    fn the_lanes_of_many_narrow_matrices_read_neighbouring_rows() {
        let lanes = |rows: usize| {
            let kept = [(1 << 20, [3 * rows as isize, 0, 3, 3]), (3, [1, 0, 1, 1])];
            let problem = Problem {
                kept: Walk::from_axes(kept),
                reduced: Walk::from_axes([(rows, [3, 0, 0, 0])]),
                starts: [Some(0), None, None, None],
            };
            let h100 = Limits::of(crate::device::Model::H100);
            problem.plan(Needs::of::<Sum<f32>, Global<f32>, 4>(), h100).teams.lanes
        };
        assert_eq!([40, 119, 300].map(lanes), [1, 8, 16]);
    }

    #[test]
    fn the_many_blocks_of_long_columns_merge_in_groups() {
        let h100 = Limits::of(crate::device::Model::H100);
        let merges =
            |plan: ReducePlan| (plan.splits.count, 1 << plan.splits.group_bits, plan.counters());
        assert_eq!(merges(plan(63, 9000, false, h100)), (70, 16, 6));
        assert_eq!(merges(plan(63, 4000, false, h100)), (31, 32, 1));
    }

    #[test]
    fn one_long_sum_fills_each_card_once() {
        for limits in Limits::of_all_cards() {
            assert_eq!(
                plan(1, 1 << 28, true, limits).splits.count as usize,
                4 * limits.multiprocessors
            );
        }
    }
}
