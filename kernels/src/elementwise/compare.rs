//! Comparisons, and choices by their result.

use warpmat_std::prelude::*;

use super::map::{Code, Input, MapPlan, THREADS, map};
use crate::Scalar;

/// The outcomes of comparing two values for which the answer is true, one bit each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Outcomes(u32);

impl Outcomes {
    pub const LESS: Self = Self(1);
    pub const EQUAL: Self = Self(2);
    pub const GREATER: Self = Self(4);
    /// One of them is NaN.
    pub const UNORDERED: Self = Self(8);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn include<T: PartialOrd>(self, a: T, b: T) -> bool {
        let unless_less = if a == b {
            Self::EQUAL
        } else if a > b {
            Self::GREATER
        } else {
            Self::UNORDERED
        };
        self.0 & (if a < b { Self::LESS } else { unless_less }).0 != 0
    }
}

/// # Safety
/// As for [`map`].
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn compare<T: Scalar>(
    plan: MapPlan,
    output: GlobalMut<u8>,
    a: Input<T>,
    b: Input<T>,
    wanted: Outcomes,
) {
    map::<T, _, _, _, _>(&plan, output, (a, b, ()), Code::Unrolled, |a, b, ()| {
        wanted.include(a, b).into()
    });
}

/// # Safety
/// As for [`map`].
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn select<W: Scalar>(
    plan: MapPlan,
    output: GlobalMut<W>,
    mask: Input<u8>,
    if_true: Input<W>,
    if_false: Input<W>,
) {
    let choose = |mask, if_true, if_false| if mask != 0 { if_true } else { if_false };
    map::<W, _, _, _, _>(&plan, output, (mask, if_true, if_false), Code::Unrolled, choose);
}
