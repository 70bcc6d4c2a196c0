//! Reductions of integers over any lanes of a warp.

use crate::atomic::AtomicInteger;
use crate::target::{self, Update};
use crate::warp::{self, Lanes};

/// What [`warp_reduce`] makes of the lanes' values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarpReductionOp {
    /// Their sum, which wraps.
    Add,
    /// The smallest.
    Min,
    /// The largest.
    Max,
    /// The bits that all have.
    And,
    /// The bits that any has.
    Or,
    /// The bits that an odd number have.
    Xor,
}

/// `u32` or `i32`. It is sealed.
pub trait WarpReduceValue: AtomicInteger + Ord {}

impl WarpReduceValue for u32 {}
impl WarpReduceValue for i32 {}

impl WarpReductionOp {
    #[inline(always)]
    fn update(self) -> Update {
        match self {
            Self::Add => Update::Add,
            Self::Min => Update::Min,
            Self::Max => Update::Max,
            Self::And => Update::And,
            Self::Or => Update::Or,
            Self::Xor => Update::Xor,
        }
    }

    #[inline(always)]
    fn combine<T: WarpReduceValue>(self, a: T, b: T) -> T {
        match self {
            Self::Add => T::from_word(a.to_word() + b.to_word()),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::And => T::from_word(a.to_word() & b.to_word()),
            Self::Or => T::from_word(a.to_word() | b.to_word()),
            Self::Xor => T::from_word(a.to_word() ^ b.to_word()),
        }
    }
}

/// Combines the values of the lanes of `mask`, and gives each of them the result. From sm_80 on it is one
/// instruction.
///
/// # Safety
/// The lanes of `mask`, and no others, must make the same call.
#[inline(always)]
#[track_caller]
pub unsafe fn warp_reduce<T: WarpReduceValue>(mask: u32, value: T, op: WarpReductionOp) -> T {
    // SAFETY: as the caller promises, and each shuffle reads a lane of the mask.
    unsafe {
        if target::arch() >= 80 {
            let word = target::warp_reduce(op.update(), T::NUMBER, mask, value.to_word() as u32);
            return T::from_word(word.into());
        }
        if mask == u32::MAX {
            return warp::reduce(value, |a, b| op.combine(a, b));
        }
        let of_lowest = |lanes: u32| Lanes(mask).shuffle(value, lanes.trailing_zeros());
        let (mut result, mut left) = (of_lowest(mask), mask & (mask - 1));
        while left != 0 {
            result = op.combine(result, of_lowest(left));
            left &= left - 1;
        }
        result
    }
}
