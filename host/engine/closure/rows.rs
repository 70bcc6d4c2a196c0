//! Shares the rows of a row program among teams.

use warpmat_kernels::closure::rows::{
    self as kernels, IS_STREAMED, LANE_BITS, MAX_PACKS, MAX_THREADS, Normalisation, PACK, PACKS,
    Plan, RowOf, RowParameters,
};
use warpmat_kernels::closure::{Both, Field, Launch, MAX_RESULTS, Options, Report, Variant};
use warpmat_std::warp::WARP_SIZE;

use super::map::{addresses, checked};
use super::results::{Fresh, Output};
use super::{Binder, Bound, Compiled, Kind, Outputs, Values};
use crate::device::Grid;
use crate::engine::{Erased, SECTOR_BYTES, Shipped};
use crate::layout::{Layout, Walk};
use crate::{ArrayRef, Axis, Floating, Rank, RankMarker, Result};

// Tuned on an H100.
/// The packs that a lane should hold, to keep enough loads in flight and make up for merging.
const USUAL_PACKS: usize = 4;
/// The longest rows that one lane and that two write well, element by element. Their stores reach parts of sectors.
const LONGEST_FOR_ONE: usize = 6;
const LONGEST_FOR_TWO: usize = 16;
/// What a lane has registers for.
const HELD_BYTES: usize = 256;
/// The block of teams that are no more than a warp.
const THREADS: usize = 128;
/// Adding up more rows in their own precision would err by more than a sum may.
const MAX_ROWS_PER_SUM: usize = 32;
/// The threads that keep a multiprocessor busy.
const BUSY_THREADS: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Team {
    lanes: usize,
    packs: usize,
    is_streamed: bool,
}

impl Team {
    /// For rows of `len` elements, each of which takes `bytes` of registers.
    fn new(len: usize, bytes: usize) -> Self {
        let (packs, most) =
            (len.div_ceil(PACK), (HELD_BYTES / (PACK * bytes.max(1))).clamp(1, MAX_PACKS));
        let usual = USUAL_PACKS.min(most);
        // A warp merges without barriers, so it takes all that it can.
        let limit = if packs <= WARP_SIZE as usize * most { WARP_SIZE } else { MAX_THREADS };
        let lanes = packs.div_ceil(usual).next_power_of_two().min(limit as usize);
        let is_streamed = packs > lanes * most;
        Self { lanes, packs: if is_streamed { usual } else { packs.div_ceil(lanes) }, is_streamed }
    }

    /// With enough lanes to write such a row along memory, in elements of so many `bytes`.
    fn writing(self, len: usize, bytes: usize, is_packed: bool) -> Self {
        let lanes = match is_packed {
            true if len > PACK && len * bytes > SECTOR_BYTES => 2,
            false if len > LONGEST_FOR_TWO => 4,
            false if len > LONGEST_FOR_ONE => 2,
            _ => 1,
        };
        if lanes > self.lanes {
            Self { lanes, packs: len.div_ceil(lanes * PACK), ..self }
        } else {
            self
        }
    }
}

impl<P: RowParameters> Bound<'_, P> {
    fn shape_of_calls(&self) -> &[usize] {
        self.positions.shape().split_last().map_or(&[], |(_, leading)| leading)
    }

    fn row_len(&self) -> usize {
        self.positions.shape().last().copied().unwrap_or(1)
    }

    /// With `rows_per_team`, the outputs are contiguous and take a sum from each team.
    fn plan_rows<const W: usize>(
        &self,
        team: Team,
        outputs: &[Output],
        rows_per_team: Option<usize>,
    ) -> Result<(Grid, Variant, Plan<W>)> {
        let (op, shape, row_len) = (self.op, self.positions.shape(), self.row_len());
        let last = shape.len() - 1;
        let layout_of = |output: &Output| match (rows_per_team, output.is_row) {
            (Some(_), _) => Layout::row_major(op, &[row_len])?.broadcast(op, shape),
            (None, true) => Ok(output.array.layout),
            (None, false) => output.array.layout.repeated_at(op, Axis(last), row_len),
        };
        let results = outputs.iter().map(layout_of).collect::<Result<Vec<_>>>()?;
        let layouts = self.layouts::<W>(self.leader(), W - MAX_RESULTS, &results);
        let steps = layouts.each_ref().map(|layout| layout.strides()[last]);
        let rows =
            Walk::new(layouts.map(|layout| layout.without_axis(last)).each_ref()).in_memory_order();
        let plan = Plan {
            rows: rows.indexer(),
            row_count: rows.size() as u64,
            row_len: row_len as u64,
            steps: steps.map(|step| step as i64),
            rows_per_team: rows_per_team.unwrap_or(1) as u64,
            results: addresses(outputs),
        };
        let is_packed =
            row_len.is_multiple_of(PACK) && self.is_packed(&layouts, &rows, steps, PACK);
        let is_along = |output: &&Output| {
            output.is_row
                && rows_per_team.is_none()
                && output.array.layout.strides()[last].abs() == 1
        };
        let team = (outputs.iter().filter(is_along))
            .fold(team, |team, output| team.writing(row_len, output.array.bytes(), is_packed));
        let variant = (self.variant(&steps))
            .with(Field::IS_PACKED, is_packed)
            .with(Field::DEPTH, plan.rows.depth())
            .with(LANE_BITS, team.lanes.ilog2())
            .with(PACKS, team.packs as u32)
            .with(IS_STREAMED, team.is_streamed);
        let threads = if team.lanes > WARP_SIZE as usize { team.lanes } else { THREADS };
        let blocks =
            rows.size().div_ceil(rows_per_team.unwrap_or(1)).div_ceil(threads / team.lanes);
        Ok((Grid::of_blocks(blocks, threads as u32), variant, plan))
    }
}

