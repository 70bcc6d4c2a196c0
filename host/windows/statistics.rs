//! What can be taken of rolling windows.

use crate::engine::sort::Wanted;
use crate::engine::windows::Slide;
use crate::ops::reduce::catalogue::{of_all, of_elements, of_floats};
use crate::{Ddof, Element, Floating, Nullable, QuantileMethod, RankMarker, Result, Rolling};

/// Runs a reduction of the catalogue on the type of 64 bits that windows widen a `$t` to.
macro_rules! widened {
    ($t:ty, $group:ident::$name:ident($($argument:expr),*)) => {
        if const { <$t>::IS_FLOAT } {
            $group::$name::<f64, _>($($argument),*)
        } else if const { <$t>::IS_SIGNED_INTEGER } {
            $group::$name::<i64, _>($($argument),*)
        } else {
            $group::$name::<u64, _>($($argument),*)
        }
    };
}
pub(super) use widened;

macro_rules! statistics {
    ($bound:ident; $(
        $(#[$doc:meta])*
        fn $name:ident($($argument:ident: $type:ty)?) -> $result:ty = $quicker:expr, |$job:ident| $run:expr;
    )*) => {
        impl<T: $bound, R: RankMarker> Rolling<'_, T, R> {$(
            $(#[$doc])*
            ///
            /// # Errors
            /// Only the [general ones](crate::Error#general-errors).
            pub fn $name(&self $(, $argument: $type)?) -> Result<Nullable<$result, R>> {
                self.statistic(stringify!($name), |frames| {
                    frames.reduced(&self.lines.values, $quicker, |$job| $run)
                })
            }
        )*}
    };
}

statistics! { Element;
    /// The sum of each window. Those of integers wrap at 64 bits.
    fn sum() -> T::Sum = Some(Slide::Sum), |job| widened!(T, of_all::sum(job));
    /// The mean of each window.
    fn mean() -> T::Real = Some(Slide::Mean), |job| widened!(T, of_elements::mean(job));
    /// The variance of each window: NaN unless it has more than `ddof` values, and exactly 0 if they are equal.
    fn var(ddof: Ddof) -> T::Real = None, |job| widened!(T, of_elements::var(job, ddof));
    /// The root of [`var`](Self::var).
    #[doc(alias = "std")]
    fn sd(ddof: Ddof) -> T::Real = None, |job| widened!(T, of_elements::sd(job, ddof));
    /// The least value of each window.
    fn min() -> T = Some(Slide::Min), |job| widened!(T, of_elements::amin(job));
    /// The greatest value of each window.
    fn max() -> T = Some(Slide::Max), |job| widened!(T, of_elements::amax(job));
}

statistics! { Floating;
    /// The [`sum`](Self::sum) of the values that are not NaN.
    fn nansum() -> T = None, |job| of_floats::nansum::<f64, _>(job);
    /// The [`mean`](Self::mean) of the values that are not NaN.
    fn nanmean() -> T::Real = None, |job| of_floats::nanmean::<f64, _>(job);
    /// The [`sd`](Self::sd) of the values that are not NaN.
    fn nansd(ddof: Ddof) -> T::Real = None, |job| of_floats::nansd::<f64, _>(job, ddof);
    /// The least value that is not NaN; NaN if all are.
    fn nanmin() -> T = None, |job| of_floats::nanmin::<f64, _>(job);
    /// The greatest value that is not NaN; NaN if all are.
    fn nanmax() -> T = None, |job| of_floats::nanmax::<f64, _>(job);
}

impl<T: Element, R: RankMarker> Rolling<'_, T, R> {
    /// How many values each window has. NaN counts.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn count(&self) -> Result<Nullable<i64, R>> {
        let values = &self.lines.values;
        let ones = values.device().full([values.size()], true)?;
        self.statistic("count", |frames| {
            frames.reduced(&ones, None, |job| of_all::sum::<u64, _>(job))
        })
    }

    /// The [median](crate::ArrayRef::median) of each window. Its time grows in proportion to the window.
    ///
    /// # Errors
    /// If a window can have 2^32 rows or more.
    pub fn median(&self) -> Result<Nullable<T::Real, R>> {
        self.quantile_as("median", 0.5, false)
    }

    /// The [quantile](crate::ArrayRef::quantile) of each window, in the time of a [`median`](Self::median).
    ///
    /// # Errors
    /// As that, or if `fraction` is outside 0 to 1.
    pub fn quantile(&self, fraction: f64) -> Result<Nullable<T::Real, R>> {
        self.quantile_as("quantile", fraction, false)
    }

    fn quantile_as(
        &self,
        op: &'static str,
        fraction: f64,
        skips_nan: bool,
    ) -> Result<Nullable<T::Real, R>> {
        let fractions = [fraction];
        let wanted = Wanted::new(op, &fractions, QuantileMethod::Linear, skips_nan)?;
        self.statistic(op, |frames| frames.quantile(&self.lines.values, wanted))
    }
}

impl<T: Floating, R: RankMarker> Rolling<'_, T, R> {
    /// The [`median`](Self::median) of the values that are not NaN.
    ///
    /// # Errors
    /// The same.
    pub fn nanmedian(&self) -> Result<Nullable<T::Real, R>> {
        self.quantile_as("nanmedian", 0.5, true)
    }

    /// The [`quantile`](Self::quantile) of the values that are not NaN.
    ///
    /// # Errors
    /// The same.
    pub fn nanquantile(&self, fraction: f64) -> Result<Nullable<T::Real, R>> {
        self.quantile_as("nanquantile", fraction, true)
    }
}
