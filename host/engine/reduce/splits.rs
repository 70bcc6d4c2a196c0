//! Chooses how many blocks share the outputs of a tile, and in what groups they merge their states.

use warpmat_kernels::algorithms::reduce::{Needs, Teams};

use super::plan::{LIGHT_STATE_BYTES, TURNS, WAVES};
use crate::Device;
use crate::device::Limits;

pub(super) const MAX_SCRATCH_BYTES: usize = 8 << 20;

// Tuned on an H100.
/// The turns of a multiprocessor's one block that make a second worth the merge of a large state.
const TURNS_FOR_HEAVY: usize = 24;
/// A lane merges so many stored states in the time that a further wait for blocks takes.
const LONGEST_RUN: usize = 16;

/// For `outputs` in `tiles`, each of which would take one block so many `turns`.
pub(super) fn splits([outputs, tiles, turns]: [usize; 3], needs: Needs, limits: Limits) -> usize {
    if tiles == 0 || tiles > Device::COUNTERS {
        return 1;
    }
    let resident = limits.multiprocessors * needs.min_blocks;
    let one_wave_is_nearly_full = resident % tiles <= resident / 4;
    let mut splits = if one_wave_is_nearly_full {
        (resident / tiles).min(turns / 2)
    } else {
        (WAVES * resident).div_ceil(tiles).min(turns / TURNS)
    };
    if needs.state_bytes > LIGHT_STATE_BYTES && turns <= TURNS_FOR_HEAVY * limits.multiprocessors {
        splits = splits.min(limits.multiprocessors);
    }
    splits.min(MAX_SCRATCH_BYTES / (outputs * needs.state_bytes).max(1)).max(1)
}

/// A group has about the root of the `splits`, unless one group of all is quick to merge.
pub(super) fn group_bits(splits: usize, tiles: usize, teams: Teams) -> u32 {
    let of_all = splits.next_power_of_two().ilog2();
    let of_root = of_all.div_ceil(2);
    let has_counters = tiles * (1 + splits.div_ceil(1 << of_root)) <= Device::COUNTERS;
    if splits > LONGEST_RUN * teams.lanes as usize && has_counters { of_root } else { of_all }
}
