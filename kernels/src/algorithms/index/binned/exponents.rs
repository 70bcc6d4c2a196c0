//! The range of the exponents of some floats, from which follows the peak of their [digits](super::fixed_point).

use warpmat_std::prelude::*;

use super::THREADS;
use super::fixed_point::{Binary, FixedPoint};
use crate::array::every;

/// Zeros do not count.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Exponents {
    least: u32,
    greatest: u32,
}

impl Exponents {
    pub const NONE: Self = Self { least: u32::MAX, greatest: 1 };

    fn join(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), greatest: self.greatest.max(other.greatest) }
    }

    pub fn with<T: Binary>(self, value: T) -> Self {
        let own = Self { least: value.exponent(), greatest: value.exponent() };
        self.join(if value.is_zero() { Self::NONE } else { own })
    }

    /// Whether the floats lose no bit under `peak`.
    pub fn fit_under<T: Binary>(self, peak: u32, format: FixedPoint) -> bool {
        (self.greatest..T::NOT_FINITE).contains(&peak)
            && peak.saturating_sub(self.least) <= format.reach::<T>()
    }

    /// The peak that lies `margin` above the greatest, if they fit under that.
    pub fn peak<T: Binary>(self, margin: u32, format: FixedPoint) -> Option<u32> {
        Some(self.greatest + margin).filter(|&peak| self.fit_under::<T>(peak, format))
    }

    /// Leaves those of the whole block in its place among the `reports`.
    ///
    /// # Safety
    /// The block must call it, and no other be reading the reports.
    pub unsafe fn report(self, reports: GlobalMut<Self>) {
        let of_block = block::reduce(self, Self::NONE, Self::join);
        if thread::thread_idx_x() == 0 {
            reports.store(block::index(), of_block);
        }
    }

    /// # Safety
    /// The block must call it, once every block has made its report.
    pub unsafe fn of_all(reports: GlobalMut<Self>) -> Self {
        let blocks = every(thread::thread_idx_x(), thread::grid_dim_x(), THREADS);
        let own = blocks.fold(Self::NONE, |found, block| found.join(reports.load_from_l2(block)));
        block::reduce(own, Self::NONE, Self::join)
    }
}
