//! Arithmetic.

use warpmat_kernels::ops::arithmetic::{Arithmetic, Ternary};

use super::methods::{binary_methods, compute, new_output, unary_methods};
use crate::engine::map::{Argument, apply};
use crate::error::ensure;
use crate::{Array, ArrayRef, Number, Numeric, Operand, RankMarker, Result};

fn compute_reversed<T: Numeric>(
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
/// let (m, v) = (dev.matrix([2, 2], &[1.0, 2.0, 3.0, 4.0])?, dev.vector(&[1.0, 2.0])?);
/// let by_methods = m.sub(&v)?.mul(0.5)?;
/// let by_operators = (&m - &v) * 0.5; // they panic on an error, which the methods return
/// assert_eq!(by_methods.to_vec()?, [0.0, 0.0, 1.0, 1.0]);
/// assert_eq!(by_operators.to_vec()?, by_methods.to_vec()?);
/// # Ok::<(), warpmat::Error>(())
/// ```
impl<T: Numeric, R: RankMarker> ArrayRef<T, R> {
    binary_methods! { compute for T:
        /// `self + other`.
        add, add_in_place -> T = Arithmetic::Add, [1, 5], 2 => [3, 7];
        /// `self - other`.
        sub, sub_in_place -> T = Arithmetic::Subtract, [1, 5], 2 => [-1, 3];
        /// `self * other`, element by element.
        mul, mul_in_place -> T = Arithmetic::Multiply, [1, 5], 2 => [2, 10];
    }

    binary_methods! { compute_reversed for T:
        /// `other - self`, for a scalar on the left.
        rsub, rsub_in_place -> T = Arithmetic::Subtract, [1, 5], 2 => [1, -3];
    }

    unary_methods! { compute for T:
        /// `-self`.
        neg, neg_in_place = Arithmetic::Negate, [-1, 5] => [1, -5];
        /// The complex conjugates. Other numbers stay as they are.
        conj, conj_in_place = Arithmetic::Conjugate, [Complex::new(1.0, 2.0)] => [Complex::new(1.0, -2.0)];
        /// -1, 0 or 1, or a complex number over its absolute value. NaN stays NaN.
        sign, sign_in_place = Arithmetic::Sign, [-4, 0, 5] => [-1, 0, 1];
    }

    /// Each element times itself.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[-3, 4])?.square()?.to_vec()?, [9, 16]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn square(&self) -> Result<Array<T, R>> {
        let own = Argument::of(self);
        new_output("square", self.device(), &[self.shape()], |output| {
            compute("square", Arithmetic::Multiply, output, own, own)
        })
    }

    /// `self += alpha * x`, with a fused product. `alpha` is a scalar or an array: one of rank 0 lets a loop
    /// go on without waiting for it.
    ///
    /// # Errors
    /// If either does not broadcast to this array's shape.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let (mut y, x) = (dev.vector(&[1.0f64, 1.0])?, dev.vector(&[1.0, 2.0])?);
    /// y.axpy(2.0, &x)?;
    /// y.axpy(&x.dot_axis(&x, ..)?, &x)?;
    /// assert_eq!(y.to_vec()?, [8.0, 15.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn axpy<Q>(&mut self, alpha: impl Operand<T>, x: &ArrayRef<T, Q>) -> Result<()> {
        let arguments = (Argument::<T>::Output, alpha.argument(), Argument::of(x));
        apply::<T, _, _>("axpy", Ternary::AddProduct, self.any_rank_mut(), arguments)
    }
}

/// The arithmetic that needs an order. None of these waits.
impl<T: Number, R: RankMarker> ArrayRef<T, R> {
    binary_methods! { compute for T:
        /// The smaller of each pair, or NaN if either is.
        minimum, minimum_in_place -> T = Arithmetic::Minimum, [1, 5], 2 => [1, 2];
        /// The larger of each pair, or NaN if either is.
        maximum, maximum_in_place -> T = Arithmetic::Maximum, [1, 5], 2 => [2, 5];
    }

    unary_methods! { compute for T:
        /// The absolute values. That of the least signed integer wraps, as its negation does.
        abs, abs_in_place = Arithmetic::Absolute, [-1, 5] => [1, 5];
    }

    /// The elements, raised to `low` and then lowered to `high`, each a scalar or an array. NaN stays
    /// NaN.
    ///
    /// # Errors
    /// If a bound does not broadcast to this array's shape, or both are scalars and not in order.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let v = dev.vector(&[-5, 2, 9])?;
    /// assert_eq!(v.clamp(0, 4)?.to_vec()?, [0, 2, 4]);
    /// assert_eq!(v.clamp(0, &dev.vector(&[9, 1, 8])?)?.to_vec()?, [0, 1, 8]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "clip")]
    pub fn clamp(&self, low: impl Operand<T>, high: impl Operand<T>) -> Result<Array<T, R>> {
        new_output("clamp", self.device(), &[self.shape()], |output| {
            clamp("clamp", output, [Argument::of(self), low.argument(), high.argument()])
        })
    }

    /// As [`clamp`](Self::clamp), in place.
    ///
    /// # Errors
    /// The same.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// m.clamp_in_place(2, 3)?;
    /// assert_eq!(m.to_vec()?, [2, 2, 3, 3]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn clamp_in_place(&mut self, low: impl Operand<T>, high: impl Operand<T>) -> Result<()> {
        let arguments = [Argument::Output, low.argument(), high.argument()];
        clamp("clamp_in_place", self.any_rank_mut(), arguments)
    }
}

fn clamp<T: Number>(
    op: &'static str,
    output: &mut ArrayRef<T>,
    arguments: [Argument<'_, T>; 3],
) -> Result<()> {
    if let [_, Argument::Scalar(low), Argument::Scalar(high)] = arguments {
        ensure!(low <= high, Argument, op, "there is nothing from {low} up to {high}");
    }
    apply::<T, _, _>(op, Ternary::Clamp, output, (arguments[0], arguments[1], arguments[2]))
}
