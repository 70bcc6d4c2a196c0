//! The types of the same bits by which a reducer is chosen, from each type's row in the table of types.

use warpmat_std::{bf16, f16};

use crate::closure::rows::Wide;
use crate::ops::reducers::{Accumulated, Measured, Ordered};
use crate::ops::scanners::Summand;
use crate::{Complex, Real, Scalar, Value};

/// Each `If` is the type, or its parts, if they are of that kind. If not, it is any type that is.
pub trait Reducible: Value {
    type IfFloat: Accumulated<Wide: Wide> + Ordered;
    type IfInteger: Scalar;
    type IfComplex: Real + Accumulated + Ordered;
    /// It is zero where this type is.
    type Counted: Value;
}

/// A type that has an order.
pub trait Ranked: Reducible + Scalar {
    /// For `bool`, `u8`.
    type Measured: Measured + Summand;
    /// For a signed integer, the unsigned one.
    type Ordered: Ordered;
}

macro_rules! reducible {
    ($type:ty: $float:ty, $integer:ty, $part:ty, $measured:ty, $ordered:ty) => {
        impl Reducible for $type {
            type IfFloat = $float;
            type IfInteger = $integer;
            type IfComplex = $part;
            type Counted = $ordered;
        }
        impl Ranked for $type {
            type Measured = $measured;
            type Ordered = $ordered;
        }
    };
    (@floats $type:ty, $word:ty) => { reducible!($type: Self, $word, Self, Self, Self); };
    (@narrow $type:ty, $word:ty) => { reducible!($type: Self, $word, f32, Self, Self); };
    (@$integers:ident $type:ty, $word:ty) => { reducible!($type: f64, Self, f64, Self, $word); };
}

macro_rules! numbers {
    ($($kind:ident [$($type:ident { $dtype:ident, $word:ty, $($rest:tt)* })*])*) => {
        $($(reducible!(@$kind $type, $word);)*)*
    };
}
crate::element_types!(numbers);
reducible!(bool: f64, u8, f64, u8, u8);

impl<F: Real + Reducible> Reducible for Complex<F> {
    type IfFloat = F::IfFloat;
    type IfInteger = F::IfInteger;
    type IfComplex = F::IfComplex;
    type Counted = Self;
}
