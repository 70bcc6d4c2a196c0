//! Kernels over the offsets alone.

use warpmat_std::prelude::*;

pub const THREADS: u32 = 256;

/// What offsets must keep to, beside starting at zero and never falling.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Bounds {
    pub least_total: u64,
    pub greatest_total: u64,
    pub greatest_length: u64,
}

impl Bounds {
    pub fn total_of(elements: u64) -> Self {
        Self { least_total: elements, greatest_total: elements, greatest_length: elements }
    }

    pub fn lengths_up_to(greatest_length: u64) -> Self {
        Self { least_total: 0, greatest_total: i64::MAX as u64, greatest_length }
    }
}

/// The places of what [`check_offsets()`] writes, which must all be zero before.
pub mod finding {
    /// How many offsets there are from the first faulty one on.
    pub const FROM_FAULT: usize = 0;
    pub const LONGEST: usize = 1;
    pub const TOTAL: usize = 2;
    pub const COUNT: usize = 3;
}

/// Offsets that a thread checks.
pub const CHECKED: u32 = 16;

/// Checks `len` offsets against the `bounds`. A negative offset or length reads as a huge one.
///
/// # Safety
/// There must be that many offsets, at least one, and [`finding::COUNT`] findings.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn check_offsets(
    findings: GlobalMut<u64>,
    offsets: Global<u64>,
    len: u64,
    bounds: Bounds,
) {
    let first = u64::from(block::index()) * u64::from(THREADS * CHECKED)
        + u64::from(thread::thread_idx_x());
    let (mut from_fault, mut longest) = (0, 0);
    for turn in 0..CHECKED {
        let position = (first + u64::from(turn * THREADS)).min(len - 1);
        let offset = offsets.load(position);
        let length = offset.wrapping_sub(offsets.load(position.saturating_sub(1)));
        let is_fault = ((position == 0) & (offset != 0))
            | (length > bounds.greatest_length)
            | (offset > bounds.greatest_total)
            | ((position == len - 1) & (offset < bounds.least_total));
        from_fault = from_fault.max(if is_fault { len - position } else { 0 });
        longest = longest.max(length);
    }
    let (from_fault, longest) =
        block::reduce((from_fault, longest), (0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
    if thread::thread_idx_x() == 0 {
        findings.atomic_max(finding::FROM_FAULT, from_fault);
        findings.atomic_max(finding::LONGEST, longest);
    }
    if first == 0 {
        findings.store(finding::TOTAL, offsets.load(len - 1));
    }
}

/// Writes the length of each segment.
///
/// # Safety
/// There must be a length for each segment, and one offset more.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn measure_segments(lengths: GlobalMut<u64>, offsets: Global<u64>, segments: u64) {
    let segment = grid::thread_index();
    if segment < segments {
        lengths.store(segment, offsets.load(segment + 1) - offsets.load(segment));
    }
}
