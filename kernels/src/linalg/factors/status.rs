//! Where a kernel reports a bad pivot, or a bad row or column.

use warpmat_std::GlobalMut;

/// Keeps the first one of a batch, as `matrix * order + pivot`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Status {
    /// Starts as [`ALL_GOOD`](Self::ALL_GOOD).
    pub first_bad: GlobalMut<u64>,
    /// The rows of each whole matrix.
    pub order: u64,
    /// The number of the first pivot of the first matrix that the launch sees.
    pub origin: u64,
}

impl Status {
    pub const ALL_GOOD: u64 = u64::MAX;

    /// For a launch that starts at this matrix and pivot.
    pub fn starting_at(self, matrix: usize, pivot: usize) -> Self {
        Self { origin: self.origin + matrix as u64 * self.order + pivot as u64, ..self }
    }

    /// # Safety
    /// `first_bad` must be allocated, and reached only by atomics in this launch.
    pub unsafe fn report(self, matrix: u64, pivot: u32) {
        self.first_bad.atomic_min(0, self.origin + matrix * self.order + u64::from(pivot));
    }
}
