//! The maths of floats, and their bits.

use core::f32::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

use libm::Libm;
use warpmat_std::{GpuFloat, approx, f16};

use crate::FloatExt;

/// Each line names the function for `f64` and that for `f32`, and `F` is its type.
macro_rules! for_both {
    ($($double:ident $single:ident $parameters:tt $(-> $result:ty)? = $body:expr;)*) => {
        mod double {
            use super::*;
            type F = f64;
            functions!($($double $parameters $(-> $result)? = $body;)*);
        }
        mod single {
            use super::*;
            type F = f32;
            functions!($($single $parameters $(-> $result)? = $body;)*);
        }
        pub use {double::*, single::*};
    };
}

/// Puts before the lines those of methods that take one float and give one.
macro_rules! with_methods {
    ($($trait:ident { $($double:ident $single:ident $method:ident,)* })* ; $($lines:tt)*) => {
        for_both!($($($double $single(x: F) -> F = $trait::$method(x);)*)* $($lines)*);
    };
}

with_methods! {
    GpuFloat {
        sin sinf sin, cos cosf cos, tan tanf tan, asin asinf asin, acos acosf acos, atan atanf atan,
        sinh sinhf sinh, cosh coshf cosh, tanh tanhf tanh, asinh asinhf asinh, acosh acoshf acosh, atanh atanhf atanh,
        exp expf exp, exp2 exp2f exp2, expm1 expm1f exp_m1,
        log logf ln, log2 log2f log2, log10 log10f log10, log1p log1pf ln_1p,
        sqrt sqrtf sqrt, rsqrt rsqrtf rsqrt, cbrt cbrtf cbrt,
        ceil ceilf ceil, floor floorf floor, trunc truncf trunc, round roundf round,
        rint rintf round_ties_even, nearbyint nearbyintf round_ties_even,
        erf erff erf, erfc erfcf erfc, erfinv erfinvf erfinv, lgamma lgammaf lgamma,
        normcdf normcdff normal_cdf, normcdfinv normcdfinvf normal_quantile,
    }
    FloatExt {
        sinpi sinpif sinpi, cospi cospif cospi, rcbrt rcbrtf rcbrt, tgamma tgammaf gamma,
        erfcinv erfcinvf inv_complementary_error_function, erfcx erfcxf scaled_complementary_error_function,
        j0 j0f j0, j1 j1f j1, y0 y0f y0, y1 y1f y1,
    };
    atan2 atan2f(y: F, x: F) -> F = GpuFloat::atan2(y, x);
    hypot hypotf(x: F, y: F) -> F = GpuFloat::hypot(x, y);
    pow powf(x: F, y: F) -> F = GpuFloat::powf(x, y);
    powi powif(x: F, n: i32) -> F = GpuFloat::powi(x, n);
    exp10 exp10f(x: F) -> F = GpuFloat::powf(10.0, x);
    fma fmaf(x: F, y: F, z: F) -> F = GpuFloat::mul_add(x, y, z);
    jn jnf(order: i32, x: F) -> F = FloatExt::jn(x, order);
    yn ynf(order: i32, x: F) -> F = FloatExt::yn(x, order);
    sincos sincosf(x: F, sin: *mut F, cos: *mut F) = (*sin, *cos) = GpuFloat::sin_cos(x);
    sincospi sincospif(x: F, sin: *mut F, cos: *mut F) = (*sin, *cos) = FloatExt::sincospi(x);

    fabs fabsf(x: F) -> F = x.abs();
    copysign copysignf(x: F, sign: F) -> F = x.copysign(sign);
    fmax fmaxf(x: F, y: F) -> F = x.max(y);
    fmin fminf(x: F, y: F) -> F = x.min(y);
    fdim fdimf(x: F, y: F) -> F = Libm::<F>::fdim(x, y);
    fmod fmodf(x: F, y: F) -> F = x % y;
    remainder remainderf(x: F, y: F) -> F = Libm::<F>::remainder(x, y);
    remquo remquof(x: F, y: F, quotient: *mut i32) -> F = split(Libm::<F>::remquo(x, y), quotient);
    modf modff(x: F, whole: *mut F) -> F = split(Libm::<F>::modf(x), whole);
    llrint llrintf(x: F) -> i64 = GpuFloat::round_ties_even(x) as i64;
    llround llroundf(x: F) -> i64 = GpuFloat::round(x) as i64;

    frexp frexpf(x: F, exponent: *mut i32) -> F = split(FloatExt::frexp(x), exponent);
    ldexp ldexpf(x: F, exponent: i32) -> F = FloatExt::ldexp(x, exponent);
    scalbn scalbnf(x: F, exponent: i32) -> F = FloatExt::ldexp(x, exponent);
    ilogb ilogbf(x: F) -> i32 = FloatExt::unbiased_exp(x);
    logb logbf(x: F) -> F = match x {
        0.0 => F::NEG_INFINITY,
        _ if x.is_finite() => FloatExt::unbiased_exp(x) as F,
        _ => x.abs(),
    };
    nextafter nextafterf(x: F, towards: F) -> F = Libm::<F>::nextafter(x, towards);
    nan nanf(_tag: *mut i8) -> F = F::NAN;
    isfinited finitef(x: F) -> i32 = x.is_finite().into();
    isinfd isinff(x: F) -> i32 = x.is_infinite().into();
    isnand isnanf(x: F) -> i32 = x.is_nan().into();
    signbitd signbitf(x: F) -> i32 = x.is_sign_negative().into();
}

