//! Comparisons, and choices by a mask.

use warpmat_kernels::Scalar;
use warpmat_kernels::ops::compare::Outcomes;

use super::methods::{binary_methods, compute, new_output};
use crate::engine::copy::select;
use crate::engine::map::Argument;
use crate::layout::Max;
use crate::{
    Array, ArrayRef, Element, Floating, Inexact, Operand, Primitive, RankMarker, Result, Storable,
};

const DIFFERENT: Outcomes = Outcomes::LESS.or(Outcomes::GREATER).or(Outcomes::UNORDERED);

/// Element-wise comparisons, with a scalar or with an array that broadcasts as in NumPy. NaN is
/// unequal to everything, and neither less nor greater. None of these waits.
impl<T: Primitive, R: RankMarker> ArrayRef<T, R> {
    binary_methods! { compute for T:
        /// `self == other`.
        equal -> bool = Outcomes::EQUAL, [1, 2, 3], 2 => [false, true, false];
        /// `self != other`.
        not_equal -> bool = DIFFERENT, [1, 2, 3], 2 => [true, false, true];
    }

    fn test_against(&self, op: &'static str, wanted: Outcomes, value: T) -> Result<Array<bool, R>> {
        new_output(op, self.device(), &[self.shape()], |output| {
            compute(op, wanted, output, Argument::of(self), Argument::Scalar(value))
        })
    }
}

/// The same for types that have an order.
impl<T: Element, R: RankMarker> ArrayRef<T, R> {
    binary_methods! { compute for T:
        /// `self < other`.
        less -> bool = Outcomes::LESS, [1, 2, 3], 2 => [true, false, false];
        /// `self <= other`.
        less_equal -> bool = Outcomes::LESS.or(Outcomes::EQUAL),
            [1, 2, 3], 2 => [true, true, false];
        /// `self > other`.
        greater -> bool = Outcomes::GREATER, [1, 2, 3], 2 => [false, false, true];
        /// `self >= other`.
        greater_equal -> bool = Outcomes::GREATER.or(Outcomes::EQUAL),
            [1, 2, 3], 2 => [false, true, true];
    }
}

impl<T: Storable, R: RankMarker> ArrayRef<T, R> {
    /// Overwrites the elements where `mask` is true by those of `source`, a scalar or an array.
    ///
    /// # Errors
    /// If either does not broadcast to this array's shape.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// let is_large = m.greater(2)?;
    /// m.copy_where(&is_large, 0)?;
    /// assert_eq!(m.to_vec()?, [1, 2, 0, 0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn copy_where<Q>(
        &mut self,
        mask: &ArrayRef<bool, Q>,
        source: impl Operand<T>,
    ) -> Result<()> {
        select(
            "copy_where",
            self.any_rank_mut(),
            Argument::of(mask),
            [source.argument(), Argument::Output],
        )
    }
}

/// A complex number is NaN or infinite if either part is.
impl<T: Inexact, R: RankMarker> ArrayRef<T, R> {
    /// Which elements are NaN. Does not wait.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let v = dev.vector(&[1.0, f64::NAN, f64::INFINITY])?;
    /// assert_eq!(v.is_nan()?.to_vec()?, [false, true, false]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn is_nan(&self) -> Result<Array<bool, R>> {
        self.test_against("is_nan", Outcomes::UNORDERED, T::ZERO)
    }

    /// Which elements are neither infinite nor NaN. Does not wait.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let v = dev.vector(&[1.0, f64::NAN, f64::INFINITY])?;
    /// assert_eq!(v.is_finite()?.to_vec()?, [true, false, false]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn is_finite(&self) -> Result<Array<bool, R>> {
        let mut mask = self.any_part("is_finite", Outcomes::EQUAL.or(Outcomes::UNORDERED))?;
        mask.not_in_place().map(|()| mask)
    }

    /// Which elements are infinite. Does not wait.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let v = dev.vector(&[f32::NEG_INFINITY, f32::NAN, 1.0])?;
    /// assert_eq!(v.is_infinite()?.to_vec()?, [true, false, false]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "isinf")]
    pub fn is_infinite(&self) -> Result<Array<bool, R>> {
        self.any_part("is_infinite", Outcomes::EQUAL)
    }

    /// Where any part of an element compares so with either infinity.
    fn any_part(&self, op: &'static str, wanted: Outcomes) -> Result<Array<bool, R>> {
        let test = |which: usize| {
            let part = self.part::<T::Component>(which);
            let mut found = part.test_against(op, wanted, Scalar::HIGHEST)?;
            found.or_in_place(&part.test_against(op, wanted, Scalar::LOWEST)?).map(|()| found)
        };
        let mut found = test(0)?;
        if T::IS_COMPLEX {
            found.or_in_place(&test(1)?)?;
        }
        Ok(found)
    }
}

impl<T: Floating, R: RankMarker> ArrayRef<T, R> {
    /// Which elements have their sign bit set, as -0 does. Does not wait.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let v = dev.vector(&[-0.0, 0.0, -2.0])?;
    /// assert_eq!(v.is_sign_negative()?.to_vec()?, [true, false, true]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "signbit")]
    pub fn is_sign_negative(&self) -> Result<Array<bool, R>> {
        let (at_least, sign_bit) =
            (Outcomes::GREATER.or(Outcomes::EQUAL), bytemuck::cast(-T::ZERO));
        self.retyped::<T::Word>().test_against("is_sign_negative", at_least, sign_bit)
    }
}

/// The rank marker of a broadcast of three.
type Largest<A, B, C> = Max<Max<A, B>, C>;

impl<R: RankMarker> ArrayRef<bool, R> {
    /// NumPy's `where`: `if_true` where this mask is true, else `if_false`. Each is a scalar or an
    /// array. Does not wait.
    ///
    /// # Errors
    /// If the three shapes do not broadcast together.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.vector(&[-1, 2, -3])?;
    /// assert_eq!(a.less(0)?.select(0, &a)?.to_vec()?, [0, 2, 0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "where")]
    #[allow(clippy::type_complexity)]
    pub fn select<T: Storable, A: Operand<T>, B: Operand<T>>(
        &self,
        if_true: A,
        if_false: B,
    ) -> Result<Array<T, Largest<R, A::Rank, B::Rank>>> {
        let choices = [if_true.argument(), if_false.argument()];
        let shapes = [self.shape(), choices[0].shape(), choices[1].shape()];
        new_output("select", self.device(), &shapes, |output| {
            select("select", output, Argument::of(self), choices)
        })
    }
}
