//! Operations on the bits of integers and of `bool`.

use super::{Operation, known_as};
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

impl<W: Word> Operation<W> for Bitwise {
    type Inputs = (W, W, ());
    type Output = W;

    fn apply(self, (a, b, ()): Self::Inputs) -> W {
        a.bitwise(self, b)
    }

    known_as!(And, Or, Xor, ShiftLeft, ShiftRight, ShiftRightSigned);
}

/// Integers to the power of an exponent that is not negative. They wrap.
#[derive(Clone, Copy)]
pub struct Power;

impl<W: Word> Operation<W> for Power {
    type Inputs = (W, W, ());
    type Output = W;
    const IS_LONG: bool = true;

    fn apply(self, (mut square, exponent, ()): Self::Inputs) -> W {
        let (mut power, mut bits) = (W::ONE, exponent.cast::<u64>());
        while bits != 0 {
            power = if bits & 1 == 1 { power.times(square) } else { power };
            (square, bits) = (square.times(square), bits >> 1);
        }
        power
    }
}
