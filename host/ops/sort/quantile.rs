//! Medians and quantiles, of arrays and of segments.

use std::ops::Deref;

use crate::engine::sort::Wanted;
use crate::example::example;
use crate::layout::Layout;
use crate::segments::Arranged;
use crate::{
    Array, ArrayRef, Axes, Element, Float, Floating, Jagged, Matrix, QuantileMethod, Rank,
    RankMarker, Result, Vector,
};

const MEDIAN: f64 = 0.5;

/// What is left of rank `R`, after an axis for the quantiles.
type Stacked<A, R> = <<A as Axes>::Left<R> as RankMarker>::Larger;

impl<T: Element, R: RankMarker> ArrayRef<T, R> {
    /// With an axis for the quantiles first, if they are `stacked`.
    fn quantiles_over<U: Float, Q: RankMarker>(
        &self,
        wanted: Wanted<'_>,
        axes: impl Axes,
        stacked: bool,
    ) -> Result<Array<U, Q>> {
        let (lines, kept) = Arranged::over(wanted.op, self, &axes)?;
        let shape = Vec::from_iter(
            stacked.then(|| wanted.count()).into_iter().chain(kept.shape().iter().copied()),
        );
        Layout::row_major(wanted.op, &shape)?;
        wanted.of(&lines.values, &lines.division)?.into_shape(&shape[..])?.into_rank()
    }
}

