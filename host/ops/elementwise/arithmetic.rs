//! Arithmetic and logic.

use std::ops::{AddAssign, DivAssign, MulAssign, SubAssign};

use warpmat_kernels::elementwise::arithmetic::{Arithmetic, arithmetic};

use super::launch::{Argument, Map, binary_methods, new_output, unary_methods};
use crate::error::ensure;
use crate::instances::Shipped;
use crate::{Array, ArrayRef, ArrayViewMut, Element, Number, Operand, RankMarker, Result};

fn compute_with<T: Element>(
    op: &'static str,
    operation: Arithmetic,
    output: &mut ArrayRef<T>,
    [a, b]: [Argument<'_, T>; 2],
    parameter: T,
) -> Result<()> {
    let mut map = Map::new(op, output.retyped_mut::<T::Numeric>());
    let (output, a, b) = (map.output(), map.input(a.retyped())?, map.input(b.retyped())?);
    let arguments = |plan| (plan, output, a, b, operation, bytemuck::cast(parameter));
    // SAFETY: these are the map's output and inputs.
    unsafe { map.launch::<T, _>(arithmetic::<T::Numeric>::kernel(), arguments) }
}

pub(super) fn compute<T: Element>(
    op: &'static str,
    operation: Arithmetic,
    output: &mut ArrayRef<T>,
    a: Argument<'_, T>,
    b: Argument<'_, T>,
) -> Result<()> {
    compute_with(op, operation, output, [a, b], T::default())
}

fn compute_reversed<T: Element>(
    op: &'static str,
    operation: Arithmetic,
    output: &mut ArrayRef<T>,
    a: Argument<'_, T>,
    b: Argument<'_, T>,
) -> Result<()> {
    compute(op, operation, output, b, a)
}

/// Element-wise arithmetic, with a scalar or with an array that broadcasts as in NumPy. Integers
/// wrap. None of these waits.
///
/// ```
/// # let dev = warpmat::Device::from_env()?;
/// let mut m = dev.matrix([2, 2], &[1.0, 2.0, 3.0, 4.0])?.sub(&dev.vector(&[1.0, 2.0])?)?;
/// m *= 0.5; // panics on an error, which `mul_in_place` returns
/// assert_eq!(m.to_vec()?, [0.0, 0.0, 1.0, 1.0]);
/// # Ok::<(), warpmat::Error>(())
/// ```
impl<T: Number, R: RankMarker> ArrayRef<T, R> {
    binary_methods! { compute for T:
        /// `self + other`.
        add, add_in_place -> T = Arithmetic::Add;
        /// `self - other`.
        sub, sub_in_place -> T = Arithmetic::Subtract;
        /// `self * other`, element by element.
        mul, mul_in_place -> T = Arithmetic::Multiply;
        /// The smaller of each pair, or NaN if either is.
        minimum, minimum_in_place -> T = Arithmetic::Minimum;
        /// The larger of each pair, or NaN if either is.
        maximum, maximum_in_place -> T = Arithmetic::Maximum;
    }

    binary_methods! { compute_reversed for T:
        /// `other - self`, for a scalar on the left.
        rsub, rsub_in_place -> T = Arithmetic::Subtract;
    }

    unary_methods! { compute:
        /// `-self`.
        neg, neg_in_place = Arithmetic::Negate;
        /// The absolute values. That of the least signed integer wraps, as its negation does.
        abs, abs_in_place = Arithmetic::Absolute;
    }

    /// `self += alpha * x`, rounded once.
    ///
    /// # Errors
    /// If `x` does not broadcast to this array's shape.
    pub fn axpy<Q>(&mut self, alpha: T, x: &ArrayRef<T, Q>) -> Result<()> {
        compute_with(
            "axpy",
            Arithmetic::AddScaled,
            self.any_rank_mut(),
            [Argument::Output, Argument::of(x)],
            alpha,
        )
    }

    /// The elements, raised to `low` or lowered to `high` where they lie outside. NaN stays NaN.
    ///
    /// # Errors
    /// Unless `low <= high`.
    #[doc(alias = "clip")]
    pub fn clamp(&self, low: T, high: T) -> Result<Array<T, R>> {
        new_output("clamp", self.device(), &[self.shape()], |output| {
            clamp("clamp", output, Argument::of(self), low, high)
        })
    }

    /// As [`clamp`](Self::clamp), in place.
    ///
    /// # Errors
    /// Unless `low <= high`.
    pub fn clamp_in_place(&mut self, low: T, high: T) -> Result<()> {
        clamp("clamp_in_place", self.any_rank_mut(), Argument::Output, low, high)
    }
}

fn clamp<T: Number>(
    op: &'static str,
    output: &mut ArrayRef<T>,
    values: Argument<'_, T>,
    low: T,
    high: T,
) -> Result<()> {
    ensure!(low <= high, Argument, op, "there is nothing from {low} up to {high}");
    compute_with(op, Arithmetic::Clamp, output, [values, Argument::Scalar(low)], high)
}

/// Element-wise logic. None of these waits.
impl<R: RankMarker> ArrayRef<bool, R> {
    binary_methods! { compute for bool:
        /// Whether both are true.
        and, and_in_place -> bool = Arithmetic::Minimum;
        /// Whether either is true.
        or, or_in_place -> bool = Arithmetic::Maximum;
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $twin:ident,)*) => {$(
        operators!(@for $operator $method $twin: ArrayRef<T, R>, Array<T, R>, ArrayViewMut<'_, T, R>);
    )*};
    (@for $operator:ident $method:ident $twin:ident: $($array:ty),*) => {$(
        #[doc = concat!("# Panics\nWhere [`", stringify!($twin), "`](ArrayRef::", stringify!($twin), ") returns an error.")]
        impl<T: Number, R: RankMarker, O: Operand<T>> $operator<O> for $array {
            #[track_caller]
            fn $method(&mut self, other: O) {
                if let Err(error) = self.$twin(other) {
                    panic!("{error}");
                }
            }
        }
    )*};
}

operators! {
    AddAssign add_assign add_in_place,
    SubAssign sub_assign sub_in_place,
    MulAssign mul_assign mul_in_place,
    DivAssign div_assign div_in_place,
}
