//! Chooses how many blocks share the outputs of a tile, and in what groups they merge their states.

use warpmat_kernels::algorithms::reduce::{Needs, Splits, Teams};

use crate::Device;
use crate::device::Limits;

pub(super) const MAX_SCRATCH_BYTES: usize = 8 << 20;

// Tuned on an H100.
/// The batches that a thread should fold, to make up for merging its state.
pub(super) const TURNS: usize = 8;
/// A grid that does not fit the card at once should fill it this often, so that its end is short.
pub(super) const WAVES: usize = 8;
/// With fewer, a tile of large states gains less from more splits than multiprocessors than their merge costs.
const TURNS_FOR_HEAVY: usize = 24;
/// A lane merges so many stored states in the time that a further wait for blocks takes.
const LONGEST_RUN: u32 = 16;

/// For so many `outputs`, of which each lane of the `teams` would take `turns` batches in one block.
pub(super) fn splits(
    outputs: usize,
    teams: Teams,
    turns: usize,
    needs: Needs,
    limits: Limits,
) -> Splits {
    let tiles = outputs.div_ceil(teams.per_block as usize);
    let mut count = to_fill(tiles, turns, limits.multiprocessors * needs.min_blocks);
    if needs.is_dear_to_merge() && turns <= TURNS_FOR_HEAVY * limits.multiprocessors {
        count = count.min(limits.multiprocessors);
    }
    let count = count.min(MAX_SCRATCH_BYTES / (outputs * needs.state_bytes).max(1)).max(1) as u32;
    let grouped = Splits::in_groups(count);
    let has_counters = tiles * grouped.counters() <= Device::COUNTERS;
    if count > LONGEST_RUN * teams.lanes && has_counters {
        grouped
    } else {
        Splits::in_one_group(count)
    }
}

/// The splits with which `tiles` keep a card busy that has room for `resident` blocks.
fn to_fill(tiles: usize, turns: usize, resident: usize) -> usize {
    if tiles == 0 || tiles > Device::COUNTERS {
        return 1;
    }
    let one_wave_is_nearly_full = resident % tiles <= resident / 4;
    if one_wave_is_nearly_full {
        (resident / tiles).min(turns / 2)
    } else {
        (WAVES * resident).div_ceil(tiles).min(turns / TURNS)
    }
}
