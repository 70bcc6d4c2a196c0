//! A quantile of each window.
//!
//! A team takes a run of windows. It counts a window's ranks on each side of a pivot, and notes the nearest on each. The
//! last window's quantile, or a neighbour of it, is nearly always the next one's. If not, the team bisects.

use core::ops::Range;

use warpmat_std::prelude::*;
use warpmat_std::warp::Lanes;

use super::Windows;
use crate::algorithms::select::Quantiles;
use crate::algorithms::sort::{Encoding, Key};

pub const THREADS: u32 = 128;
/// The steps to a neighbour that are tried first.
const NEAR_STEPS: u32 = 2;

#[derive(Clone, Copy)]
#[repr(C)]
struct Census<K> {
    present: u32,
    /// Those that lack the highest rank.
    lesser: u32,
    below: u32,
    up_to: u32,
    /// The nearest ranks on each side of the pivot.
    previous: K,
    next: K,
}

impl<K: Key> Census<K> {
    const NONE: Self =
        Self { present: 0, lesser: 0, below: 0, up_to: 0, previous: K::ZERO, next: K::HIGHEST };

    fn of(rank: K, pivot: K) -> Self {
        Self {
            present: 1,
            lesser: (rank < K::HIGHEST).into(),
            below: (rank < pivot).into(),
            up_to: (rank <= pivot).into(),
            previous: if rank < pivot { rank } else { K::ZERO },
            next: if rank > pivot { rank } else { K::HIGHEST },
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            present: self.present + other.present,
            lesser: self.lesser + other.lesser,
            below: self.below + other.below,
            up_to: self.up_to + other.up_to,
            previous: self.previous.greatest(other.previous),
            next: self.next.least(other.next),
        }
    }
}

/// A power of two of neighbouring lanes.
struct Team<'a, K> {
    size: u32,
    keys: Global<K>,
    encoding: Encoding<K>,
    windows: &'a Windows,
}

impl<K: Key> Team<'_, K> {
    fn lane(&self) -> u32 {
        warp::lane_id() & (self.size - 1)
    }

    /// # Safety
    /// The team must call it, for a range of the keys.
    #[inline(always)]
    unsafe fn census(&self, window: &Range<u64>, pivot: K) -> Census<K> {
        let (mut census, mut element) = (Census::NONE, window.start + u64::from(self.lane()));
        while element < window.end {
            if self.windows.has(element) {
                census = census.and(Census::of(self.keys.load(element).rank(self.encoding), pivot));
            }
            element += u64::from(self.size);
        }
        let lanes = Lanes(u32::MAX >> (WARP_SIZE - self.size) << (warp::lane_id() - self.lane()));
        (0..self.size.ilog2())
            .fold(census, |census, step| census.and(lanes.shuffle_xor(census, 1 << step)))
    }
}

/// A team of `size` lanes takes each `run` of windows.
///
/// # Safety
/// The arrays must be those of the windows, each of fewer than 2^32 elements. One quantile must be wanted.
#[kernel(unlisted, threads = THREADS, min_blocks = 8)]
pub unsafe fn roll_quantile<K: Key>(
    keys: Global<K>,
    windows: Windows,
    wanted: Quantiles<K>,
    size: u32,
    run: u32,
) {
    let team = Team { size, keys, encoding: wanted.encoding, windows: &windows };
    let (first, mut pivot) = ((grid::thread_index() >> size.ilog2()) * u64::from(run), K::ZERO);
    for element in first..(first + u64::from(run)).min(windows.bounds.elements) {
        let (window, mut low, mut high, mut steps) = (windows.of(element), K::ZERO, K::HIGHEST, 0);
        let (census, position) = loop {
            let census = team.census(&window, pivot);
            let position = wanted.position(0, census.lesser, census.present);
            let neighbour = match position.map(|it| it.index) {
                Some(index) if index < census.below => {
                    high = census.previous;
                    high
                }
                Some(index) if index >= census.up_to => {
                    low = census.next;
                    low
                }
                _ => break (census, position),
            };
            (pivot, steps) =
                (if steps < NEAR_STEPS { neighbour } else { low.halfway(high) }, steps + 1);
        };
        if team.lane() == 0 {
            let is_repeated = position.is_some_and(|it| it.index + 1 < census.up_to);
            wanted.store(
                0,
                element,
                position,
                [pivot, if is_repeated { pivot } else { census.next }],
            );
            windows.judge(element, census.present.into());
        }
    }
}
