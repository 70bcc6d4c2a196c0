//! What kernels need of an element type.

use core::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

use warpmat_std::GpuFloat;

use super::for_types;

/// An element. Integer arithmetic wraps; for `bool`, plus is or and times is and.
///
/// Only the members that the docs of `warpmat::Element` name are API.
#[doc(hidden)]
pub trait Scalar: Copy + Default + PartialOrd + Send + Sync + 'static {
    const ZERO: Self;
    const ONE: Self;
    /// Nothing is below it: for floats, minus infinity.
    const LOWEST: Self;
    /// Nothing is above it.
    const HIGHEST: Self;
    const IS_FLOAT: bool;
    const IS_SIGNED_INTEGER: bool = false;

    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;

    fn from_f32(value: f32) -> Self;
    fn from_f64(value: f64) -> Self;
    fn from_i32(value: i32) -> Self;
    fn from_i64(value: i64) -> Self;
    fn from_u32(value: u32) -> Self;
    fn from_u64(value: u64) -> Self;
    /// Converts as Rust's `as` does; to `bool`, by comparing with zero.
    fn cast<U: Scalar>(self) -> U;

    #[allow(clippy::eq_op, reason = "only NaN differs from itself")]
    #[inline]
    fn is_nan(self) -> bool {
        self != self
    }

    /// The smaller, or NaN if either is.
    #[inline]
    fn least(self, other: Self) -> Self {
        if other < self || other.is_nan() { other } else { self }
    }

    /// The larger, or NaN if either is.
    #[inline]
    fn greatest(self, other: Self) -> Self {
        if other > self || other.is_nan() { other } else { self }
    }
}

/// `f32` or `f64`. Only the members that the docs of `warpmat::Float` name are API.
#[doc(hidden)]
pub trait Real:
    Scalar
    + GpuFloat
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
{
    const NAN: Self;
    const EPSILON: Self;
    const MIN_POSITIVE: Self;
    const MAX: Self;

    fn abs(self) -> Self;
    fn next_down(self) -> Self;
}

macro_rules! conversions {
    (|$value:ident| $convert:expr) => {
        conversions!(@from |$value| $convert; from_f32 f32, from_f64 f64, from_i32 i32, from_i64 i64, from_u32 u32, from_u64 u64);
    };
    (@from |$value:ident| $convert:expr; $($name:ident $source:ty),*) => {$(
        #[inline]
        fn $name($value: $source) -> Self {
            $convert
        }
    )*};
}

macro_rules! arithmetic {
    ($($name:ident = $method:path),*) => {$(
        #[inline]
        fn $name(self, other: Self) -> Self {
            $method(self, other)
        }
    )*};
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Scalar for $integer {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const LOWEST: Self = Self::MIN;
            const HIGHEST: Self = Self::MAX;
            const IS_FLOAT: bool = false;
            const IS_SIGNED_INTEGER: bool = Self::MIN != 0;
            arithmetic!(plus = Self::wrapping_add, minus = Self::wrapping_sub, times = Self::wrapping_mul);
            conversions!(|value| value as Self);

            #[inline]
            fn cast<U: Scalar>(self) -> U {
                match (Self::IS_SIGNED_INTEGER, Self::BITS <= u32::BITS) {
                    (true, true) => U::from_i32(self as i32),
                    (true, false) => U::from_i64(self as i64),
                    (false, true) => U::from_u32(self as u32),
                    (false, false) => U::from_u64(self as u64),
                }
            }
        }
    )*};
}
for_types!(integers, integers);

macro_rules! floats {
    ($($float:ty: $via:ident),*) => {$(
        impl Scalar for $float {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const LOWEST: Self = Self::NEG_INFINITY;
            const HIGHEST: Self = Self::INFINITY;
            const IS_FLOAT: bool = true;
            arithmetic!(plus = Add::add, minus = Sub::sub, times = Mul::mul);
            conversions!(|value| value as Self);

            #[inline]
            fn cast<U: Scalar>(self) -> U {
                U::$via(self)
            }
        }

        impl Real for $float {
            const NAN: Self = <$float>::NAN;
            const EPSILON: Self = <$float>::EPSILON;
            const MIN_POSITIVE: Self = <$float>::MIN_POSITIVE;
            const MAX: Self = <$float>::MAX;

            #[inline]
            fn abs(self) -> Self {
                <$float>::abs(self)
            }

            #[inline]
            fn next_down(self) -> Self {
                <$float>::next_down(self)
            }
        }
    )*};
}
floats!(f32: from_f32, f64: from_f64);

impl Scalar for bool {
    const ZERO: Self = false;
    const ONE: Self = true;
    const LOWEST: Self = false;
    const HIGHEST: Self = true;
    const IS_FLOAT: bool = false;
    arithmetic!(
        plus = core::ops::BitOr::bitor,
        minus = core::ops::BitXor::bitxor,
        times = core::ops::BitAnd::bitand
    );
    conversions!(|value| value != Scalar::ZERO);

    #[inline]
    fn cast<U: Scalar>(self) -> U {
        U::from_u32(self.into())
    }
}
