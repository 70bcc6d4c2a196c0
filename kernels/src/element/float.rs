//! Floats. The narrow ones, of 16 bits, are only stored so: they are computed with as `f32`.

use core::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

use warpmat_std::{GpuFloat, bf16, f16};

use super::value::{arithmetic, conversions};
use super::{Field, Scalar, Value, for_types};

/// A real float of any size.
#[doc(hidden)]
pub trait Floating: Scalar + Neg<Output = Self> {
    /// What it is computed in.
    type Wide: Real;
    const NAN: Self;
    const EPSILON: Self;

    fn next_down(self) -> Self;

    #[inline]
    fn widened(self) -> Self::Wide {
        self.cast()
    }
}

/// `f32` or `f64`. Only the members that the docs of `warpmat::Float` name are API.
#[doc(hidden)]
pub trait Real:
    Floating<Wide = Self>
    + Field<Part = Self>
    + GpuFloat
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
{
    const MIN_POSITIVE: Self;
    const MAX: Self;

    fn abs(self) -> Self;
}

macro_rules! floats {
    ($($float:ty: $via:ident),*) => {$(
        impl Value for $float {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const IS_FLOAT: bool = true;
            arithmetic!(plus = Add::add, minus = Sub::sub, times = Mul::mul);
            conversions!(|value| value as Self);

            #[inline]
            fn plus_product(self, a: Self, b: Self) -> Self {
                GpuFloat::mul_add(a, b, self)
            }
        }

        impl Scalar for $float {
            const LOWEST: Self = Self::NEG_INFINITY;
            const HIGHEST: Self = Self::INFINITY;

            #[inline]
            fn cast<U: Value>(self) -> U {
                U::$via(self)
            }
        }

        impl Floating for $float {
            type Wide = Self;
            const NAN: Self = <$float>::NAN;
            const EPSILON: Self = <$float>::EPSILON;

            #[inline]
            fn next_down(self) -> Self {
                <$float>::next_down(self)
            }
        }

        impl Real for $float {
            const MIN_POSITIVE: Self = <$float>::MIN_POSITIVE;
            const MAX: Self = <$float>::MAX;

            #[inline]
            fn abs(self) -> Self {
                <$float>::abs(self)
            }
        }
    )*};
}
floats!(f32: from_f32, f64: from_f64);

/// A number on its way to a narrow float.
trait Narrowed {
    /// Cut to an `f32`, whose last bit is set if anything was cut off. Rounding that is the same as
    /// rounding the number itself, which is not so for the nearest `f32`.
    fn rounded_to_odd(self) -> f32;
}

impl Narrowed for f32 {
    #[inline]
    fn rounded_to_odd(self) -> f32 {
        self
    }
}

impl Narrowed for f64 {
    #[inline]
    fn rounded_to_odd(self) -> f32 {
        let nearest = self as f32;
        let (found, wanted) = (f64::from(nearest).abs(), self.abs());
        let toward_zero = nearest.to_bits() - u32::from(found > wanted);
        f32::from_bits(toward_zero | u32::from(found != wanted))
    }
}

impl Narrowed for u64 {
    #[inline]
    fn rounded_to_odd(self) -> f32 {
        let cut = (u64::BITS - f32::MANTISSA_DIGITS).saturating_sub(self.leading_zeros());
        ((self >> cut | u64::from(self.trailing_zeros() < cut)) << cut) as f32
    }
}

impl Narrowed for i64 {
    #[inline]
    fn rounded_to_odd(self) -> f32 {
        let magnitude = self.unsigned_abs().rounded_to_odd();
        if self < 0 { -magnitude } else { magnitude }
    }
}

impl Narrowed for u32 {
    #[inline]
    fn rounded_to_odd(self) -> f32 {
        u64::from(self).rounded_to_odd()
    }
}

impl Narrowed for i32 {
    #[inline]
    fn rounded_to_odd(self) -> f32 {
        i64::from(self).rounded_to_odd()
    }
}

/// `sum + a * b` of narrow floats, whose product is exact, [rounded to odd](Narrowed::rounded_to_odd).
#[inline]
fn plus_product_to_odd(sum: f32, a: f32, b: f32) -> f32 {
    let nearest = sum.plus_product(a, b);
    let added = nearest - sum;
    let lost = (sum - (nearest - added)) + (a * b - added);
    if lost == 0.0 || !lost.is_finite() {
        return nearest;
    }
    f32::from_bits((nearest.to_bits() - u32::from((lost < 0.0) != (nearest < 0.0))) | 1)
}

macro_rules! narrow_floats {
    ($($narrow:ident),*) => {$(
        impl Value for $narrow {
            const ZERO: Self = <$narrow>::ZERO;
            const ONE: Self = <$narrow>::ONE;
            const IS_FLOAT: bool = true;
            arithmetic!(plus = Add::add, minus = Sub::sub, times = Mul::mul);
            conversions!(|value| <$narrow>::from_f32(value.rounded_to_odd()));

            #[inline]
            fn plus_product(self, a: Self, b: Self) -> Self {
                plus_product_to_odd(self.widened(), a.widened(), b.widened()).cast()
            }
        }

        impl Scalar for $narrow {
            const LOWEST: Self = Self::NEG_INFINITY;
            const HIGHEST: Self = Self::INFINITY;

            #[inline]
            fn cast<U: Value>(self) -> U {
                U::from_f32(self.to_f32())
            }
        }

        impl Floating for $narrow {
            type Wide = f32;
            const NAN: Self = <$narrow>::NAN;
            const EPSILON: Self = <$narrow>::EPSILON;

            #[inline]
            fn next_down(self) -> Self {
                match self {
                    _ if self > Self::ZERO => Self::from_bits(self.to_bits() - 1),
                    _ if self == Self::ZERO => -Self::from_bits(1),
                    _ if self > Self::LOWEST => Self::from_bits(self.to_bits() + 1),
                    _ => self,
                }
            }
        }
    )*};
}
for_types!(narrow, narrow_floats);
