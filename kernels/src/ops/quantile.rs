//! Where a quantile lies among sorted values, and what it is between two of them.

use warpmat_std::GpuFloat;

/// What a quantile is where it falls between two values: NumPy's `method`.
///
/// The first nine are Hyndman and Fan's types 1 to 9, as in R.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u32)]
pub enum QuantileMethod {
    /// The least value that has at least this fraction at or below it: SQL's `percentile_disc`.
    InvertedCdf,
    /// The same, or the mean of it and the next where the fraction is met exactly.
    AveragedInvertedCdf,
    /// The value whose rank is nearest to `n q`, or the even one of two.
    ClosestObservation,
    /// Interpolates, with rank `k` at `k / n`.
    InterpolatedInvertedCdf,
    /// At `(k - 1/2) / n`.
    Hazen,
    /// At `k / (n + 1)`.
    Weibull,
    /// At `(k - 1) / (n - 1)`: the default of NumPy, pandas and R, and SQL's `percentile_cont`.
    #[default]
    Linear,
    /// At `(k - 1/3) / (n + 1/3)`.
    MedianUnbiased,
    /// At `(k - 3/8) / (n + 1/4)`.
    NormalUnbiased,
    /// The lower of the two values that [`Linear`](Self::Linear) lies between.
    Lower,
    /// The higher of them.
    Higher,
    /// The nearer of them, or the one at an even position.
    Nearest,
    /// Their mean.
    Midpoint,
}

/// It lies `weight` of the way from the value at `index` to the next. There need be no next if that is zero.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub index: u32,
    pub weight: f64,
}

impl Position {
    /// Among `count` values, which is not zero.
    pub fn of(fraction: f64, method: QuantileMethod, count: u32) -> Self {
        use QuantileMethod::*;
        let (share, last) = (f64::from(count) * fraction, f64::from(count - 1));
        let linear = last * fraction;
        let plotted =
            |alpha: f64, beta: f64| share + (alpha + fraction * (1.0 - alpha - beta)) - 1.0;
        let place = match method {
            InvertedCdf => GpuFloat::ceil(share) - 1.0,
            AveragedInvertedCdf => (GpuFloat::ceil(share) - 1.0 + GpuFloat::floor(share)) / 2.0,
            ClosestObservation => GpuFloat::round_ties_even(share) - 1.0,
            InterpolatedInvertedCdf => share - 1.0,
            Hazen => plotted(0.5, 0.5),
            Weibull => plotted(0.0, 0.0),
            Linear => linear,
            MedianUnbiased => plotted(1.0 / 3.0, 1.0 / 3.0),
            NormalUnbiased => plotted(0.375, 0.375),
            Lower => GpuFloat::floor(linear),
            Higher => GpuFloat::ceil(linear),
            Nearest => GpuFloat::round_ties_even(linear),
            Midpoint => (GpuFloat::floor(linear) + GpuFloat::ceil(linear)) / 2.0,
        };
        let place = place.max(0.0).min(last);
        Self { index: place as u32, weight: place - GpuFloat::floor(place) }
    }

    /// The quantile, from the value at the index and the next. It is exact at both ends, and does not overflow.
    pub fn between(self, low: f64, high: f64) -> f64 {
        let (weight, gap) = (self.weight, high - low);
        if weight == 0.0 || low == high {
            low
        } else if !gap.is_finite() {
            low * (1.0 - weight) + high * weight
        } else if weight == 0.5 {
            low.midpoint(high)
        } else if weight < 0.5 {
            low + gap * weight
        } else {
            high - gap * (1.0 - weight)
        }
    }
}
