//! Arithmetic on any number type. Integers wrap, and [`divide`](super::divide) is theirs.

use warpmat_std::prelude::*;

use super::map::{Code, Input, MapPlan, THREADS, map};
use crate::Scalar;
use crate::element::for_types;

/// What to make of `a` and `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    /// Of floats only.
    Divide,
    Minimum,
    Maximum,
    Negate,
    Absolute,
    Sign,
}

/// What to make of `a`, `b` and `c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Ternary {
    /// `a + b * c`
    AddProduct,
    /// `a`, but at least `b` and at most `c`.
    Clamp,
}

/// What [`Scalar`] lacks for arithmetic.
pub trait Arithmetical: Scalar {
    /// Integers may have none.
    fn quotient(self, divisor: Self) -> Option<Self>;
    fn negated(self) -> Self;
    fn magnitude(self) -> Self;
    fn plus_product(self, a: Self, b: Self) -> Self;
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Arithmetical for $integer {
            fn quotient(self, divisor: Self) -> Option<Self> {
                self.checked_div(divisor)
            }
            fn negated(self) -> Self {
                self.wrapping_neg()
            }
            fn magnitude(self) -> Self {
                self.abs_diff(0) as Self
            }
            fn plus_product(self, a: Self, b: Self) -> Self {
                self.plus(a.times(b))
            }
        }
    )*};
}
for_types!(integers, integers);

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Arithmetical for $float {
            fn quotient(self, divisor: Self) -> Option<Self> {
                Some(self / divisor)
            }
            fn negated(self) -> Self {
                -self
            }
            fn magnitude(self) -> Self {
                self.abs()
            }
            fn plus_product(self, a: Self, b: Self) -> Self {
                GpuFloat::mul_add(a, b, self)
            }
        }
    )*};
}
for_types!(floats, floats);

/// # Safety
/// As for [`map`].
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn arithmetic<T: Arithmetical>(
    plan: MapPlan,
    output: GlobalMut<T>,
    a: Input<T>,
    b: Input<T>,
    operation: Arithmetic,
) {
    map::<T, _, _, _, _>(&plan, output, (a, b, ()), Code::Unrolled, |a, b, ()| match operation {
        Arithmetic::Add => a.plus(b),
        Arithmetic::Subtract => a.minus(b),
        Arithmetic::Multiply => a.times(b),
        Arithmetic::Divide if T::IS_FLOAT => a.quotient(b).unwrap_or(a),
        Arithmetic::Divide => a,
        Arithmetic::Minimum => a.least(b),
        Arithmetic::Maximum => a.greatest(b),
        Arithmetic::Negate => a.negated(),
        Arithmetic::Absolute => a.magnitude(),
        Arithmetic::Sign if a > T::ZERO => T::ONE,
        Arithmetic::Sign if a < T::ZERO => T::ONE.negated(),
        Arithmetic::Sign => a.plus(T::ZERO),
    });
}

/// # Safety
/// As for [`map`].
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn ternary<T: Arithmetical>(
    plan: MapPlan,
    output: GlobalMut<T>,
    [a, b, c]: [Input<T>; 3],
    operation: Ternary,
) {
    map::<T, _, _, _, _>(&plan, output, (a, b, c), Code::Unrolled, |a, b, c| match operation {
        Ternary::AddProduct => a.plus_product(b, c),
        Ternary::Clamp => a.greatest(b).least(c),
    });
}
