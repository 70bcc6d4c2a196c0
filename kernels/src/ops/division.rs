//! What not every pair of integers has: a quotient or a remainder.

use crate::Scalar;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Division {
    TowardZero,
    Floored,
    /// Of the floored division, and so with the sign of the divisor.
    Remainder,
}

pub trait Whole: Scalar {
    fn quotient(self, divisor: Self) -> Option<Self>;
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Whole for $integer {
            fn quotient(self, divisor: Self) -> Option<Self> {
                self.checked_div(divisor)
            }
        }
    )*};
}
crate::element::for_types!(integers, integers);

impl Division {
    pub fn of<T: Whole>(self, a: T, b: T) -> Option<T> {
        let Some(quotient) = a.quotient(b) else {
            // The least integer has a remainder by -1, though no quotient.
            return (self == Self::Remainder && b != T::ZERO).then_some(T::ZERO);
        };
        let rest = a.minus(quotient.times(b));
        let is_below = rest != T::ZERO && (rest < T::ZERO) != (b < T::ZERO);
        Some(match self {
            Self::Floored if is_below => quotient.minus(T::ONE),
            Self::TowardZero | Self::Floored => quotient,
            Self::Remainder if is_below => rest.plus(b),
            Self::Remainder => rest,
        })
    }
}
