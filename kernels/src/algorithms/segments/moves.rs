//! Kernels that write each element from its segment and its place there.

use warpmat_std::prelude::*;

use super::balance::{Member, THREADS, Tiling, for_each_element};

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Label {
    Segment,
    Place,
}

/// # Safety
/// As for [`for_each_element`], with room in `target` for each element.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn label_elements(target: GlobalMut<u64>, label: Label, tiling: Tiling) {
    let fetch = |of: Member| if label == Label::Segment { of.segment } else { of.place };
    for_each_element(tiling, fetch, |element, value| target.store(element, value));
}

/// The steps, in elements, of an array that is indexed by segment and place.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Steps {
    pub segment: i64,
    pub place: i64,
}

impl Steps {
    fn offset(self, of: Member) -> i64 {
        of.segment as i64 * self.segment + of.place as i64 * self.place
    }
}

/// Reads the start of each row of a matrix. With no step between places, that repeats one value
/// over each segment.
///
/// # Safety
/// As for [`label_elements()`], and `steps` must lead each element into `source`.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn unpad<W: Copy + Default>(
    target: GlobalMut<W>,
    source: Global<W>,
    steps: Steps,
    tiling: Tiling,
) {
    let fetch = |member| source.load(steps.offset(member));
    for_each_element(tiling, fetch, |element, value| target.store(element, value));
}

/// Writes each segment to the start of its row of a matrix.
///
/// # Safety
/// As for [`for_each_element`], with each element in `source`. `steps` must lead each to a place of
/// its own in `target`.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn pad<W: Copy + Default>(
    target: GlobalMut<W>,
    source: Global<W>,
    steps: Steps,
    tiling: Tiling,
) {
    let fetch = |of: Member| (steps.offset(of), source.load(of.element));
    for_each_element(tiling, fetch, |_, (offset, value)| target.store(offset, value));
}

/// Fills each segment from `source`, from its own one of `starts` on.
///
/// # Safety
/// As for [`label_elements()`], and each segment must fit `source` from its start on.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn copy_segments<W: Copy + Default>(
    target: GlobalMut<W>,
    source: Global<W>,
    starts: Global<u64>,
    tiling: Tiling,
) {
    let fetch = |of: Member| source.load(starts.load(of.segment) + of.place);
    for_each_element(tiling, fetch, |element, value| target.store(element, value));
}
