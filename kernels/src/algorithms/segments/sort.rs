//! Sorting short segments by counting: an element goes after all of its segment that precede it.
//!
//! The work grows with the square of the length, but neighbouring lanes read the same keys from the
//! cache, and memory is crossed only once.

use warpmat_std::prelude::*;

use super::balance::{Member, THREADS, Tiling, for_each_element};
use crate::algorithms::sort::{Encoding, Key};

/// Writes the sorted keys to `target`, or, if it `gives_places`, the place that each came from as a
/// `u64`.
///
/// # Safety
/// As for [`for_each_element`], with a key and room for a result for each element. Segments must be
/// shorter than 2^32.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn sort_short_segments<K: Key>(
    target: GlobalMut<K>,
    keys: Global<K>,
    encoding: Encoding<K>,
    gives_places: bool,
    tiling: Tiling,
) {
    let find_position = |Member { element, segment, place }| {
        let (start, place) = (element - place, place as u32);
        let (row, len) = (keys.at(start), (tiling.offsets.load(segment + 1) - start) as u32);
        let key = row.load(place);
        let (rank, mut preceding) = (key.rank(encoding), 0);
        for other in 0..len {
            let other_rank = row.load(other).rank(encoding);
            preceding += u32::from((other_rank < rank) | ((other_rank == rank) & (other < place)));
        }
        (start + u64::from(preceding), key, place)
    };
    for_each_element(tiling, find_position, |_, (position, key, place)| {
        if gives_places {
            target.cast::<u64>().store(position, place.into());
        } else {
            target.store(position, key);
        }
    });
}
