//! How a thread's results meet those of the next thread.

use core::cmp::Ordering;

use warpmat_std::prelude::*;

use super::Scanner;

/// Where in a run of values the scan stops rising, if it never falls.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Landing {
    /// The place of the last value that is not zero.
    from: u32,
}

impl Landing {
    /// For a run that has no values yet.
    pub const LEVEL: Self = Self { from: 0 };
    /// For a run whose results are left as they come.
    pub const FREE: Self = Self { from: u32::MAX };

    /// A run in which the scan starts again ends exactly on its own total.
    pub fn unless_restarted(restarts: u32) -> Self {
        if restarts == 0 { Self::LEVEL } else { Self::FREE }
    }

    #[must_use]
    pub fn with<O: Scanner>(self, place: u32, value: O::Value) -> Self {
        self.join(match O::compare(value, O::finish(O::identity())) {
            Some(Ordering::Greater) => Self { from: place },
            Some(Ordering::Equal) => Self::LEVEL,
            _ => Self::FREE,
        })
    }

    /// Has it worked out here. The optimiser would put that off, and keep all the values until then.
    ///
    /// # Safety
    /// The warp must call it.
    #[must_use]
    pub unsafe fn now<O: Scanner>(self) -> Self {
        if O::IS_ROUNDED { warp::shuffle(self, warp::lane_id()) } else { Self::FREE }
    }

    #[must_use]
    pub fn join(self, other: Self) -> Self {
        Self { from: self.from.max(other.from) }
    }

    /// Whether the `result` at `place` is to be `end`, on which the run must end.
    pub fn has_landed<O: Scanner>(self, place: u32, result: O::Value, end: O::Value) -> bool {
        O::IS_ROUNDED
            && self.from != Self::FREE.from
            && (place >= self.from || O::compare(result, end) == Some(Ordering::Greater))
    }

    /// Mends the last of `len` results, which as a rule is only one.
    ///
    /// # Safety
    /// They must be this thread's own.
    pub unsafe fn land<O: Scanner>(self, results: Shared<O::Value>, len: u32, end: O::Value) {
        let mut left = thread::opaque(len);
        while left > 0 && self.has_landed::<O>(left - 1, results.load(left - 1), end) {
            left -= 1;
            results.store(left, end);
        }
    }
}
