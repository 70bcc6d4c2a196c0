//! Functions of floats.

use warpmat_kernels::elementwise::maths::{Long, Short, long_function, short_function};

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
    }

    unary_methods! { long:
        /// The natural logarithms.
        #[doc(alias = "log")]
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
}
