//! Operations on the bits of integers and of `bool`.

use warpmat_std::prelude::*;

use super::map::{Code, Input, MapPlan, THREADS, map};
use crate::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Bitwise {
    And,
    Or,
    Xor,
    /// A shift by a count that is negative, or not below the width, moves all bits out.
    ShiftLeft,
    ShiftRight,
    /// It moves in copies of the highest bit.
    ShiftRightSigned,
}

pub trait Word: Scalar {
    #[must_use]
    fn bitwise(self, operation: Bitwise, other: Self) -> Self;
}

macro_rules! words {
    ($($word:ty),*) => {$(
        impl Word for $word {
            fn bitwise(self, operation: Bitwise, other: Self) -> Self {
                let count = other.min(Self::BITS as Self) as u32;
                let sign = (self >> (Self::BITS - 1)).wrapping_neg();
                match operation {
                    Bitwise::And => self & other,
                    Bitwise::Or => self | other,
                    Bitwise::Xor => self ^ other,
                    Bitwise::ShiftLeft => self.unbounded_shl(count),
                    Bitwise::ShiftRight => self.unbounded_shr(count),
                    Bitwise::ShiftRightSigned => (self ^ sign).unbounded_shr(count) ^ sign,
                }
            }
        }
    )*};
}
crate::element::for_types!(words, words);

/// # Safety
/// As for [`map`].
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn bitwise<W: Word>(
    plan: MapPlan,
    output: GlobalMut<W>,
    a: Input<W>,
    b: Input<W>,
    operation: Bitwise,
) {
    map::<W, _, _, _, _>(&plan, output, (a, b, ()), Code::Unrolled, |a, b, ()| {
        a.bitwise(operation, b)
    });
}
