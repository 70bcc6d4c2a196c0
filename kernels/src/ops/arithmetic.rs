//! Arithmetic on any number type. Integers wrap, and [`division`](super::division) is theirs.

use warpmat_std::{bf16, f16};

use super::complex::direction;
use super::{Operation, known_as};
use crate::element::for_types;
use crate::{Complex, Field, Floating, Real, Scalar, Value};

/// What to make of `a` and `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    /// Not of integers.
    Divide,
    /// Not of complex numbers, nor is the maximum.
    Minimum,
    Maximum,
    Negate,
    Absolute,
    Sign,
    /// Only of complex numbers.
    Conjugate,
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

/// A number. What it has no way to compute gives `a`, and the host never asks for.
pub trait Arithmetical: Value {
    fn compute(operation: Arithmetic, a: Self, b: Self) -> Self;
    fn clamped(self, low: Self, high: Self) -> Self;
}

impl<T: Arithmetical> Operation<T> for Arithmetic {
    type Inputs = (T, T, ());
    type Output = T;

    fn apply(self, (a, b, ()): Self::Inputs) -> T {
        T::compute(self, a, b)
    }

    known_as!(Add, Subtract, Multiply, Divide, Minimum, Maximum, Negate, Absolute, Sign, Conjugate);
}

impl<T: Arithmetical> Operation<T> for Ternary {
    type Inputs = (T, T, T);
    type Output = T;

    fn apply(self, (a, b, c): Self::Inputs) -> T {
        match self {
            Self::AddProduct => a.plus_product(b, c),
            Self::Clamp => a.clamped(b, c),
        }
    }

    known_as!(AddProduct, Clamp);
}

/// What is the same for integers and floats.
fn in_common<T: Scalar>(operation: Arithmetic, a: T, b: T) -> T {
    match operation {
        Arithmetic::Add => a.plus(b),
        Arithmetic::Subtract => a.minus(b),
        Arithmetic::Multiply => a.times(b),
        Arithmetic::Minimum => a.least(b),
        Arithmetic::Maximum => a.greatest(b),
        Arithmetic::Sign if a > T::ZERO => T::ONE,
        Arithmetic::Sign if a < T::ZERO => T::ZERO.minus(T::ONE),
        Arithmetic::Sign => a.plus(T::ZERO),
        Arithmetic::Divide | Arithmetic::Negate | Arithmetic::Absolute | Arithmetic::Conjugate => a,
    }
}

fn of_integers<T: Scalar>(operation: Arithmetic, a: T, b: T) -> T {
    match operation {
        Arithmetic::Negate => T::ZERO.minus(a),
        Arithmetic::Absolute if a < T::ZERO => T::ZERO.minus(a),
        _ => in_common(operation, a, b),
    }
}

fn of_floats<T: Floating>(operation: Arithmetic, a: T, b: T) -> T {
    let (a, b) = (a.widened(), b.widened());
    Scalar::cast(match operation {
        Arithmetic::Divide => a / b,
        Arithmetic::Negate => -a,
        Arithmetic::Absolute => a.abs(),
        _ => in_common(operation, a, b),
    })
}

macro_rules! ordered {
    ($compute:ident: $($number:ty),*) => {$(
        impl Arithmetical for $number {
            fn compute(operation: Arithmetic, a: Self, b: Self) -> Self {
                $compute(operation, a, b)
            }

            fn clamped(self, low: Self, high: Self) -> Self {
                self.greatest(low).least(high)
            }
        }
    )*};
}
macro_rules! integers {
    ($($integer:ty),*) => { ordered!(of_integers: $($integer),*); };
}
macro_rules! floats {
    ($($float:ty),*) => { ordered!(of_floats: $($float),*); };
}
for_types!(integers, integers);
for_types!(floats, floats);
for_types!(narrow, floats);

impl<F: Real> Arithmetical for Complex<F> {
    fn compute(operation: Arithmetic, a: Self, b: Self) -> Self {
        match operation {
            Arithmetic::Add => a.plus(b),
            Arithmetic::Subtract => a.minus(b),
            Arithmetic::Multiply => a.times(b),
            Arithmetic::Divide => a.over(b),
            Arithmetic::Negate => a.opposite(),
            Arithmetic::Conjugate => a.conjugate(),
            Arithmetic::Sign => direction(a),
            Arithmetic::Minimum | Arithmetic::Maximum | Arithmetic::Absolute => a,
        }
    }

    fn clamped(self, _: Self, _: Self) -> Self {
        self
    }
}
