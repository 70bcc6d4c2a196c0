//! Functions of floats.

use warpmat_kernels::elementwise::maths::{
    Long, Rare, Short, long_function, rare_function, short_function,
};

use super::launch::{Argument, Map, binary_methods, new_output, unary_methods};
use crate::instances::Shipped;
use crate::{Array, ArrayRef, Float, Operand, RankMarker, Result};

fn short<T: Float>(
    op: &'static str,
    function: Short,
    output: &mut ArrayRef<T>,
    x: Argument<'_, T>,
    _: Argument<'_, T>,
) -> Result<()> {
    let mut map = Map::new(op, output);
    let (output, x) = (map.output(), map.input(x)?);
    // SAFETY: these are the map's output and input.
    unsafe { map.launch::<T, _>(short_function::<T>::kernel(), |plan| (plan, output, x, function)) }
}

fn long<T: Float>(
    op: &'static str,
    function: Long,
    output: &mut ArrayRef<T>,
    x: Argument<'_, T>,
    y: Argument<'_, T>,
) -> Result<()> {
    let mut map = Map::new(op, output);
    let (output, x, y) = (map.output(), map.input(x)?, map.input(y)?);
    // SAFETY: these are the map's output and inputs.
    unsafe {
        map.launch::<T, _>(long_function::<T>::kernel(), |plan| (plan, output, x, y, function))
    }
}

pub(super) fn rare<T: Float>(
    op: &'static str,
    function: Rare,
    output: &mut ArrayRef<T>,
    x: Argument<'_, T>,
    y: Argument<'_, T>,
) -> Result<()> {
    let mut map = Map::new(op, output);
    let (output, x, y) = (map.output(), map.input(x)?, map.input(y)?);
    // SAFETY: these are the map's output and inputs.
    unsafe {
        map.launch::<T, _>(rare_function::<T>::kernel(), |plan| (plan, output, x, y, function))
    }
}

/// Element-wise functions of floats, right to 4 units in the last place. Outside its domain a
/// function gives NaN. None of these waits.
impl<T: Float, R: RankMarker> ArrayRef<T, R> {
    unary_methods! { short:
        /// e to the power of each element.
        exp, exp_in_place = Short::Exp;
        /// The square roots.
        sqrt, sqrt_in_place = Short::Sqrt;
        /// The largest integers not above.
        floor, floor_in_place = Short::Floor;
        /// The smallest integers not below.
        ceil, ceil_in_place = Short::Ceil;
        /// The nearest integers; at a tie the even one, as in NumPy.
        round, round_in_place = Short::Round;
        /// The integer parts.
        trunc, trunc_in_place = Short::Trunc;
    }

    unary_methods! { long:
        /// The natural logarithms.
        ln, ln_in_place = Long::Ln;
        /// `ln(1 + x)`, accurate near zero.
        ln_1p, ln_1p_in_place = Long::Ln1p;
        /// The logarithms to base 2.
        log2, log2_in_place = Long::Log2;
        /// The logarithms to base 10.
        log10, log10_in_place = Long::Log10;
        /// `exp(x) - 1`, accurate near zero.
        exp_m1, exp_m1_in_place = Long::ExpM1;
        /// The sines of angles in radians.
        sin, sin_in_place = Long::Sin;
        /// The cosines of angles in radians.
        cos, cos_in_place = Long::Cos;
        /// The tangents of angles in radians.
        tan, tan_in_place = Long::Tan;
        /// The inverse sines.
        asin, asin_in_place = Long::Asin;
        /// The inverse cosines.
        acos, acos_in_place = Long::Acos;
        /// The inverse tangents.
        atan, atan_in_place = Long::Atan;
        /// The hyperbolic sines.
        sinh, sinh_in_place = Long::Sinh;
        /// The hyperbolic cosines.
        cosh, cosh_in_place = Long::Cosh;
        /// The hyperbolic tangents.
        tanh, tanh_in_place = Long::Tanh;
    }

    binary_methods! { long for T:
        /// `self` to the power `other`.
        pow, pow_in_place -> T = Long::Pow;
        /// The angle of the point whose y is `self` and whose x is `other`.
        atan2, atan2_in_place -> T = Long::Atan2;
        /// `sqrt(self^2 + other^2)`, with no overflow on the way.
        hypot, hypot_in_place -> T = Long::Hypot;
    }

    unary_methods! { rare:
        /// The inverse hyperbolic sines.
        asinh, asinh_in_place = Rare::Asinh;
        /// The inverse hyperbolic cosines.
        acosh, acosh_in_place = Rare::Acosh;
        /// The inverse hyperbolic tangents.
        atanh, atanh_in_place = Rare::Atanh;
    }

    binary_methods! { rare for T:
        /// `ln(exp(self) + exp(other))`, with no overflow on the way. Its error is that of a sum of
        /// the greater and what the lesser adds.
        #[doc(alias = "logaddexp")]
        log_add_exp, log_add_exp_in_place -> T = Rare::LogAddExp;
        /// The magnitude of `self` with the sign of `other`.
        copysign, copysign_in_place -> T = Rare::CopySign;
        /// The next float after `self` on the way to `other`.
        #[doc(alias = "nextafter")]
        next_after, next_after_in_place -> T = Rare::NextAfter;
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

    /// NumPy's name for [`ln`](Self::ln).
    ///
    /// # Errors
    /// The same.
    pub fn log(&self) -> Result<Array<T, R>> {
        self.ln()
    }
}