functions! {
    saturatef(x: f32) -> f32 = x.saturate();
    frsqrt_rn(x: f32) -> f32 = (1.0 / GpuFloat::sqrt(f64::from(x))) as f32;

    fast_sinf(x: f32) -> f32 = approx::sin(x);
    fast_cosf(x: f32) -> f32 = approx::cos(x);
    fast_tanf(x: f32) -> f32 = approx::sin(x) / approx::cos(x);
    fast_sincosf(x: f32, sin: *mut f32, cos: *mut f32) = (*sin, *cos) = (approx::sin(x), approx::cos(x));
    fast_expf(x: f32) -> f32 = GpuFloat::exp2(x * LOG2_E);
    fast_exp10f(x: f32) -> f32 = GpuFloat::exp2(x * LOG2_10);
    fast_log2f(x: f32) -> f32 = quick_log2(x);
    fast_logf(x: f32) -> f32 = quick_log2(x) * LN_2;
    fast_log10f(x: f32) -> f32 = quick_log2(x) * LOG10_2;
    fast_powf(x: f32, y: f32) -> f32 = GpuFloat::exp2(y * quick_log2(x));
    fast_fdividef(x: f32, y: f32) -> f32 = x / y;

    float_as_int(x: f32) -> i32 = x.to_bits() as i32;
    int_as_float(bits: i32) -> f32 = f32::from_bits(bits as u32);
    double_as_longlong(x: f64) -> i64 = x.to_bits() as i64;
    longlong_as_double(bits: i64) -> f64 = f64::from_bits(bits as u64);
    double2hiint(x: f64) -> i32 = (x.to_bits() >> 32) as i32;
    double2loint(x: f64) -> i32 = x.to_bits() as i32;
    hiloint2double(high: i32, low: i32) -> f64 = f64::from_bits((high as u64) << 32 | u64::from(low as u32));
    float2half_rn(x: f32) -> i16 = f16::from_f32(x).to_bits() as i16;
    half2float(bits: i16) -> f32 = f16::from_bits(bits as u16).to_f32();
}

/// The hardware would take a subnormal number for zero.
#[inline]
fn quick_log2(x: f32) -> f32 {
    let (scale, bits) = if x < f32::MIN_POSITIVE { (16_777_216.0, 24.0) } else { (1.0, 0.0) };
    approx::log2(x * scale) - bits
}

/// # Safety
/// `to` must be valid for writing.
unsafe fn split<A, B>((returned, written): (A, B), to: *mut B) -> A {
    // SAFETY: as the caller promises.
    unsafe { to.write(written) };
    returned
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_picks_its_function() {
        macro_rules! as_in_libm {
            ($($name:ident)*) => {$(
                // SAFETY: they take no pointer.
                let (found, expected) = (unsafe { $name(0.625) }, libm::$name(0.625));
                assert!((found - expected).abs() < 2e-6, "{}: {found}", stringify!($name));
            )*};
        }
        as_in_libm!(sin cosf tan asinf acos atanf sinh coshf tanh asinhf atanh expf exp2 exp10f expm1);
        as_in_libm!(logf log2 log10f log1p sqrtf cbrt erff erfc lgammaf tgamma j0f j1 y0f y1 rint floorf);
        // SAFETY: as above.
        let pairs = unsafe {
            [
                (atan2f(1.0, -2.0), libm::atan2f(1.0, -2.0)),
                (fast_expf(1.5), libm::expf(1.5)),
                (fast_exp10f(1.5), libm::exp10f(1.5)),
                (fast_logf(1e-40), libm::logf(1e-40)),
                (fast_log10f(7.0), libm::log10f(7.0)),
                (fast_powf(2.0, 3.0), 8.0),
            ]
        };
        assert!(
            pairs.iter().all(|(found, expected)| (found / expected - 1.0).abs() < 1e-6),
            "{pairs:?}"
        );
    }

    #[test]
    fn floats_come_apart() {
        let (mut exponent, mut whole, mut quotient) = (0, 0.0, 0);
        // SAFETY: the pointers are to these.
        unsafe {
            assert_eq!((frexp(-12.0, &mut exponent), exponent), (-0.75, 4));
            assert_eq!((modff(-2.25, &mut whole), whole), (-0.25, -2.0));
            assert_eq!((remquo(7.0, 2.0, &mut quotient), quotient), (-1.0, 4));
            assert_eq!(
                [-12.0, -0.0, f64::NEG_INFINITY].map(|x| logb(x)),
                [3.0, f64::NEG_INFINITY, f64::INFINITY]
            );
            assert_eq!(hiloint2double(double2hiint(-0.1), double2loint(-0.1)), -0.1);
            assert_eq!((float2half_rn(-2.0), half2float(0x3e00)), (-0x4000, 1.5));
        }
    }
}
