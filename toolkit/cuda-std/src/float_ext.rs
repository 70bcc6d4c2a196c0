//! rust-cuda's further float functions, from [`GpuFloat`] and the crate `libm`.

use libm::Libm;
use warpmat_std::GpuFloat;

macro_rules! functions {
    ($($(#[$doc:meta])* fn $name:ident($x:ident $(, $arg:ident: $type:ty)?) -> $result:ty $body:block)*) => {
        /// More maths for `f32` and `f64`. It is sealed, and works on the host too.
        ///
        /// The Bessel functions and `gamma` are the crate `libm`'s. They branch, and may take local memory.
        pub trait FloatExt: GpuFloat {$(
            $(#[$doc])*
            #[must_use]
            fn $name(self $(, $arg: $type)?) -> $result;
        )*}
        functions!(@for f32: $($name($x $(, $arg: $type)?) -> $result $body)*);
        functions!(@for f64: $($name($x $(, $arg: $type)?) -> $result $body)*);
    };
    (@for $float:ident: $($name:ident($x:ident $(, $arg:ident: $type:ty)?) -> $result:ty $body:block)*) => {
        const _: () = {
            use core::$float::consts;

            impl FloatExt for $float {$(
                fn $name(self $(, $arg: $type)?) -> $result {
                    let $x = self;
                    $body
                }
            )*}
        };
    };
}

functions! {
    /// The sine and the cosine of `pi * self`, whose zeros are exact.
    fn sincospi(x) -> (Self, Self) {
        // Both steps are exact, so only a small angle is rounded.
        let within_turn = x % 2.0;
        let quarters = GpuFloat::round_ties_even(2.0 * within_turn);
        let (sin, cos) = GpuFloat::sin_cos((within_turn - 0.5 * quarters) * consts::PI);
        let (sin, cos) = match quarters as i32 & 3 {
            0 => (sin, cos),
            1 => (cos, -sin),
            2 => (-sin, -cos),
            _ => (-cos, sin),
        };
        (if sin == 0.0 { sin.copysign(x) } else { sin }, cos + 0.0)
    }
    /// The sine of `pi * self`.
    fn sinpi(x) -> Self { FloatExt::sincospi(x).0 }
    /// The cosine of `pi * self`.
    fn cospi(x) -> Self { FloatExt::sincospi(x).1 }

    /// [`GpuFloat::erf`].
    fn error_function(x) -> Self { GpuFloat::erf(x) }
    /// [`GpuFloat::erfc`].
    fn complementary_error_function(x) -> Self { GpuFloat::erfc(x) }
    /// The inverse of [`GpuFloat::erfc`].
    fn inv_complementary_error_function(x) -> Self {
        0.0 - GpuFloat::normal_quantile(0.5 * x) * consts::FRAC_1_SQRT_2
    }
    /// `exp(self^2) * erfc(self)`, also where one of the two is out of range.
    fn scaled_complementary_error_function(x) -> Self {
        const SERIES_TERMS: u8 = 9;
        let result_overflows = -27.0;
        let erfc_underflows = if size_of::<Self>() == 4 { 9.0 } else { 26.0 };
        if x >= erfc_underflows {
            let step = -0.5 / (x * x);
            let term = |sum: Self, k| GpuFloat::mul_add(sum, step * Self::from(2 * k - 1), 1.0);
            return (1..SERIES_TERMS).rev().fold(1.0, term) * (0.5 * consts::FRAC_2_SQRT_PI) / x;
        }
        let x = x.clamp(result_overflows, erfc_underflows);
        // The exponential would magnify the rounding of the square.
        let (square, lost) = (x * x, GpuFloat::mul_add(x, x, -(x * x)));
        GpuFloat::exp(square) * GpuFloat::erfc(x) * (1.0 + lost)
    }
    /// [`GpuFloat::normal_cdf`].
    fn norm_cdf(x) -> Self { GpuFloat::normal_cdf(x) }
    /// [`GpuFloat::normal_quantile`].
    fn inv_norm_cdf(x) -> Self { GpuFloat::normal_quantile(x) }
    /// The gamma function.
    fn gamma(x) -> Self { Libm::<Self>::tgamma(x) }
    /// [`GpuFloat::lgamma`].
    fn log_gamma(x) -> Self { GpuFloat::lgamma(x) }
    /// [`GpuFloat::ln_1p`].
    fn log1p(x) -> Self { GpuFloat::ln_1p(x) }
    /// The reciprocal of the cube root.
    fn rcbrt(x) -> Self { 1.0 / GpuFloat::cbrt(x) }
    /// The nearest number from 0 to 1. A NaN gives 0.
    fn saturate(x) -> Self { if x > 0.0 { x.min(1.0) } else { 0.0 } }

    /// A fraction whose magnitude is from 0.5 to below 1, and the power of two that makes it `self`.
    fn frexp(x) -> (Self, i32) { Libm::<Self>::frexp(x) }
    /// The exponent of the highest bit.
    fn unbiased_exp(x) -> i32 { Libm::<Self>::ilogb(x) }
    /// `self * 2^exponent`.
    fn ldexp(x, exponent: i32) -> Self { Libm::<Self>::ldexp(x, exponent) }
    /// The same as [`ldexp`](Self::ldexp).
    fn scale_by_n(x, exponent: i32) -> Self { FloatExt::ldexp(x, exponent) }

    /// The Bessel function of the first kind, of order 0.
    fn j0(x) -> Self { Libm::<Self>::j0(x) }
    /// That of order 1.
    fn j1(x) -> Self { Libm::<Self>::j1(x) }
    /// That of any order.
    fn jn(x, order: i32) -> Self { Libm::<Self>::jn(order, x) }
    /// The Bessel function of the second kind, of order 0.
    fn y0(x) -> Self { Libm::<Self>::y0(x) }
    /// That of order 1.
    fn y1(x) -> Self { Libm::<Self>::y1(x) }
    /// That of any order.
    fn yn(x, order: i32) -> Self { Libm::<Self>::yn(order, x) }
}

#[cfg(test)]
mod tests {
    use super::FloatExt;

    macro_rules! tests {
        ($($float:ident)*) => {$(
            /// The expected values are mpmath's.
            #[test]
            fn $float() {
                let cases: [(fn($float) -> $float, $float, f64); _] = [
                    (FloatExt::sinpi, 0.125, 0.3826834323650898),
                    (FloatExt::sinpi, 0.625, 0.9238795325112867),
                    (FloatExt::sinpi, -1.125, 0.3826834323650898),
                    (FloatExt::sinpi, 10001.125, -0.3826834323650898),
                    (FloatExt::cospi, 0.125, 0.9238795325112867),
                    (FloatExt::cospi, 0.625, -0.3826834323650898),
                    (FloatExt::cospi, -1.125, -0.9238795325112867),
                    (FloatExt::cospi, 1.625, 0.3826834323650898),
                    (FloatExt::error_function, 0.5, 0.5204998778130465),
                    (FloatExt::complementary_error_function, 3.0, 2.209049699858544e-5),
                    (FloatExt::inv_complementary_error_function, 1.0 / 1048576.0, 3.465505025803331),
                    (FloatExt::inv_complementary_error_function, 1023.0 / 1024.0, 0.0008654561979671376),
                    (FloatExt::inv_complementary_error_function, 1.75, -0.8134198475976185),
                    (FloatExt::scaled_complementary_error_function, -3.25, 77315.13640375607),
                    (FloatExt::scaled_complementary_error_function, 0.5, 0.6156903441929259),
                    (FloatExt::scaled_complementary_error_function, 8.75, 0.06406571555128014),
                    (FloatExt::scaled_complementary_error_function, 9.0, 0.06230772403777468),
                    (FloatExt::scaled_complementary_error_function, 25.75, 0.02189379029714581),
                    (FloatExt::scaled_complementary_error_function, 26.0, 0.021683584850562907),
                    (FloatExt::scaled_complementary_error_function, 1048576.0, 5.380531154131887e-7),
                    (FloatExt::norm_cdf, -2.0, 0.02275013194817921),
                    (FloatExt::inv_norm_cdf, 0.125, -1.150349380376008),
                    (FloatExt::gamma, -1.5, 2.363271801207355),
                    (FloatExt::log_gamma, 7.5, 7.534364236758733),
                    (FloatExt::log1p, 0.25, 0.22314355131420976),
                    (FloatExt::rcbrt, 5.0, 0.5848035476425733),
                    (FloatExt::j0, 1.5, 0.5118276717359181),
                    (FloatExt::j1, 1.5, 0.5579365079100996),
                    (FloatExt::y0, 1.5, 0.38244892379775886),
                    (FloatExt::y1, 1.5, -0.4123086269739113),
                    (|x| x.jn(3), 1.5, 0.06096395114113963),
                    (|x| x.yn(3), 1.5, -2.073541399060686),
                ];
                for (function, x, expected) in cases {
                    let error = f64::from(function(x)) / expected - 1.0;
                    assert!(error.abs() < 6.0 * f64::from($float::EPSILON), "{x}, {expected}: {error:e}");
                }

                let bits = |(a, b): ($float, $float)| [a, b].map($float::to_bits);
                assert_eq!(bits(FloatExt::sincospi(-3.0)), bits((-0.0, -1.0)));
                assert_eq!(bits(FloatExt::sincospi(0.5)), bits((1.0, 0.0)));
                assert_eq!(bits($float::MAX.sincospi()), bits((0.0, 1.0)));
                let edges = [$float::INFINITY, $float::MIN, $float::NAN];
                let [high, low, nan] = edges.map(FloatExt::scaled_complementary_error_function);
                assert!(high == 0.0 && low == $float::INFINITY && nan.is_nan());
                assert_eq!(edges.map(FloatExt::saturate), [1.0, 0.0, 0.0]);
                let x: $float = -12.0;
                assert_eq!((x.frexp(), x.unbiased_exp()), ((-0.75, 4), 3));
                assert_eq!([x.ldexp(-2), x.scale_by_n(1)], [-3.0, -24.0]);
            }
        )*};
    }
    tests!(f32 f64);
}
