//! What linear algebra works with: `f32`, `f64`, and complex numbers of them.

use core::ops::Neg;

use warpmat_std::GpuFloat;

use super::value::conversions;
use super::{Complex, Real, Scalar, Value, for_types};

/// A [`Real`] counts as a complex number that has no imaginary part.
#[doc(hidden)]
pub trait Field: Value {
    type Part: Real;
    /// The same with parts of `f64`.
    type Double: Field<Part = f64>;

    /// A real type drops the second.
    fn from_parts(real: Self::Part, imaginary: Self::Part) -> Self;
    fn parts(self) -> (Self::Part, Self::Part);
    /// The quotient, which overflows only if it must.
    fn over(self, divisor: Self) -> Self;
    /// The absolute value, which overflows only if it must.
    fn modulus(self) -> Self::Part;
    /// The larger magnitude of the two parts, or NaN if either is.
    fn largest_part(self) -> Self::Part;

    #[inline]
    fn map_parts(self, change: impl Fn(Self::Part) -> Self::Part) -> Self {
        Self::from_parts(change(self.parts().0), change(self.parts().1))
    }

    #[inline]
    fn opposite(self) -> Self {
        self.map_parts(Neg::neg)
    }

    #[inline]
    fn conjugate(self) -> Self {
        Self::from_parts(self.parts().0, -self.parts().1)
    }

    #[inline]
    fn scaled(self, factor: Self::Part) -> Self {
        self.map_parts(|part| part * factor)
    }

    /// `self - a * b`, fused.
    #[inline]
    fn minus_product(self, a: Self, b: Self) -> Self {
        self.plus_product(a.opposite(), b)
    }
}

macro_rules! reals {
    ($($real:ty),*) => {$(
        impl Field for $real {
            type Part = Self;
            type Double = f64;

            #[inline]
            fn from_parts(real: Self, _: Self) -> Self {
                real
            }

            #[inline]
            fn parts(self) -> (Self, Self) {
                (self, 0.0)
            }

            #[inline]
            fn over(self, divisor: Self) -> Self {
                self / divisor
            }

            #[inline]
            fn modulus(self) -> Self {
                self.abs()
            }

            #[inline]
            fn largest_part(self) -> Self {
                self.abs()
            }
        }
    )*};
}
for_types!(floats, reals);

impl<F: Real> Value for Complex<F> {
    const ZERO: Self = Self::new(F::ZERO, F::ZERO);
    const ONE: Self = Self::new(F::ONE, F::ZERO);
    const IS_COMPLEX: bool = true;
    conversions!(|value| Self::new(value.cast(), F::ZERO));

    #[inline]
    fn plus(self, other: Self) -> Self {
        Self::new(self.re + other.re, self.im + other.im)
    }

    #[inline]
    fn minus(self, other: Self) -> Self {
        Self::new(self.re - other.re, self.im - other.im)
    }

    /// Not fused, so that a number times its conjugate is real.
    #[inline]
    fn times(self, other: Self) -> Self {
        Self::new(self.re * other.re - self.im * other.im, self.re * other.im + self.im * other.re)
    }

    #[inline]
    fn plus_product(self, a: Self, b: Self) -> Self {
        Self::new(
            self.re.plus_product(a.re, b.re).minus_product(a.im, b.im),
            self.im.plus_product(a.re, b.im).plus_product(a.im, b.re),
        )
    }
}

impl<F: Real> Field for Complex<F> {
    type Part = F;
    type Double = Complex<f64>;

    #[inline]
    fn from_parts(real: F, imaginary: F) -> Self {
        Self::new(real, imaginary)
    }

    #[inline]
    fn parts(self) -> (F, F) {
        (self.re, self.im)
    }

    /// Smith's method, on operands that are first brought away from the ends of the range.
    fn over(self, divisor: Self) -> Self {
        let (above, below) = (into_range(self.largest_part()), into_range(divisor.largest_part()));
        let (mut z, mut w) = (self.scaled(above), divisor.scaled(below));
        if w.re.abs() < w.im.abs() {
            (z, w) = (Self::new(z.im, -z.re), Self::new(w.im, -w.re));
        }
        let (ratio, is_by_zero) = (w.im / w.re, divisor == Self::ZERO);
        let turned = Self::new(z.re.plus_product(z.im, ratio), z.im.minus_product(z.re, ratio));
        let length = if is_by_zero { F::ZERO } else { w.re.plus_product(w.im, ratio) };
        if is_by_zero { self } else { turned }.map_parts(|part| part / length * (below / above))
    }

    #[inline]
    fn modulus(self) -> F {
        GpuFloat::hypot(self.re, self.im)
    }

    #[inline]
    fn largest_part(self) -> F {
        self.re.abs().greatest(self.im.abs())
    }
}

/// The power of two that makes room to add two parts of this size, and to keep all their digits.
#[inline]
fn into_range<F: Real>(size: F) -> F {
    let half = F::from_f32(0.5);
    if size > F::MAX * half {
        half
    } else if size < F::MIN_POSITIVE / F::EPSILON {
        F::ONE / (F::EPSILON * F::EPSILON)
    } else {
        F::ONE
    }
}
