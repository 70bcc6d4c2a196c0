//! Quantiles of even lines that fit the registers of a team.

use warpmat_std::prelude::*;

use super::Quantiles;
use super::bisect::Ranks;
use super::held::{Held, THREADS};
use crate::algorithms::sort::Key;
use crate::closure::{Variant, heaviest_variant};

/// A team of `lanes` takes each line: a power of two within a warp, or else the whole block.
///
/// # Safety
/// `keys` must have a line of `len` for each column of the results, and a team [room](super::items) for one. Blocks
/// must be made of whole warps, and the lanes be the launch's variant.
#[kernel(unlisted, threads = THREADS, min_blocks = if size_of::<K>() == 4 { 3 } else { 2 })]
pub unsafe fn select_short<K: Key>(
    keys: Global<K>,
    len: u32,
    lanes: Divisor,
    wanted: Quantiles<K>,
) {
    heaviest_variant!(THREADS);
    let (line, lane) = lanes.div_rem(grid::thread_index());
    // A spare team keeps its warp company.
    let keys = keys.at(line.min(wanted.columns - 1) * u64::from(len));
    let team = [lane as u32, Variant(lanes.get()).known().0 as u32];
    let held = Held::new(len, team, wanted.encoding, |index| keys.load(index));
    let lesser = held.lesser();
    for which in 0..wanted.count {
        let position = wanted.position(which, lesser, len);
        let ranks = held.pair_at(position.map_or(lesser, |it| it.index), lesser);
        if lane == 0 && line < wanted.columns {
            wanted.store(which, line, position, ranks);
        }
    }
}
