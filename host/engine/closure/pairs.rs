//! Plans the reduction of all pairs.

use warpmat_kernels::algorithms::reduce::Targets;
use warpmat_kernels::closure::pairs::{GRAIN, Plan, THREADS, min_blocks, outputs_per_thread, pack};
use warpmat_kernels::closure::{FIRST_PARAMETER, Field, Options, Parameters};
use warpmat_std::Divisor;

use super::{Bound, Compiled};
use crate::device::{Grid, Scratch};
use crate::engine::reduce::Problem;
use crate::{Device, Result};

// Tuned on an H100.
/// With fewer outputs, most threads of a block would have none.
const MIN_OUTPUTS: usize = 256;
/// How often the blocks should fill the card, so that its end is short.
const WAVES: usize = 4;
/// The elements of the reduced axis that make up for storing and merging a state.
const MIN_SPLIT_LEN: usize = 64;
const MAX_SCRATCH_BYTES: usize = 12 << 20;

/// Whether no argument varies along both the kept axes and the one that is reduced.
pub(super) fn suit<P, const W: usize>(bound: &Bound<'_, P>, problem: &Problem<W>) -> bool {
    let (further, (len, steps)) = problem.reduced.split_inner();
    let is_one_sided = |lane: usize| {
        steps[lane] == 0 || problem.kept.axes().all(|(_, strides)| strides[lane] == 0)
    };
    further.size() == 1
        && len > 1
        && problem.kept.size() >= MIN_OUTPUTS
        && (FIRST_PARAMETER..).take(bound.lanes.len()).all(is_one_sided)
}

impl<P: Parameters, const W: usize> Compiled<P, Plan<W>> {
    /// # Safety
    /// The problem must [`suit`], and be of these arguments and targets, which fit the reducer.
    pub(super) unsafe fn reduce_pairs(
        &self,
        bound: &Bound<'_, P>,
        problem: &Problem<W>,
        state_bytes: usize,
        targets: Targets,
        options: Options,
    ) -> Result<()> {
        let (device, outputs, (_, (len, steps))) =
            (&bound.device, problem.kept.size(), problem.reduced.split_inner());
        let tiles = outputs.div_ceil(THREADS as usize * outputs_per_thread::<P>());
        let resident = device.limits().multiprocessors * min_blocks::<P>() as usize;
        let room = if tiles > Device::COUNTERS {
            1
        } else {
            MAX_SCRATCH_BYTES / (outputs * state_bytes).max(1)
        };
        let splits = (WAVES * resident / tiles).min(len / MIN_SPLIT_LEN).min(room).max(1);
        let split_len = len.div_ceil(splits).next_multiple_of(GRAIN);
        let splits = len.div_ceil(split_len);

        let partials = Scratch::<u8>::new(
            device,
            if splits > 1 { splits * outputs * state_bytes } else { 0 },
        )?;
        let own = self.own_counters(bound, if splits > 1 { tiles } else { 0 })?;
        let plan = Plan {
            outputs: problem.kept.indexer(),
            output_count: outputs as u64,
            len: len as u64,
            steps: steps.map(|step| step as i64),
            tiles: Divisor::new(tiles as u64),
            splits: splits as u32,
            split_len: split_len as u64,
            partials: partials.ptr_mut(),
            counters: own.as_ref().map_or(device.counters(), Scratch::ptr_mut),
            targets,
            options,
        };
        let is_aligned = |lane: usize| {
            steps[lane] != 1
                || problem.starts[lane].is_none_or(|start| start % pack::<P>() as isize == 0)
        };
        let variant = (bound.variant(&steps))
            .with(Field::IS_PACKED, (FIRST_PARAMETER..W).all(is_aligned))
            .with(Field::DEPTH, plan.outputs.depth());
        // SAFETY: as the caller promises, and the scratch and the grid are what the plan asks for.
        unsafe { self.launch(bound, Grid::of_blocks(tiles * splits, THREADS), variant, plan) }
    }
}
