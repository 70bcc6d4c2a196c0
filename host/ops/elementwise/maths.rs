//! Functions of floats and of complex numbers.

use warpmat_kernels::ops::Operation;
use warpmat_kernels::ops::complex::OfComplex;
use warpmat_kernels::ops::maths::{Circular, Exponential, Logarithm, Long, Rare, Short, Tangent};

use super::methods::{binary_methods, compute, new_output, unary_methods};
use crate::engine::map::{Argument, apply};
use crate::{Array, ArrayRef, Complex, Floating, Inexact, Operand, RankMarker, Result};

fn real_or_complex<T: Inexact>(
    op: &'static str,
    (real, complex): (impl Operation<T::AsFloat>, OfComplex),
    output: &mut ArrayRef<T>,
    x: Argument<'_, T>,
    y: Argument<'_, T>,
) -> Result<()> {
    if T::IS_COMPLEX {
        apply::<Complex<T::AsReal>, _, _>(op, complex, output, (x, y, Argument::NONE))
    } else {
        apply(op, real, output, (x, y, Argument::NONE))
    }
}

/// Element-wise functions of floats, right to 4 units in the last place. Outside its domain a
/// function gives NaN. None of these waits.
impl<T: Floating, R: RankMarker> ArrayRef<T, R> {
    unary_methods! { compute for T:
        /// The largest integers not above.
        floor, floor_in_place = Short::Floor, [-1.5, 2.5] => [-2.0, 2.0];
        /// The smallest integers not below.
        ceil, ceil_in_place = Short::Ceil, [-1.5, 2.5] => [-1.0, 3.0];
        /// The nearest integers; at a tie the even one, as in NumPy.
        round, round_in_place = Short::Round, [-1.5, 2.5] => [-2.0, 2.0];
        /// The integer parts.
        trunc, trunc_in_place = Short::Trunc, [-1.5, 2.5] => [-1.0, 2.0];
    }

    unary_methods! { compute for T:
        /// `1 / sqrt(x)`.
        rsqrt, rsqrt_in_place = Short::Rsqrt, [0.25, 2.0] => "[2.000, 0.707]";
        /// The logarithms to base 2.
        log2, log2_in_place = Logarithm::Log2, [1.0, 8.0] => "[0.000, 3.000]";
        /// The logarithms to base 10.
        log10, log10_in_place = Logarithm::Log10, [0.1, 100.0] => "[-1.000, 2.000]";
        /// The sines of angles in radians.
        sin, sin_in_place = Circular::Sin, [0.0, 1.0] => "[0.000, 0.841]";
        /// The cosines of angles in radians.
        cos, cos_in_place = Circular::Cos, [0.0, 1.0] => "[1.000, 0.540]";
        /// The tangents of angles in radians.
        tan, tan_in_place = Tangent::Tan, [0.0, 1.0] => "[0.000, 1.557]";
        /// The inverse sines.
        asin, asin_in_place = Long::Asin, [0.0, 1.0] => "[0.000, 1.571]";
        /// The inverse cosines.
        acos, acos_in_place = Long::Acos, [0.0, 1.0] => "[1.571, 0.000]";
        /// The inverse tangents.
        atan, atan_in_place = Long::Atan, [0.0, 1.0] => "[0.000, 0.785]";
        /// The hyperbolic sines.
        sinh, sinh_in_place = Exponential::Sinh, [0.0, 1.0] => "[0.000, 1.175]";
        /// The hyperbolic cosines.
        cosh, cosh_in_place = Exponential::Cosh, [0.0, 1.0] => "[1.000, 1.543]";
        /// The hyperbolic tangents.
        tanh, tanh_in_place = Exponential::Tanh, [0.0, 1.0] => "[0.000, 0.762]";
    }

    binary_methods! { compute for T:
        /// The angle of the point whose y is `self` and whose x is `other`.
        atan2, atan2_in_place -> T = Rare::Atan2, [0.0, 1.0], 1.0 => "[0.000, 0.785]";
        /// `sqrt(self^2 + other^2)`, with no overflow on the way.
        hypot, hypot_in_place -> T = Rare::Hypot, [0.0, 3.0], 4.0 => [4.0, 5.0];
    }

    unary_methods! { compute for T:
        /// The inverse hyperbolic sines.
        asinh, asinh_in_place = Long::Asinh, [0.0, 1.0] => "[0.000, 0.881]";
        /// The inverse hyperbolic cosines.
        acosh, acosh_in_place = Long::Acosh, [1.0, 2.0] => "[0.000, 1.317]";
        /// The inverse hyperbolic tangents.
        atanh, atanh_in_place = Long::Atanh, [0.0, 0.5] => "[0.000, 0.549]";
    }

    binary_methods! { compute for T:
        /// `ln(exp(self) + exp(other))`, with no overflow on the way. Its error is that of a sum of
        /// the greater and what the lesser adds.
        #[doc(alias = "logaddexp")]
        log_add_exp, log_add_exp_in_place -> T = Rare::LogAddExp,
            [0.0, 1000.0], 0.0 => "[0.693, 1000.000]";
        /// The magnitude of `self` with the sign of `other`.
        copysign, copysign_in_place -> T = Rare::CopySign, [-1.0, 2.0], -7.0 => [-1.0, -2.0];
        /// The next float after `self` on the way to `other`.
        #[doc(alias = "nextafter")]
        next_after, next_after_in_place -> T = Rare::NextAfter,
            [1.0, 2.0], 2.0 => [1.0 + f64::EPSILON, 2.0];
    }
}

/// The functions that complex numbers have too, with the cuts of C and NumPy. Their errors are then a few
/// units in the last place of the larger part. None of these waits.
impl<T: Inexact, R: RankMarker> ArrayRef<T, R> {
    unary_methods! { real_or_complex for T:
        /// e to the power of each element.
        exp, exp_in_place = (Short::Exp, OfComplex::Exp), [0.0, 1.0] => "[1.000, 2.718]";
        /// `exp(x) - 1`, accurate near zero.
        exp_m1, exp_m1_in_place = (Exponential::ExpM1, OfComplex::ExpM1), [0.0, 1.0] => "[0.000, 1.718]";
        /// The natural logarithms.
        ln, ln_in_place = (Logarithm::Ln, OfComplex::Ln), [1.0, 10.0] => "[0.000, 2.303]";
        /// `ln(1 + x)`, accurate near zero.
        ln_1p, ln_1p_in_place = (Logarithm::Ln1p, OfComplex::Ln1p), [0.0, 1.0] => "[0.000, 0.693]";
        /// The square roots.
        sqrt, sqrt_in_place = (Short::Sqrt, OfComplex::Sqrt), [4.0, 9.0] => [2.0, 3.0];
    }

    /// NumPy's name for [`ln`](Self::ln).
    ///
    /// # Errors
    /// The same.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[1.0])?.log()?.to_vec()?, [0.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn log(&self) -> Result<Array<T, R>> {
        self.ln()
    }

    /// `1 / self`.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[4.0, -0.5])?.recip()?.to_vec()?, [0.25, -2.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "reciprocal")]
    pub fn recip(&self) -> Result<Array<T, R>> {
        self.rdiv(T::ONE)?.into_rank()
    }
}
