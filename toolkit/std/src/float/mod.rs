//! Float maths, which `core` lacks.
//!
//! The lanes of a warp wait for each other at a branch, so each function is straight-line code,
//! with at most one branch for a rare range. Most are written once, over [`format::Format`].

pub mod approx;
mod arc;
mod coefficients;
mod erf;
mod exp;
mod format;
mod gamma;
mod log;
mod power;
mod quantile;
mod remainder;
mod trig;

use crate::target;

/// Implements the trait for one type.
macro_rules! implement {
    ($float:ty: $($(#[$inline:meta])? fn $name:ident($($arg:ident),*) = $function:path;)*) => {
        impl GpuFloat for $float {
            fn sin_cos(self) -> (Self, Self) {
                trig::sin_cos(self)
            }

            #[inline(always)]
            fn powi(self, exponent: i32) -> Self {
                power::powi(self, exponent)
            }

            fn fract(self) -> Self {
                self - GpuFloat::trunc(self)
            }

            fn log(self, base: Self) -> Self {
                GpuFloat::ln(self) / GpuFloat::ln(base)
            }
        $(
            $(#[$inline])?
            fn $name(self $(, $arg: Self)*) -> Self {
                $function(self $(, $arg)*)
            }
        )*}
    };
}

/// Declares each function, with what computes it for `f32` and for `f64`. The simulator calls the
/// algorithms, so that they are compiled once; for a GPU, the builder inlines them.
macro_rules! functions {
    (
        instructions {$($(#[$short_doc:meta])* fn $short:ident(self $(, $operand:ident)*) = $short_single:path, $short_double:path;)*}
        algorithms {$($(#[$doc:meta])* fn $name:ident(self $(, $arg:ident)*) = $single:path, $double:path;)*}
    ) => {
        /// The maths of `std`'s floats and some special functions, for kernels. It is sealed.
        ///
        /// Unless a function says otherwise, it is right to 4 units in the last place (ulp), subnormal
        /// numbers included. Zeros, infinities and NaN are treated as in C and SciPy.
        ///
        /// `a * b + c` is never fused by itself: ask for [`mul_add`](Self::mul_add).
        ///
        /// `std` has reserved the names `erf` and `erfc`, so the compiler warns of `x.erf()`. Write
        /// `GpuFloat::erf(x)`, or allow `unstable_name_collisions`.
        pub trait GpuFloat: Copy + sealed::Sealed {
            /// The sine and the cosine, for the price of one.
            fn sin_cos(self) -> (Self, Self);
            /// `self` to an integer power, by multiplications that each round.
            #[must_use]
            fn powi(self, exponent: i32) -> Self;
            /// What is left after [`trunc`](Self::trunc).
            #[must_use]
            fn fract(self) -> Self;
            /// The logarithm to any base, as a quotient of two natural ones.
            #[must_use]
            fn log(self, base: Self) -> Self;
        $(
            $(#[$short_doc])*
            #[must_use]
            fn $short(self $(, $operand: Self)*) -> Self;
        )*
        $(
            $(#[$doc])*
            #[must_use]
            fn $name(self $(, $arg: Self)*) -> Self;
        )*}

        implement! { f32:
            $(#[inline(always)] fn $short($($operand),*) = $short_single;)*
            $(fn $name($($arg),*) = $single;)*
        }
        implement! { f64:
            $(#[inline(always)] fn $short($($operand),*) = $short_double;)*
            $(fn $name($($arg),*) = $double;)*
        }
    };
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for f32 {}
    impl Sealed for f64 {}
}

functions! {
    instructions {
        /// `self * a + b`, rounded once.
        fn mul_add(self, a, b) = target::fma_f32, target::fma_f64;
        /// The square root, correctly rounded.
        fn sqrt(self) = target::sqrt_f32, target::sqrt_f64;
        /// The reciprocal of the square root, to 2 ulp.
        fn rsqrt(self) = target::rsqrt_f32, target::rsqrt_f64;
        /// The largest integer not above.
        fn floor(self) = target::floor_f32, target::floor_f64;
        /// The smallest integer not below.
        fn ceil(self) = target::ceil_f32, target::ceil_f64;
        /// The integer part.
        fn trunc(self) = target::trunc_f32, target::trunc_f64;
        /// The nearest integer, the even one at a tie.
        fn round_ties_even(self) = target::rint_f32, target::rint_f64;
    }
    algorithms {
        /// The nearest integer, away from zero at a tie.
        fn round(self) = remainder::round, remainder::round;
        /// The remainder that is not negative, to the bit as in `std`.
        fn rem_euclid(self, divisor) = remainder::rem_euclid, remainder::rem_euclid;
        /// The quotient that goes with [`rem_euclid`](Self::rem_euclid), to the bit as in `std`.
        fn div_euclid(self, divisor) = remainder::div_euclid, remainder::div_euclid;
        /// e to this power.
        fn exp(self) = exp::exp_f32, exp::exp;
        /// 2 to this power.
        fn exp2(self) = target::exp2_f32, exp::exp2;
        /// `exp(self) - 1`, accurate near zero.
        fn exp_m1(self) = exp::exp_m1, exp::exp_m1;
        /// The natural logarithm.
        fn ln(self) = log::ln, log::ln;
        /// `ln(1 + self)`, accurate near zero.
        fn ln_1p(self) = log::ln_1p, log::ln_1p;
        /// The logarithm to base 2.
        fn log2(self) = log::log2, log::log2;
        /// The logarithm to base 10.
        fn log10(self) = log::log10, log::log10;
        /// `self` to the power `exponent`.
        fn powf(self, exponent) = power::powf, power::powf;
        /// The cube root.
        fn cbrt(self) = power::cbrt, power::cbrt;
        /// `sqrt(self^2 + other^2)`, without overflow.
        fn hypot(self, other) = power::hypot, power::hypot;
        /// The sine.
        fn sin(self) = trig::sin, trig::sin;
        /// The cosine.
        fn cos(self) = trig::cos, trig::cos;
        /// The tangent.
        fn tan(self) = trig::tan, trig::tan;
        /// The inverse sine.
        fn asin(self) = arc::asin, arc::asin;
        /// The inverse cosine.
        fn acos(self) = arc::acos, arc::acos;
        /// The inverse tangent.
        fn atan(self) = arc::atan, arc::atan;
        /// The angle of the point (`x`, `self`).
        fn atan2(self, x) = arc::atan2, arc::atan2;
        /// The hyperbolic sine.
        fn sinh(self) = exp::sinh, exp::sinh;
        /// The hyperbolic cosine.
        fn cosh(self) = exp::cosh, exp::cosh;
        /// The hyperbolic tangent.
        fn tanh(self) = exp::tanh, exp::tanh;
        /// The inverse hyperbolic sine.
        fn asinh(self) = log::asinh, log::asinh;
        /// The inverse hyperbolic cosine.
        fn acosh(self) = log::acosh, log::acosh;
        /// The inverse hyperbolic tangent.
        fn atanh(self) = log::atanh, log::atanh;
        /// The logistic function, `1 / (1 + exp(-self))`.
        fn sigmoid(self) = exp::sigmoid, exp::sigmoid;
        /// The error function.
        fn erf(self) = erf::erf_f32, erf::erf_f64;
        /// `1 - erf(self)`, accurate in the tail.
        fn erfc(self) = erf::erfc, erf::erfc;
        /// The inverse of [`erf`](Self::erf).
        fn erfinv(self) = quantile::erfinv, quantile::erfinv;
        /// The chance that a standard normal variable is below `self`.
        fn normal_cdf(self) = erf::normal_cdf, erf::normal_cdf;
        /// The inverse of [`normal_cdf`](Self::normal_cdf).
        fn normal_quantile(self) = quantile::normal_quantile, quantile::normal_quantile;
        /// The logarithm of the gamma function's magnitude. Below zero, where it crosses zero between
        /// poles, the 4 ulp are those of `|result| + 1 + lgamma(2 - self)`.
        fn lgamma(self) = gamma::lgamma, gamma::lgamma;
        /// The derivative of [`lgamma`](Self::lgamma). Below zero, the 4 ulp are those of
        /// `|result| + 2 + ln(1 - self)`.
        fn digamma(self) = gamma::digamma, gamma::digamma;
    }
}
