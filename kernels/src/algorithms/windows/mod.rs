//! A result for each element, from a window around it that stays within its line.
//!
//! Nothing is ever taken out of a total, so a value that has left a window cannot spoil it. Instead a thread takes a
//! run of windows that overlap. Each is what all share, a suffix of what comes before that, and a prefix of what comes
//! after. The shared part is put together from a [`pyramid`] of totals.

pub mod exponential;
pub mod pyramid;
pub mod quantile;
pub mod roll;
pub mod slide;
pub mod times;

use core::ops::Range;

use warpmat_std::prelude::*;

use super::lines::LineBounds;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Windows {
    pub bounds: LineBounds,
    /// How many elements a window takes on each side of its own, where the line has them.
    pub before: u64,
    pub after: u64,
    /// Unless it is null, each element has those two of its own. Neither end of a window then ever moves back.
    pub reaches: Global<[u32; 2]>,
    /// Null, or whether each element is present.
    pub present: Global<u8>,
    /// Null, or gets whether each window has at least `min_count` that are.
    pub validity: GlobalMut<u8>,
    pub min_count: u64,
}

impl Windows {
    /// # Safety
    /// There must be such an element.
    #[inline]
    unsafe fn of(&self, element: u64) -> Range<u64> {
        if self.reaches.address() != 0 {
            let [before, after] = self.reaches.load(element).map(u64::from);
            return element - before..element + after + 1;
        }
        let line = self.bounds.around(element);
        element.saturating_sub(self.before).max(line.start)
            ..(element + self.after + 1).min(line.end)
    }

    /// # Safety
    /// There must be such an element.
    #[inline]
    unsafe fn has(&self, element: u64) -> bool {
        self.present.address() == 0 || self.present.load(element) != 0
    }

    /// # Safety
    /// The element must be this thread's own.
    #[inline]
    unsafe fn judge(&self, element: u64, count: u64) {
        if self.validity.address() != 0 {
            self.validity.store(element, (count >= self.min_count).into());
        }
    }
}
