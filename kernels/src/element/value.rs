//! What kernels need of an element type.

use super::for_types;

/// Any type that has a `Dtype`. Integer arithmetic wraps; for `bool`, plus is or and times is and.
///
/// Only the members that the docs of `warpmat::Element` name are API.
#[doc(hidden)]
pub trait Value: Copy + Default + PartialEq + Send + Sync + 'static {
    const ZERO: Self;
    const ONE: Self;
    /// Whether it is a real float.
    const IS_FLOAT: bool = false;
    const IS_COMPLEX: bool = false;
    const IS_SIGNED_INTEGER: bool = false;

    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;

    /// `self + a * b`, fused for floats.
    #[inline]
    fn plus_product(self, a: Self, b: Self) -> Self {
        self.plus(a.times(b))
    }

    fn from_f32(value: f32) -> Self;
    fn from_f64(value: f64) -> Self;
    fn from_i32(value: i32) -> Self;
    fn from_i64(value: i64) -> Self;
    fn from_u32(value: u32) -> Self;
    fn from_u64(value: u64) -> Self;

    #[allow(clippy::eq_op, reason = "only NaN differs from itself")]
    #[inline]
    fn is_nan(self) -> bool {
        self != self
    }
}

/// A value that is not complex, and so has an order.
#[doc(hidden)]
pub trait Scalar: Value + PartialOrd {
    /// Nothing is below it: for floats, minus infinity.
    const LOWEST: Self;
    /// Nothing is above it.
    const HIGHEST: Self;

    /// Converts as Rust's `as` does; to `bool`, by comparing with zero.
    fn cast<U: Value>(self) -> U;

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
pub(super) use conversions;

macro_rules! arithmetic {
    ($($name:ident = $method:path),*) => {$(
        #[inline]
        fn $name(self, other: Self) -> Self {
            $method(self, other)
        }
    )*};
}
pub(super) use arithmetic;

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Value for $integer {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const IS_SIGNED_INTEGER: bool = Self::MIN != 0;
            arithmetic!(plus = Self::wrapping_add, minus = Self::wrapping_sub, times = Self::wrapping_mul);
            conversions!(|value| value as Self);
        }

        impl Scalar for $integer {
            const LOWEST: Self = Self::MIN;
            const HIGHEST: Self = Self::MAX;

            #[inline]
            fn cast<U: Value>(self) -> U {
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

impl Value for bool {
    const ZERO: Self = false;
    const ONE: Self = true;
    arithmetic!(
        plus = core::ops::BitOr::bitor,
        minus = core::ops::BitXor::bitxor,
        times = core::ops::BitAnd::bitand
    );
    conversions!(|value| value != Value::ZERO);
}

impl Scalar for bool {
    const LOWEST: Self = false;
    const HIGHEST: Self = true;

    #[inline]
    fn cast<U: Value>(self) -> U {
        U::from_u32(self.into())
    }
}
