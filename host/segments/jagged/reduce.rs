//! The reductions of the catalogue, for each segment.

use std::ops::Deref;

use warpmat_kernels::reduce::Statistic;
use warpmat_kernels::segments::reduce_each;
use warpmat_std::GlobalMut;

use super::{Jagged, Segments};
use crate::array::Erased;
use crate::instances::Shipped;
use crate::ops::reduce::catalogue;
use crate::ops::reduce::job::{BuiltIn, Job, Queued, targets_for};
use crate::{ArrayRef, Ddof, Element, Float, Norm, Nullable, Rank, Result, Vector};

/// Contiguous values, and new vectors with an element for each segment.
struct OverSegments<'a> {
    segments: &'a Segments,
    values: Erased,
    results: Erased,
    means: Option<Erased>,
    /// Null if no result can be missing.
    validity: GlobalMut<bool>,
}

impl OverSegments<'_> {
    fn launch<R: BuiltIn>(self, reducer: R) -> Result<Queued> {
        let Self { segments, values, results, means, validity } = self;
        assert_eq!(size_of::<R::Item>(), values.bytes(), "a reducer does not fit its input");
        let targets = targets_for::<R::Output>(&results, means.as_ref());
        // SAFETY: the reducer fits the values and the results, and is launched as planned.
        unsafe {
            segments.reduce(|blocks, job| {
                let arguments = (reducer, values.ptr(), targets, validity, job);
                segments.device().launch(reduce_each::<R>::kernel(), blocks, arguments)
            })?;
            Ok(Queued::new())
        }
    }
}

impl Job for OverSegments<'_> {
    fn run_apart(self, _: impl BuiltIn, for_segments: impl BuiltIn) -> Result<Queued> {
        self.launch(for_segments)
    }
}

impl<T: Element, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
    fn reduced<U: Element>(
        &self,
        op: &'static str,
        run: impl FnOnce(OverSegments<'_>) -> Result<Queued>,
    ) -> Result<Vector<U>> {
        // SAFETY: the job writes every element.
        let results = unsafe { self.segments.per_segment(op) }?;
        let job = OverSegments {
            segments: &self.segments,
            values: Erased::of(&self.values),
            results: Erased::of(&results),
            means: None,
            validity: GlobalMut::from_address(0),
        };
        run(job).map(|_| results)
    }

    fn reduced_unless_empty<U: Element>(
        &self,
        op: &'static str,
        run: impl FnOnce(OverSegments<'_>) -> Result<Queued>,
    ) -> Result<Nullable<U>> {
        // SAFETY: the job writes every element.
        let mut validity = unsafe { self.segments.per_segment(op) }?;
        let results =
            self.reduced(op, |job| run(OverSegments { validity: validity.data_mut(), ..job }))?;
        Nullable::new(results, validity)
    }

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
        // SAFETY: the job writes every element.
        let means = unsafe { self.segments.per_segment("mean_sd") }?;
        let sds = self.reduced("mean_sd", |job| {
            let job = OverSegments { means: Some(Erased::of(&means)), ..job };
            catalogue::moments::<T>(job, Statistic::Sd, ddof)
        })?;
        Ok((means, sds))
    }
}

macro_rules! methods {
    (@results $element:ty) => { Vector<$element> };
    (@results $element:ty, empty) => { Nullable<$element> };
    (@reduce) => { Self::reduced };
    (@reduce empty) => { Self::reduced_unless_empty };
    ($t:ident: $bound:ident; $(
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
        impl<$t: $bound, V: Deref<Target = ArrayRef<$t, Rank<1>>>> Jagged<$t, V> {$(
            #[doc = concat!(
                "The [`", stringify!($name), "`](ArrayRef::", stringify!($name), ") of each segment",
                $(": missing if it is ", stringify!($empty),)? "."
            )]
            ///
            /// # Errors
            /// Only the [general ones](crate::Error#general-errors).
            pub fn $name(&self $(, $argument: $type)?) -> Result<methods!(@results $element $(, $empty)?)> {
                methods!(@reduce $($empty)?)(self, stringify!($name), |job| {
                    catalogue::$name::<$t>(job $(, $argument)?)
                })
            }
        )*}
    };
}
warpmat_kernels::reductions!(methods);