impl<P: RowParameters, const W: usize> Compiled<P, Plan<W>> {
    pub(crate) fn rows<V: Values<true>, R: RankMarker>(
        &self,
        bound: &Bound<'_, P>,
    ) -> Result<V::Arrays<R>> {
        let fresh = self.fresh(bound, bound.shape_of_calls(), bound.positions.shape());
        // SAFETY: the arrays are new, and the kernel writes all of each.
        unsafe {
            V::written_by::<R>(fresh, |outputs| {
                self.run::<V>(bound, Team::new(bound.row_len(), P::ROW_BYTES), outputs, None)
            })
        }
    }

    pub(crate) fn rows_into<V: Values<true>>(
        &self,
        bound: &Bound<'_, P>,
        outputs: &mut impl Outputs<V, true>,
    ) -> Result<()> {
        let outputs = checked(bound, outputs.outputs(), bound.shape_of_calls())?;
        // SAFETY: they have the right shapes, and their borrows keep them apart.
        unsafe { self.run::<V>(bound, Team::new(bound.row_len(), P::ROW_BYTES), &outputs, None) }
    }

    /// For each result, sums of a few rows each, along a new first axis. The program must sum.
    pub(crate) fn partial_sums<V: Values<true>>(
        &self,
        bound: &Bound<'_, P>,
    ) -> Result<V::Arrays<Rank<1>>> {
        let summed: usize =
            self.facts::<V>(&bound.device, Options::NONE)?.result_bytes.iter().sum();
        let (team, rows) = (
            Team::new(bound.row_len(), P::ROW_BYTES + summed),
            bound.shape_of_calls().iter().product::<usize>(),
        );
        let busy_teams =
            (bound.device.limits().multiprocessors * BUSY_THREADS).div_ceil(team.lanes);
        let rows_per_team = (rows / busy_teams).clamp(1, MAX_ROWS_PER_SUM);
        let shape = [rows.div_ceil(rows_per_team), bound.row_len()];
        let fresh = self.fresh(bound, &shape[..1], &shape);
        // SAFETY: the arrays are new, with a sum for each team.
        unsafe {
            V::written_by::<Rank<1>>(fresh, |outputs| {
                self.run::<V>(bound, team, outputs, Some(rows_per_team))
            })
        }
    }

    fn fresh<'a>(
        &self,
        bound: &'a Bound<'_, P>,
        shape: &'a [usize],
        shape_of_rows: &'a [usize],
    ) -> Fresh<'a> {
        Fresh {
            op: bound.op,
            device: &bound.device,
            shape,
            shape_of_rows,
            may_stay_unwritten: self.may_panic(&bound.device),
        }
    }

    /// # Safety
    /// There must be an output for each of `V`, as [`Bound::plan_rows`] takes them, apart from every argument.
    unsafe fn run<V: Values<true>>(
        &self,
        bound: &Bound<'_, P>,
        team: Team,
        outputs: &[Output],
        rows_per_team: Option<usize>,
    ) -> Result<()> {
        self.facts::<V>(&bound.device, Options::NONE)?;
        let (grid, variant, plan) = bound.plan_rows(team, outputs, rows_per_team)?;
        // SAFETY: as the caller promises.
        unsafe { self.launch(bound, grid, variant, plan) }
    }
}

/// Whether a team holds rows of `len` elements of this size, and so reads them once.
pub(crate) fn holds_rows(len: usize, bytes: usize) -> bool {
    !Team::new(len, bytes).is_streamed
}

/// Runs one of the library's row programs along the last axis of two arrays of one shape.
pub(crate) fn normalise<N: Normalisation, T: Floating>(
    op: &'static str,
    input: &ArrayRef<T>,
    output: &mut ArrayRef<T>,
) -> Result<()> {
    assert!(
        input.rank() > 0 && input.shape() == output.shape() && input.device() == output.device()
    );
    let mut binder = Binder::new(op);
    binder.add_array(Kind::Row, input)?;
    let bound = binder.finish(Both(RowOf(input.data().cast::<T::IfFloat>()), ()), None)?;
    let team = Team::new(bound.row_len(), size_of::<T>());
    let (grid, variant, plan) =
        bound.plan_rows(team, &[Output { array: Erased::of(output), is_row: true }], None)?;
    let launch = Launch { report: Report::default(), variant, parameters: bound.parameters, plan };
    // SAFETY: the plan is of these two arrays, which the borrows keep apart.
    unsafe {
        bound.device.launch(
            kernels::normalise::<N, T::IfFloat>::kernel(),
            grid.knowing(variant.0),
            (launch,),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_row_that_is_written_gets_more_lanes() {
        let lanes = |len: usize| Team::new(len, 4).writing(len, 4, len.is_multiple_of(PACK)).lanes;
        assert_eq!([5, 7, 8, 12, 15, 20, 26].map(lanes), [1, 2, 1, 2, 2, 2, 4]);
    }

    #[test]
    fn a_team_holds_its_row_with_no_pack_to_spare_or_streams_it() {
        for (len, bytes) in (0..70)
            .chain((70..40_000).step_by(37))
            .flat_map(|len| [2, 4, 24, 100].map(|bytes| (len, bytes)))
        {
            let team = Team::new(len, bytes).writing(len, bytes, len.is_multiple_of(PACK));
            let Team { lanes, packs, is_streamed } = team;
            assert!(lanes <= MAX_THREADS as usize && packs <= MAX_PACKS, "{team:?}");
            assert!(is_streamed || packs == len.div_ceil(lanes * PACK), "{len}: {team:?}");
            assert!(
                !is_streamed || len * bytes > MAX_THREADS as usize * HELD_BYTES / 4,
                "{len}: {team:?}"
            );
        }
    }
}
