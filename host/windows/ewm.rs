//! Exponentially weighted statistics.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use warpmat_kernels::algorithms::windows::exponential::Smoothing;
use warpmat_kernels::ops::reducers::Statistic;

use crate::engine::windows::smoothed;
use crate::error::ensure;
use crate::segments::Arranged;
use crate::{
    Array, ArrayRef, Axis, Column, Element, Jagged, Nullable, Partitions, Rank, RankMarker, Result,
};

/// Exponentially weighted statistics of the values up to each row, as pandas' `ewm` has them.
///
/// At each row, every weight so far loses the share `alpha`. For pandas' `span` that is `2 / (span + 1)`, and for its
/// `halflife`, `1 - 0.5^(1 / halflife)`. A NaN or a missing value is a gap, which gets the result of the row before.
/// Before the first value results are NaN. An infinity never fades. Each line, segment or partition starts afresh. No statistic waits.
///
/// ```
/// # let dev = warpmat::Device::from_env()?;
/// let v = dev.vector(&[4.0f64, f64::NAN, 13.0])?;
/// assert_eq!(v.ewm(0.5)?.mean()?.to_vec()?, [4.0, 4.0, 11.2]);
/// assert_eq!(v.ewm(0.5)?.unadjusted().skipping_gaps().mean()?.to_vec()?, [4.0, 4.0, 8.5]);
/// # Ok::<(), warpmat::Error>(())
/// ```
#[must_use = "weights do nothing until a statistic is taken"]
pub struct Ewm<'a, T, R = Rank<1>> {
    lines: Arranged<'a, T>,
    smoothing: Smoothing,
    rank: PhantomData<fn() -> R>,
}

impl<'a, T: Element, R: RankMarker> Ewm<'a, T, R> {
    fn new(
        op: &'static str,
        alpha: f64,
        lines: impl FnOnce(&'static str) -> Result<Arranged<'a, T>>,
    ) -> Result<Self> {
        ensure!(
            alpha > 0.0 && alpha <= 1.0,
            Argument,
            op,
            "alpha must be above 0 and at most 1, not {alpha}"
        );
        let smoothing = Smoothing {
            alpha,
            adjusts: true,
            skips_gaps: false,
            is_biased: false,
            statistic: Statistic::Mean,
        };
        Ok(Self { lines: lines(op)?, smoothing, rank: PhantomData })
    }

    /// Takes the recursion `mean = (1 - alpha) * mean + alpha * x` from the first value on: pandas' `adjust=False`. By
    /// default the first value weighs no more than its age says.
    pub fn unadjusted(self) -> Self {
        Self { smoothing: Smoothing { adjusts: false, ..self.smoothing }, ..self }
    }

    /// Lets weights fade only at values: pandas' `ignore_na=True`. By default gaps count as time.
    pub fn skipping_gaps(self) -> Self {
        Self { smoothing: Smoothing { skips_gaps: true, ..self.smoothing }, ..self }
    }

    /// Leaves out the variance's correction for the effective number of values: pandas' `bias=True`.
    pub fn biased(self) -> Self {
        Self { smoothing: Smoothing { is_biased: true, ..self.smoothing }, ..self }
    }

    /// The weighted mean at each row.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn mean(&self) -> Result<Array<T::Real, R>> {
        self.statistic("mean", Statistic::Mean)
    }

    /// The weighted variance at each row. Of one value it is NaN, unless [`biased`](Self::biased).
    ///
    /// # Errors
    /// The same.
    pub fn var(&self) -> Result<Array<T::Real, R>> {
        self.statistic("var", Statistic::Variance)
    }

    /// The root of [`var`](Self::var).
    ///
    /// # Errors
    /// The same.
    #[doc(alias = "std")]
    pub fn sd(&self) -> Result<Array<T::Real, R>> {
        self.statistic("sd", Statistic::Sd)
    }

    fn statistic(&self, op: &'static str, statistic: Statistic) -> Result<Array<T::Real, R>> {
        let Arranged { values, validity, division, .. } = &self.lines;
        let smoothing = Smoothing { statistic, ..self.smoothing };
        let results = smoothed(op, values, validity.as_deref(), division, smoothing)?;
        self.lines.restore(op, results)
    }
}

/// Never waits.
impl<T: Element, R> fmt::Debug for Ewm<'_, T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "weights with alpha {} over {:?}", self.smoothing.alpha, &*self.lines.values)
    }
}

macro_rules! of_columns {
    ($($column:ident),*) => {$(
        impl<T: Element> $column<T, Rank<1>> {
            /// [Exponential weights](Ewm) that lose the share `alpha` at each row.
            ///
            /// # Errors
            /// Unless `alpha` is above 0 and at most 1.
            pub fn ewm(&self, alpha: f64) -> Result<Ewm<'_, T>> {
                Ewm::new("ewm", alpha, |_| Arranged::whole(self))
            }
        }

        impl<T: Element, R: RankMarker> $column<T, R> {
            /// [Exponential weights](Ewm) along `axis`.
            ///
            /// # Errors
            /// If there is no such axis, or unless `alpha` is above 0 and at most 1.
            pub fn ewm_axis(&self, axis: Axis, alpha: f64) -> Result<Ewm<'_, T, R>> {
                Ewm::new("ewm_axis", alpha, |op| Arranged::along(op, self, axis))
            }
        }
    )*};
}
of_columns!(ArrayRef, Nullable);

impl<T: Element, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
    /// [Exponential weights](Ewm) within each segment. Their results lie as the [`values`](Self::values) do.
    ///
    /// # Errors
    /// As [`ArrayRef::ewm`].
    pub fn ewm(&self, alpha: f64) -> Result<Ewm<'_, T>> {
        Ewm::new("ewm", alpha, |_| Ok(Arranged::of_segments(self)))
    }
}

impl Partitions {
    /// [Exponential weights](Ewm) within each partition. Waits as [`count`](Self::count) does.
    ///
    /// # Errors
    /// As [`ArrayRef::ewm`], or if `values` has another number of rows than the keys.
    pub fn ewm<'a, C: Column<Element: Element, Rank = Rank<1>> + ?Sized>(
        &'a self,
        values: &'a C,
        alpha: f64,
    ) -> Result<Ewm<'a, C::Element>> {
        Ewm::new("ewm", alpha, |op| Arranged::by(op, self, values))
    }
}
