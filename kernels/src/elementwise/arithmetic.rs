//! Arithmetic on any number type. Integers wrap, and [`divide`](super::divide) is theirs.

use warpmat_std::prelude::*;

use super::map::{Code, Input, Plan, THREADS, map};
use crate::Scalar;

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
    /// Integers have a kernel of their own for it.
    fn over(self, _divisor: Self) -> Self {
        self
    }
    fn negated(self) -> Self;
    fn magnitude(self) -> Self;
    fn plus_product(self, a: Self, b: Self) -> Self;
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Arithmetical for $integer {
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
integers!(i32, i64, u32, u64, u8);

macro_rules! floats {
    ($($float:ty),*) => {$(
        impl Arithmetical for $float {
            fn over(self, divisor: Self) -> Self {
                self / divisor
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
floats!(f32, f64);

/// # Safety
/// As for [`map`].
#[kernel(threads = THREADS, for T in [f32, f64, i32, i64, u32, u64, u8])]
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
        Arithmetic::Divide => a.over(b),
        Arithmetic::Minimum => a.least(b),
        Arithmetic::Maximum => a.greatest(b),
        Arithmetic::AddScaled => a.plus_product(parameter, b),
        Arithmetic::Clamp => a.greatest(b).least(parameter),
        Arithmetic::Negate => a.negated(),
        Arithmetic::Absolute => a.magnitude(),
    });
}
