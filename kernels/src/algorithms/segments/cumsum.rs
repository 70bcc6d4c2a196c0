//! Cumulative sums within segments.

use warpmat_std::prelude::*;

use super::balance::{THREADS, Tiling, scan_segments};
use crate::algorithms::scan::{LookBack, Running};
use crate::ops::scanners::{RunningSum, Scanner, Summand};

/// # Safety
/// As for [`scan_segments`], with a sum and a value for each element.
#[kernel(unlisted, threads = THREADS, min_blocks = if size_of::<T::Sum>() == 4 { 7 } else { 5 })]
pub unsafe fn segment_cumsum<T: Summand>(
    sums: GlobalMut<T::Sum>,
    values: Global<T>,
    tiling: Tiling,
    look_back: LookBack<Running<T::Carry>>,
) {
    let store = |element, sum| sums.store(element, sum);
    let load = |element: u64| RunningSum::<T>::read(values.load(element));
    scan_segments::<RunningSum<T>>(tiling, look_back, load, store);
}
