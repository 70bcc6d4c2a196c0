//! The range of the exponents of some floats, from which follows the peak of their [digits](super::fixed_point).

use warpmat_std::prelude::*;

use super::THREADS;
use super::fixed_point::{Binary, FixedPoint};

/// It keeps the leading bits of magnitudes, which are quicker to get than exponents.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Exponents {
    /// Less one, so that a zero wraps round and does not count.
    least: u32,
    greatest: u32,
}

impl Exponents {
    pub const NONE: Self = Self { least: u32::MAX, greatest: 0 };

    fn join(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), greatest: self.greatest.max(other.greatest) }
    }

    pub fn with<T: Binary>(self, value: T) -> Self {
        let magnitude = value.bits() << (u64::BITS + 1 - 8 * size_of::<T>() as u32);
        let leading = (magnitude >> u32::BITS) as u32 | u32::from(magnitude as u32 != 0);
        self.join(Self { least: leading.wrapping_sub(1), greatest: leading })
    }

    /// The least and the greatest.
    fn fields<T: Binary>(self) -> [u32; 2] {
        [self.least.saturating_add(1), self.greatest]
            .map(|bits| (bits >> T::NOT_FINITE.leading_zeros()).max(1))
    }

    /// Whether the floats lose no bit under `peak`.
    pub fn fit_under<T: Binary>(self, peak: u32, format: FixedPoint) -> bool {
        let [least, greatest] = self.fields::<T>();
        (greatest..T::NOT_FINITE).contains(&peak)
            && peak.saturating_sub(least) <= format.reach::<T>()
    }

    /// The peak that lies `margin` above the greatest, if they fit under that.
    pub fn peak<T: Binary>(self, margin: u32, format: FixedPoint) -> Option<u32> {
        Some(self.fields::<T>()[1] + margin).filter(|&peak| self.fit_under::<T>(peak, format))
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
        let (mut own, last) = (Self::NONE, thread::grid_dim_x() - 1);
        for turn in 0..thread::opaque(last / THREADS + 1) {
            own =
                own.join(reports.load_from_l2((turn * THREADS + thread::thread_idx_x()).min(last)));
        }
        block::reduce(own, Self::NONE, Self::join)
    }
}
