//! Chooses how to take a softmax: as a row program, in two passes, or several short lines to a thread.

use warpmat_kernels::algorithms::reduce::{LANES, Source, THREADS, Teams};
use warpmat_kernels::algorithms::softmax::passes::{
    BLOCKS, Passes, SoftmaxPlan, batch_len, softmax_in_passes,
};
use warpmat_kernels::algorithms::softmax::short::{self, softmax_short};
use warpmat_kernels::closure::rows::Normalisation;
use warpmat_std::warp::WARP_SIZE;
use warpmat_std::{Divisor, Global};

use super::Shipped;
use super::closure::{holds_rows, normalise};
use super::reduce::short::share_out;
use crate::device::{Grid, Limits, Scratch};
use crate::layout::{JointAxis, Walk};
use crate::{ArrayRef, Floating, Result};

// Tuned on an H100.
/// In a row program a thread takes a line this short alone, so neighbouring threads read neighbouring lines.
const SHORT_LINE: usize = 16;
/// The lines of a block, if they lie side by side in only the input, or only the output. The array that is written
/// gets whole sectors.
const CROSSED_LINES: [usize; 2] = [4, 8];
/// Beyond this, lines are cut into parts if blocks are too few.
const FEW_TURNS: usize = 4;

const BLOCK: usize = THREADS as usize;

/// Whether a thread takes several such lines, which is as quick in any layout.
pub(crate) fn is_short<T>(len: usize) -> bool {
    (1..=short::longest_line(size_of::<T>())).contains(&len)
}

/// Along the last axis of two arrays of one shape.
pub(crate) fn softmax<N: Normalisation, T: Floating>(
    op: &'static str,
    input: &ArrayRef<T>,
    output: &mut ArrayRef<T>,
) -> Result<()> {
    let (device, last) = (input.device(), input.rank() - 1);
    assert!(input.shape() == output.shape() && device == output.device());
    let (layouts, len) = ([input.layout(), output.layout()], input.shape()[last]);
    let lines = Walk::new(layouts.map(|layout| layout.without_axis(last)).each_ref());
    let steps = layouts.map(|layout| layout.strides()[last]);
    if is_short::<T>(len) && lines.size() > 1 {
        return of_short_lines::<N, T>(input, output, lines, (len, steps));
    }
    let is_across = [0, 1].map(|array| {
        lines.axes().any(|(_, strides)| {
            (1..steps[array].unsigned_abs()).contains(&strides[array].unsigned_abs())
        })
    });
    if input.is_empty()
        || len <= SHORT_LINE
        || (is_across == [false; 2] && holds_rows(len, size_of::<T>()))
    {
        return normalise::<N, T>(op, input, output);
    }

    let lines = if is_across[0] { lines.in_memory_order() } else { lines };
    let plan = plan::<N>(lines, (len, steps), is_across, size_of::<T>(), device.limits());
    let parts = plan.parts as usize;
    let sums = Scratch::new(device, if parts > 1 { parts * lines.size() } else { 0 })?;
    let passes: &[_] = if parts > 1 { &[Passes::First, Passes::Second] } else { &[Passes::Both] };
    passes.iter().try_for_each(|&passes| {
        let arguments =
            (input.data().cast(), output.data_mut().cast(), plan, passes, sums.ptr_mut());
        let blocks = plan.tiles.get() as usize * parts;
        // SAFETY: the plan is of these two arrays, which the borrows keep apart, and the scratch is the plan's.
        unsafe { device.launch(softmax_in_passes::<T::IfFloat>::kernel(), blocks, arguments) }
    })
}

/// The `lines` must be those of the two arrays. They go in the order of the output, as scattered writes cost more.
fn of_short_lines<N: Normalisation, T: Floating>(
    input: &ArrayRef<T>,
    output: &mut ArrayRef<T>,
    lines: Walk<2>,
    along: JointAxis<2>,
) -> Result<()> {
    let in_lanes = |(len, [from, to]): JointAxis<2>| (len, [from, 0, 0, to]);
    let (device, cells) = (input.device(), <Global<T::IfFloat> as Source<LANES>>::CELLS);
    let resident = short::BLOCKS as usize * BLOCK * device.limits().multiprocessors;
    let (firsts, plan) =
        share_out(Walk::from_axes(lines.axes().map(in_lanes)), in_lanes(along), cells, resident);
    let grid = Grid::from(firsts.size().div_ceil(BLOCK)).knowing(plan.variant());
    let arguments = (
        input.data().cast(),
        output.data_mut().cast(),
        firsts.indexer(),
        firsts.size() as u64,
        plan,
        N::IS_LOGARITHM,
    );
    // SAFETY: the plan is of these two arrays, which the borrows keep apart.
    unsafe { device.launch(softmax_short::<T::IfFloat>::kernel(), grid, arguments) }
}

fn plan<N: Normalisation>(
    lines: Walk<2>,
    (len, steps): (usize, [isize; 2]),
    is_across: [bool; 2],
    bytes: usize,
    limits: Limits,
) -> SoftmaxPlan {
    let (batches, (_, (columns, _))) = (len.div_ceil(batch_len(bytes)), lines.split_inner());
    let side_by_side = |least: usize| {
        Teams::down_columns(
            least.min(columns).max(BLOCK / batches.next_power_of_two()).min(lines.size()) as u32,
        )
    };
    let teams = match is_across {
        [false, false] => Teams::along_rows(THREADS),
        [true, true] => side_by_side(WARP_SIZE as usize * (size_of::<f32>() / bytes).max(1)),
        [_, only_output] => side_by_side(CROSSED_LINES[usize::from(only_output)]),
    };
    let (tiles, turns) =
        (lines.size().div_ceil(teams.per_block as usize), batches.div_ceil(teams.lanes as usize));
    let resident = BLOCKS as usize * limits.multiprocessors;
    // Each part of the second pass merges the sums of all.
    let most_parts =
        if turns <= FEW_TURNS { 1 } else { (turns * teams.lanes as usize).isqrt().min(turns) };
    let wanted_parts = if 2 * tiles <= resident { resident / tiles } else { 3 * resident / tiles };
    let turns_per_part = turns.div_ceil(wanted_parts.clamp(1, most_parts));
    SoftmaxPlan {
        lines: lines.indexer(),
        steps: steps.map(|step| step as i64),
        line_count: lines.size() as u64,
        line_len: len as u64,
        teams,
        tiles: Divisor::new(tiles as u64),
        parts: turns.div_ceil(turns_per_part) as u32,
        turns: turns_per_part as u64,
        is_logarithm: N::IS_LOGARITHM,
    }
}
