//! Logic, and operations on the bits of integers.

use warpmat_kernels::ops::bits::Bitwise;

use super::methods::{binary_methods, new_output, unary_methods};
use crate::engine::map::{Argument, apply};
use crate::{Array, ArrayRef, Integer, Logical, Operand, RankMarker, Result};

fn on_bits<T: Logical>(
    op: &'static str,
    operation: Bitwise,
    output: &mut ArrayRef<T>,
    a: Argument<'_, T>,
    b: Argument<'_, T>,
) -> Result<()> {
    // `bool`s are not shifted, and so stay 0 or 1.
    apply::<T::Word, _, _>(op, operation, output, (a, b, Argument::NONE))
}

fn with_all_bits<T: Logical>(
    op: &'static str,
    operation: Bitwise,
    output: &mut ArrayRef<T>,
    a: Argument<'_, T>,
    _: Argument<'_, T>,
) -> Result<()> {
    on_bits(op, operation, output, a, Argument::Scalar(T::from_i32(-1)))
}

/// Element-wise logic, which on integers goes bit by bit. None of these waits.
///
/// ```
/// # let dev = warpmat::Device::from_env()?;
/// let v = dev.vector(&[1, 2, 3, 4])?;
/// assert_eq!(v.and(6)?.to_vec()?, [0, 2, 2, 4]);
/// let between = v.greater(1)? & !v.equal(4)?;
/// assert_eq!(between.to_vec()?, [false, true, true, false]);
/// # Ok::<(), warpmat::Error>(())
/// ```
impl<T: Logical, R: RankMarker> ArrayRef<T, R> {
    binary_methods! { on_bits for T:
        /// `self & other`.
        #[doc(alias("logical_and", "bitwise_and"))]
        and, and_in_place -> T = Bitwise::And, [3, 5], 6 => [2, 4];
        /// `self | other`.
        #[doc(alias("logical_or", "bitwise_or"))]
        or, or_in_place -> T = Bitwise::Or, [true, false], false => [true, false];
        /// `self ^ other`.
        #[doc(alias("logical_xor", "bitwise_xor"))]
        xor, xor_in_place -> T = Bitwise::Xor, [3, 5], 6 => [5, 3];
    }

    unary_methods! { with_all_bits for T:
        /// `!self`.
        #[doc(alias("logical_not", "bitwise_invert"))]
        not, not_in_place = Bitwise::Xor, [true, false] => [false, true];
    }
}

/// Element-wise shifts. A count that is negative, or not below the width of the type, moves all bits
/// out. None of these waits.
///
/// ```
/// # let dev = warpmat::Device::from_env()?;
/// let v = dev.vector(&[-8, 8])?;
/// assert_eq!((v.shl(1)?.to_vec()?, v.shr(99)?.to_vec()?), (vec![-16, 16], vec![-1, 0]));
/// # Ok::<(), warpmat::Error>(())
/// ```
impl<T: Integer, R: RankMarker> ArrayRef<T, R> {
    binary_methods! { on_bits for T:
        /// `self << other`.
        #[doc(alias = "bitwise_left_shift")]
        shl, shl_in_place -> T = Bitwise::ShiftLeft, [1, -3], 2 => [4, -12];
        /// `self >> other`, which keeps the sign.
        #[doc(alias = "bitwise_right_shift")]
        shr, shr_in_place -> T =
            if T::IS_SIGNED_INTEGER { Bitwise::ShiftRightSigned } else { Bitwise::ShiftRight },
            [9, -9], 1 => [4, -5];
    }
}
