//! Comparisons, and choices by their result.

use super::{Operation, Plain};
use crate::{Complex, Real, Scalar, Value};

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
}

pub trait Comparable: Value {
    fn against(self, other: Self) -> Outcomes;
}

impl<T: Scalar> Comparable for T {
    fn against(self, other: Self) -> Outcomes {
        let unless_less = if self == other {
            Outcomes::EQUAL
        } else if self > other {
            Outcomes::GREATER
        } else {
            Outcomes::UNORDERED
        };
        if self < other { Outcomes::LESS } else { unless_less }
    }
}

/// Complex numbers that differ count as greater.
impl<F: Real> Comparable for Complex<F> {
    fn against(self, other: Self) -> Outcomes {
        match self {
            _ if self == other => Outcomes::EQUAL,
            _ if self.is_nan() || other.is_nan() => Outcomes::UNORDERED,
            _ => Outcomes::GREATER,
        }
    }
}

impl<T: Comparable> Operation<T> for Outcomes {
    type Inputs = (T, T, ());
    type Output = u8;

    fn apply(self, (a, b, ()): Self::Inputs) -> u8 {
        (self.0 & a.against(b).0 != 0).into()
    }
}

/// The second argument where the first is true, else the third.
#[derive(Clone, Copy)]
pub struct Select;

impl<T: Plain> Operation<T> for Select {
    type Inputs = (u8, T, T);
    type Output = T;

    fn apply(self, (mask, if_true, if_false): Self::Inputs) -> T {
        if mask != 0 { if_true } else { if_false }
    }
}
