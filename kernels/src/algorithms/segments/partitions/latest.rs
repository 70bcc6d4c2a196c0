//! For forward fill: the latest element of its segment, up to each one, that is present.

use warpmat_std::Operator;
use warpmat_std::prelude::*;

use crate::algorithms::scan::{LookBack, Running};
use crate::algorithms::segments::balance::{THREADS, Tiling, scan_segments};
use crate::ops::Adapter;

/// Stands for no position. As an index it means the last element, so it is safe to gather.
const NONE: i64 = -1;

struct Latest;

impl Operator for Latest {
    type Value = i64;
    const IDENTITY: i64 = NONE;

    fn combine(earlier: i64, later: i64) -> i64 {
        earlier.max(later)
    }
}

/// # Safety
/// As for [`scan_segments`], and each array must have a place for each element.
#[kernel(unlisted, threads = THREADS, min_blocks = 3)]
pub unsafe fn find_latest(
    positions: GlobalMut<i64>,
    found: GlobalMut<u8>,
    validity: Global<u8>,
    tiling: Tiling,
    look_back: LookBack<Running<i64>>,
) {
    let load = |element: u64| if validity.load(element) != 0 { element as i64 } else { NONE };
    scan_segments::<Adapter<Latest>>(tiling, look_back, load, |element, position| {
        positions.store(element, position);
        found.store(element, u8::from(position != NONE));
    });
}
