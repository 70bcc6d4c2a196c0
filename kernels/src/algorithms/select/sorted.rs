//! Quantiles of lines that are sorted already.

use warpmat_std::prelude::*;

use super::{Quantiles, THREADS};
use crate::algorithms::lines::{LineBounds, furthest};
use crate::algorithms::sort::Key;

/// There is a thread for each quantile of each line.
///
/// # Safety
/// The bounds and the quantiles must be those of the keys.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn read_quantiles<K: Key>(
    sorted: Global<K>,
    bounds: LineBounds,
    wanted: Quantiles<K>,
    lines: Divisor,
) {
    let (which, column) = lines.div_rem(grid::thread_index());
    if which >= wanted.count.into() {
        return;
    }
    let line = bounds.of_line(column);
    let (len, rank_at) =
        (line.end - line.start, |index: u64| sorted.load(line.start + index).rank(wanted.encoding));
    let highest = furthest(len, |count| rank_at(len - count) == K::HIGHEST);
    let position = wanted.position(which as u32, (len - highest) as u32, len as u32);
    let ranks = position.map_or([K::ZERO; 2], |it| {
        [0, 1].map(|step| rank_at((u64::from(it.index) + step).min(len - 1)))
    });
    wanted.store(which as u32, column, position, ranks);
}