macro_rules! methods {
    (
        $bound:ident, skips_nan = $skips:literal, $about:literal, $values:literal;
        $median:ident $median_axis:ident $quantile:ident $quantile_axis:ident $quantiles:ident $quantiles_axis:ident
    ) => {
        impl<T: $bound, R: RankMarker> ArrayRef<T, R> {
            #[doc = concat!("The middle value, or the mean of the two in the middle", $about, " Waits.")]
            ///
            /// # Errors
            /// If there are 2^32 elements or more.
            #[doc = example!([$values] ["assert_eq!(m.", stringify!($median), "()?, 4.0);"])]
            pub fn $median(&self) -> Result<f64> {
                let wanted = Wanted::new(stringify!($median), &[MEDIAN], QuantileMethod::Linear, $skips)?;
                self.quantiles_over::<f64, Rank<0>>(wanted, .., false)?.item()
            }

            #[doc = concat!("The value `fraction` of the way through the sorted elements, by linear interpolation", $about, " Waits.")]
            ///
            /// # Errors
            /// If `fraction` is outside 0 to 1, or there are 2^32 elements or more.
            #[doc = example!([$values] ["assert_eq!(m.", stringify!($quantile), "(0.25)?, 2.5);"])]
            #[doc(alias = "percentile")]
            pub fn $quantile(&self, fraction: f64) -> Result<f64> {
                let fractions = [fraction];
                let wanted = Wanted::new(stringify!($quantile), &fractions, QuantileMethod::Linear, $skips)?;
                self.quantiles_over::<f64, Rank<0>>(wanted, .., false)?.item()
            }

            #[doc = concat!("A [`", stringify!($quantile), "`](Self::", stringify!($quantile), ") for each of `fractions`, by any of NumPy's methods. Waits.")]
            ///
            /// # Errors
            /// The same.
            #[doc = example!([$values] ["assert_eq!(m.", stringify!($quantiles), "(&[0.25, 1.0], QuantileMethod::Lower)?, [1.0, 9.0]);"])]
            pub fn $quantiles(&self, fractions: &[f64], method: QuantileMethod) -> Result<Vec<f64>> {
                let wanted = Wanted::new(stringify!($quantiles), fractions, method, $skips)?;
                self.quantiles_over::<f64, Rank<1>>(wanted, .., true)?.to_vec()
            }

            #[doc = concat!("[`", stringify!($median), "`](Self::", stringify!($median), ") over one axis, several or all: see [`Axes`]. Does not wait.")]
            ///
            /// # Errors
            /// If an axis does not exist or is named twice, or a result is of 2^32 elements or more.
            #[doc = example!([$values] ["assert_eq!(m.", stringify!($median_axis), "(Axis(1))?.to_vec()?, [2.0, 7.0]);"])]
            pub fn $median_axis<A: Axes>(&self, axes: A) -> Result<Array<T::Real, A::Left<R>>> {
                self.quantiles_over(Wanted::new(stringify!($median_axis), &[MEDIAN], QuantileMethod::Linear, $skips)?, axes, false)
            }

            #[doc = concat!("[`", stringify!($quantile), "`](Self::", stringify!($quantile), ") over `axes`. Does not wait.")]
            ///
            /// # Errors
            #[doc = concat!("As that, and as [`", stringify!($median_axis), "`](Self::", stringify!($median_axis), ").")]
            #[doc = example!([$values] ["assert_eq!(m.", stringify!($quantile_axis), "(Axis(1), 0.75)?.to_vec()?, [2.5, 8.0]);"])]
            pub fn $quantile_axis<A: Axes>(&self, axes: A, fraction: f64) -> Result<Array<T::Real, A::Left<R>>> {
                self.quantiles_over(Wanted::new(stringify!($quantile_axis), &[fraction], QuantileMethod::Linear, $skips)?, axes, false)
            }

            #[doc = concat!("[`", stringify!($quantiles), "`](Self::", stringify!($quantiles), ") over `axes`. As in NumPy, the result's first axis is that of the `fractions`. Does not wait.")]
            ///
            /// # Errors
            #[doc = concat!("As [`", stringify!($quantile_axis), "`](Self::", stringify!($quantile_axis), ").")]
            #[doc = example!(
                [$values]
                ["let ends = m.", stringify!($quantiles_axis), "(Axis(1), &[0.0, 1.0], QuantileMethod::Linear)?;"]
                ["assert_eq!(ends.to_vec()?, [1.0, 5.0, 3.0, 9.0]);"]
            )]
            pub fn $quantiles_axis<A: Axes>(
                &self,
                axes: A,
                fractions: &[f64],
                method: QuantileMethod,
            ) -> Result<Array<T::Real, Stacked<A, R>>> {
                self.quantiles_over(Wanted::new(stringify!($quantiles_axis), fractions, method, $skips)?, axes, true)
            }
        }

        impl<T: $bound, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
            #[doc = concat!("The [`", stringify!($median), "`](ArrayRef::", stringify!($median), ") of each segment.")]
            ///
            /// # Errors
            /// As [`sort`](Self::sort).
            pub fn $median(&self) -> Result<Vector<T::Real>> {
                self.quantiles_as(stringify!($median), &[MEDIAN], QuantileMethod::Linear, $skips)?.into_shape([self.len()])
            }

            #[doc = concat!("The [`", stringify!($quantile), "`](ArrayRef::", stringify!($quantile), ") of each segment.")]
            ///
            /// # Errors
            /// If `fraction` is outside 0 to 1, and as [`sort`](Self::sort).
            pub fn $quantile(&self, fraction: f64) -> Result<Vector<T::Real>> {
                self.quantiles_as(stringify!($quantile), &[fraction], QuantileMethod::Linear, $skips)?.into_shape([self.len()])
            }

            #[doc = concat!("The [`", stringify!($quantiles), "`](ArrayRef::", stringify!($quantiles), ") of each segment: a row for each fraction, and a column for each segment.")]
            ///
            /// # Errors
            /// The same.
            pub fn $quantiles(&self, fractions: &[f64], method: QuantileMethod) -> Result<Matrix<T::Real>> {
                self.quantiles_as(stringify!($quantiles), fractions, method, $skips)
            }
        }
    };
}

methods! {
    Element, skips_nan = false, ". It is NaN if any element is, or if there are none.",
    "let m = dev.matrix([2, 2], &[3.0f64, 1.0, 5.0, 9.0])?;";
    median median_axis quantile quantile_axis quantiles quantiles_axis
}
methods! {
    Floating, skips_nan = true, ", of those that are not NaN. It is NaN if there are none.",
    "let m = dev.matrix([2, 3], &[3.0, f64::NAN, 1.0, 5.0, 9.0, f64::NAN])?;";
    nanmedian nanmedian_axis nanquantile nanquantile_axis nanquantiles nanquantiles_axis
}

impl<T: Element, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
    fn quantiles_as(
        &self,
        op: &'static str,
        fractions: &[f64],
        method: QuantileMethod,
        skips_nan: bool,
    ) -> Result<Matrix<T::Real>> {
        Wanted::new(op, fractions, method, skips_nan)?.of(self.values(), &self.division())
    }
}
