//! The three forms of each reduction: to a host value, to a new array, and into an existing one.

use super::dispatch::{End, Reduction};
use super::{Axes, Ddof, Norm, Task};
use crate::{Array, ArrayRef, Element, Float, RankMarker, Result};

/// Each row names the three methods, their further arguments, the type of the host value and of
/// the array's elements, and the reduction, which must give those types.
macro_rules! reductions {
    ($bound:ident: $(
        $(#[$doc:meta])*
        fn $whole:ident, $along:ident, $into:ident($($argument:ident: $type:ty)?)
            -> $value:ty, $element:ty = $reduction:expr $(, unless $empty:literal)?;
    )*) => {
        impl<T: $bound, R: RankMarker> ArrayRef<T, R> {$(
            $(#[$doc])*
            ///
            /// Waits.
            ///
            /// # Errors
            #[doc = concat!("The [general ones](crate::Error#general-errors)", $(", or if the array is ", $empty,)? ".")]
            pub fn $whole(&self $(, $argument: $type)?) -> Result<$value> {
                let task = Task::new(stringify!($whole), self, &..)?;
                // SAFETY: the row pairs the reduction with its type.
                unsafe { task.value($reduction) }
            }

            #[doc = concat!("[`", stringify!($whole), "`](Self::", stringify!($whole), ") over one axis, several or all: see [`Axes`]. Does not wait.")]
            ///
            /// # Errors
            #[doc = concat!("If an axis does not exist", $(", is ", $empty,)? " or is named twice.")]
            pub fn $along<A: Axes>(
                &self,
                axes: A,
                $($argument: $type)?
            ) -> Result<Array<$element, A::Left<R>>> {
                let task = Task::new(stringify!($along), self, &axes)?;
                // SAFETY: as above, and `Left` is the rank that the axes leave.
                unsafe { task.array($reduction) }
            }

            #[doc = concat!("[`", stringify!($along), "`](Self::", stringify!($along), ") into an existing array or view.")]
            ///
            /// # Errors
            /// As that, or if `out` has another shape than the result.
            pub fn $into<Q>(
                &self,
                axes: impl Axes,
                $($argument: $type,)?
                out: &mut ArrayRef<$element, Q>,
            ) -> Result<()> {
                let task = Task::new(stringify!($into), self, &axes)?;
                // SAFETY: as above.
                unsafe { task.write($reduction, out) }
            }
        )*}
    };
}

reductions! { Element:
    /// The sum; 0 of no elements. Integers add up exactly, and a sum past the range of 64 bits is an
    /// [error](crate::Error::Arithmetic); along axes it wraps, as in NumPy.
    ///
    /// A float sum of any length errs by at most 1e-6 (`f32`) or 1e-14 (`f64`) of the sum of
    /// magnitudes, and is the same on every run.
    fn sum, sum_axis, sum_axis_into() -> T::Sum, T::Sum = Reduction::Sum;

    /// The product; 1 of no elements. One of integers is refused, or wraps, as their
    /// [`sum`](Self::sum) is. Floats neither overflow nor underflow on the way.
    fn prod, prod_axis, prod_axis_into() -> T::Sum, T::Sum = Reduction::Product;

    /// The mean; NaN of no elements. It is right even where the sum would overflow.
    ///
    /// ```
    /// # use warpmat::{Axis, Device, ix};
    /// # let dev = Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1.0f32, 2.0, 3.0, 6.0])?;
    /// assert_eq!(m.slice(ix![.., 1])?.mean()?, 4.0); // a view: nothing is copied
    /// assert_eq!(m.mean_axis(Axis(1))?.to_vec()?, [1.5, 4.5]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    fn mean, mean_axis, mean_axis_into() -> f64, T::Real = Reduction::Mean;

    /// The variance; NaN unless there are more than `ddof` elements. A large mean costs no digits.
    fn var, var_axis, var_axis_into(ddof: Ddof) -> f64, T::Real = Reduction::Variance(ddof);

    /// The standard deviation: the root of [`var`](Self::var). It is right even where that would
    /// overflow or underflow.
    fn sd, sd_axis, sd_axis_into(ddof: Ddof) -> f64, T::Real = Reduction::Sd(ddof);

    /// The least element, or NaN if there is one.
    fn amin, amin_axis, amin_axis_into() -> T, T = Reduction::Extreme(End::Least), unless "empty";

    /// The greatest element, or NaN if there is one.
    fn amax, amax_axis, amax_axis_into() -> T, T = Reduction::Extreme(End::Greatest), unless "empty";

    /// The position of the first least element, or of the first NaN. It counts in row-major order
    /// through the axes that are reduced.
    ///
    /// ```
    /// # use warpmat::{Axis, Device};
    /// # let dev = Device::from_env()?;
    /// let m = dev.matrix([2, 3], &[5, 2, 7, 1, 9, 1])?;
    /// assert_eq!(m.argmin()?, 3);
    /// assert_eq!(m.argmin_axis(Axis(1))?.to_vec()?, [1, 0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    fn argmin, argmin_axis, argmin_axis_into() -> i64, i64 = Reduction::Position(End::Least), unless "empty";

    /// The position of the first greatest element, or of the first NaN, as in [`argmin`](Self::argmin).
    fn argmax, argmax_axis, argmax_axis_into() -> i64, i64 = Reduction::Position(End::Greatest), unless "empty";

    /// Whether any element is true, or not zero.
    fn any, any_axis, any_axis_into() -> bool, bool = Reduction::Any;

    /// Whether no element is false, or zero.
    fn all, all_axis, all_axis_into() -> bool, bool = Reduction::All;

    /// How many elements are true, or not zero. NaN counts.
    fn count_nonzero, count_nonzero_axis, count_nonzero_axis_into() -> i64, i64 = Reduction::CountNonzero;
}

reductions! { Float:
    /// The norm of all elements, taken as one vector; 0 of none.
    ///
    /// ```
    /// # use warpmat::{Device, Norm};
    /// # let dev = Device::from_env()?;
    /// let v = dev.vector(&[3.0, -4.0])?;
    /// assert_eq!([v.norm(Norm::L1)?, v.norm(Norm::L2)?, v.norm(Norm::Infinity)?], [7.0, 5.0, 4.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    fn norm, norm_axis, norm_axis_into(norm: Norm) -> T, T = Reduction::Norm(norm);

    /// `ln(sum(exp(x)))`, with no overflow on the way; minus infinity of no elements.
    fn log_sum_exp, log_sum_exp_axis, log_sum_exp_axis_into() -> T, T = Reduction::LogSumExp;

    /// The [`sum`](Self::sum) of the elements that are not NaN.
    fn nansum, nansum_axis, nansum_axis_into() -> T, T = Reduction::NanSum;

    /// The [`mean`](Self::mean) of the elements that are not NaN.
    fn nanmean, nanmean_axis, nanmean_axis_into() -> f64, T = Reduction::NanMean;

    /// The [`sd`](Self::sd) of the elements that are not NaN.
    fn nansd, nansd_axis, nansd_axis_into(ddof: Ddof) -> f64, T = Reduction::NanSd(ddof);

    /// The least element that is not NaN; NaN if all are.
    fn nanmin, nanmin_axis, nanmin_axis_into() -> T, T = Reduction::NanExtreme(End::Least), unless "empty";

    /// The greatest element that is not NaN; NaN if all are.
    fn nanmax, nanmax_axis, nanmax_axis_into() -> T, T = Reduction::NanExtreme(End::Greatest), unless "empty";
}
