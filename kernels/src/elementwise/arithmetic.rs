//! Arithmetic on any number type. Integers wrap, and [`divide`](super::divide) is theirs.

use warpmat_std::prelude::*;

use super::map::{Code, Input, Plan, THREADS, map};
use crate::Scalar;
use crate::element::for_types;

/// What to make of `a`, `b` and the kernel's `parameter`.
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
    /// `a + parameter * b`
    AddScaled,
    /// `a`, but at least `b` and at most `parameter`.
    Clamp,
    Negate,
    Absolute,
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
    plan: Plan,
    output: GlobalMut<T>,
    a: Input<T>,
    b: Input<T>,
    operation: Arithmetic,
    parameter: T,
) {
    map::<T, _, _, _, _>(&plan, output, (a, b, ()), Code::Unrolled, |a, b, ()| match operation {
        Arithmetic::Add => a.plus(b),
        Arithmetic::Subtract => a.minus(b),
        Arithmetic::Multiply => a.times(b),
        Arithmetic::Divide if T::IS_FLOAT => a.quotient(b).unwrap_or(a),
        Arithmetic::Divide => a,
        Arithmetic::Minimum => a.least(b),
        Arithmetic::Maximum => a.greatest(b),
        Arithmetic::AddScaled => a.plus_product(parameter, b),
        Arithmetic::Clamp => a.greatest(b).least(parameter),
        Arithmetic::Negate => a.negated(),
        Arithmetic::Absolute => a.magnitude(),
    });
}
