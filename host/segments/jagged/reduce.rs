//! The reductions of the catalogue, for each segment.

use std::ops::Deref;

use warpmat_kernels::ops::reducers::Statistic;

use super::Jagged;
use crate::engine::segments::Segments;
use crate::ops::reduce::catalogue;
use crate::{
    ArrayRef, Complex, Ddof, Element, Float, Floating, Norm, Nullable, Primitive, Rank, Result,
    Vector,
};

impl<T: Element, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
    /// The mean and the standard deviation of each segment, in one pass that is free of
    /// cancellation. The deviation is NaN unless the segment has more than `ddof` elements.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let j = warpmat::Jagged::from_rows(&dev, &[[1.0, 2.0, 3.0], [2.0, 4.0, 6.0]])?;
    /// let (means, sds) = j.mean_sd(warpmat::Ddof(1))?;
    /// assert_eq!((means.to_vec()?, sds.to_vec()?), (vec![2.0, 4.0], vec![1.0, 2.0]));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[allow(clippy::type_complexity, reason = "a pair reads best as it is")]
    pub fn mean_sd(&self, ddof: Ddof) -> Result<(Vector<T::Real>, Vector<T::Real>)> {
        if const { catalogue::rounds_deviations::<T>() } {
            return Ok((self.mean()?, self.sd(ddof)?));
        }
        self.segments.reduced_with_means("mean_sd", &self.values, |job| {
            catalogue::moments::<T, _>(job, Statistic::Sd, ddof)
        })
    }

    /// NumPy's other name for [`amin`](Self::amin).
    ///
    /// # Errors
    /// The same.
    pub fn min(&self) -> Result<Nullable<T>> {
        self.amin()
    }

    /// NumPy's other name for [`amax`](Self::amax).
    ///
    /// # Errors
    /// The same.
    pub fn max(&self) -> Result<Nullable<T>> {
        self.amax()
    }
}

macro_rules! methods {
    (@results $element:ty) => { Vector<$element> };
    (@results $element:ty, empty) => { Nullable<$element> };
    (@reduce) => { Segments::reduced };
    (@reduce empty) => { Segments::reduced_unless_empty };
    ($group:ident<$t:ident: $bound:ident> for $item:ty; $(
        $(#[$doc:meta])*
        example $example:tt
        fn $name:ident, $along:ident, $into:ident($($argument:ident: $type:ty)?)
            -> $value:ty, $element:ty $(, unless $empty:ident)? = $run:expr;
    )*) => {
        /// Each segment is reduced as an axis of an array is, so totals of integers wrap at 64 bits.
        /// None of these waits.
        ///
        /// ```
        /// # let dev = warpmat::Device::from_env()?;
        /// let j = warpmat::Jagged::from_rows(&dev, &[vec![5.0, 2.0, 2.0], vec![], vec![7.0]])?;
        /// assert_eq!(j.nansum()?.to_vec()?, [9.0, 0.0, 7.0]);
        /// assert_eq!(j.argmin()?.to_vec()?, [Some(1), None, Some(0)]);
        /// # Ok::<(), warpmat::Error>(())
        /// ```
        impl<$t: $bound, V: Deref<Target = ArrayRef<$item, Rank<1>>>> Jagged<$item, V> {$(
            #[doc = concat!(
                "The [`", stringify!($name), "`](ArrayRef::", stringify!($name), ") of each segment",
                $(": missing if it is ", stringify!($empty),)? "."
            )]
            ///
            /// # Errors
            /// Only the [general ones](crate::Error#general-errors).
            pub fn $name(&self $(, $argument: $type)?) -> Result<methods!(@results $element $(, $empty)?)> {
                methods!(@reduce $($empty)?)(&self.segments, stringify!($name), &self.values, |job| {
                    catalogue::$group::$name::<$t, _>(job $(, $argument)?)
                })
            }
        )*}
    };
}
warpmat_kernels::reductions!(methods);
