//! Special functions: those of the normal distribution and of the gamma function, and the logistic one.

use warpmat_kernels::ops::maths::{Exponential, Gaussian, Long};

use super::methods::{compute, new_output, unary_methods};
use crate::engine::map::Argument;
use crate::{Array, ArrayRef, Floating, RankMarker, Result};

/// Special functions, right to 4 units in the last place (ulp), far into their tails too. Outside its
/// domain a function gives NaN. None of these waits.
impl<T: Floating, R: RankMarker> ArrayRef<T, R> {
    unary_methods! { compute for T:
        /// The logistic function, `1 / (1 + exp(-x))`.
        #[doc(alias = "expit")]
        sigmoid, sigmoid_in_place = Exponential::Sigmoid, [0.0, 2.0] => "[0.500, 0.881]";
        /// The error function.
        erf, erf_in_place = Gaussian::Erf, [0.0, 1.0] => "[0.000, 0.843]";
        /// `1 - erf(x)`, accurate in the tail.
        erfc, erfc_in_place = Gaussian::Erfc, [0.0, 1.0] => "[1.000, 0.157]";
        /// The inverse of [`erf`](Self::erf). It is infinite at -1 and 1.
        erfinv, erfinv_in_place = Long::Erfinv, [0.0, 0.5] => "[0.000, 0.477]";
        /// The chance that a standard normal variable is below each element.
        #[doc(alias = "ndtr")]
        normal_cdf, normal_cdf_in_place = Gaussian::NormalCdf, [0.0, 1.96] => "[0.500, 0.975]";
        /// The inverse of [`normal_cdf`](Self::normal_cdf). It is infinite at 0 and 1.
        #[doc(alias = "ndtri", alias = "ppf", alias = "probit")]
        normal_quantile, normal_quantile_in_place = Long::NormalQuantile,
            [0.5, 0.975] => "[0.000, 1.960]";
        /// The logarithm of the gamma function's magnitude. It is infinite at 0 and the negative
        /// integers. Between those it crosses zero, so there the 4 ulp are those of
        /// `|result| + 1 + lgamma(2 - x)`.
        #[doc(alias = "gammaln", alias = "ln_gamma")]
        lgamma, lgamma_in_place = Long::Lgamma, [1.0, 5.0] => "[0.000, 3.178]";
        /// The derivative of [`lgamma`](Self::lgamma). It is NaN at the negative integers. Between
        /// those it crosses zero, so there the 4 ulp are those of `|result| + 2 + ln(1 - x)`.
        #[doc(alias = "psi")]
        digamma, digamma_in_place = Long::Digamma, [1.0, 2.0] => "[-0.577, 0.423]";
    }
}
