//! Numbers the elements of sorted lines, and puts each number where its element came from.

use warpmat_std::prelude::*;

use super::{Encoding, Key};
use crate::algorithms::lines::{LineBounds, furthest};

pub const THREADS: u32 = 256;

/// The rank that equal values get, here for `[10, 20, 20, 30]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u32)]
pub enum Ties {
    /// 1, 2.5, 2.5, 4: the default of SciPy and pandas.
    Average,
    /// 1, 2, 2, 4: SQL's `rank`.
    Min,
    /// 1, 3, 3, 4.
    Max,
    /// 1, 2, 2, 3: SQL's `dense_rank`.
    Dense,
    /// 1, 2, 3, 4, in the order in which they stand: SQL's `row_number`.
    Ordinal,
}

/// There is a thread for each element. For [`Ties::Dense`], `changes` tells how often the value changes up to each.
///
/// # Safety
/// Each array must have a place for each element, and `order` be that which sorted the lines.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn number_in_order<K: Key>(
    numbers: GlobalMut<f64>,
    sorted: Global<K>,
    encoding: Encoding<K>,
    order: Global<u64>,
    bounds: LineBounds,
    ties: Ties,
    changes: Global<u64>,
) {
    let own = grid::thread_index();
    if own >= bounds.elements {
        return;
    }
    let (line, place, rank) =
        (bounds.around(own), order.load(own), sorted.load(own).rank(encoding));
    let (is_tied, index) =
        (|other: u64| sorted.load(other).rank(encoding) == rank, own - line.start);
    let (mut first, mut last) = (index, index);
    if matches!(ties, Ties::Average | Ties::Min) {
        first -= furthest(index, |back| is_tied(own - back));
    }
    if matches!(ties, Ties::Average | Ties::Max) {
        last += furthest(line.end - 1 - own, |on| is_tied(own + on));
    }
    let twice = match ties {
        Ties::Dense => 2 * (changes.load(own) - changes.load(line.start)),
        Ties::Average | Ties::Ordinal => first + last,
        Ties::Min => 2 * first,
        Ties::Max => 2 * last,
    };
    let is_nan = encoding.is_of_floats() && rank == K::HIGHEST;
    numbers.store(line.start + place, if is_nan { f64::NAN } else { (twice + 2) as f64 / 2.0 });
}
