//! Powers. Those of integers are exact, or wrap.

use warpmat_kernels::ops::bits::Power;
use warpmat_kernels::ops::maths::Pow;

use super::methods::{binary_methods, new_output};
use crate::engine::map::{Argument, apply};
use crate::error::ensure;
use crate::{Array, ArrayRef, Number, Operand, RankMarker, Result};

fn raise<T: Number>(
    op: &'static str,
    (): (),
    output: &mut ArrayRef<T>,
    base: Argument<'_, T>,
    exponent: Argument<'_, T>,
) -> Result<()> {
    let arguments = (base, exponent, Argument::NONE);
    if T::IS_FLOAT {
        return apply::<T::AsFloat, _, _>(op, Pow, output, arguments);
    }
    let least = match exponent {
        Argument::Scalar(exponent) => exponent,
        Argument::Array(all) if T::IS_SIGNED_INTEGER && !all.is_empty() => all.amin()?,
        Argument::Array(_) | Argument::Output => T::ZERO,
    };
    ensure!(
        least >= T::ZERO,
        Arithmetic,
        op,
        "{} has no power of {least}; cast to a float first",
        T::DTYPE
    );
    apply::<T::Word, _, _>(op, Power, output, arguments)
}

impl<T: Number, R: RankMarker> ArrayRef<T, R> {
    binary_methods! { raise for T:
        /// `self` to the power `other`. Floats are right to 4 units in the last place.
        ///
        /// Integers wrap, and a negative exponent is an [error](crate::Error::Arithmetic). So an array of
        /// signed exponents is waited for; one of an unsigned type is not.
        pow, pow_in_place -> T = (), [2, -3], 3 => [8, -27];
    }
}
