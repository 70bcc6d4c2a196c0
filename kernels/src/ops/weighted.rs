//! The mean and the spread of values whose weights fade as later ones come.

use warpmat_std::GpuFloat;

use super::exponent::{split_normal, two_to};
use super::reducers::two_sum;

/// Spreads are scaled by up to 2 to this power, either way, before they are squared.
const MOST_SCALING: i32 = 1000;

/// Some consecutive values. Nothing in it cancels, and nothing overflows that the results would not.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Weighted {
    /// What these values leave of any earlier weight.
    fading: f64,
    weight: f64,
    /// The square of the weight, less the squares of its parts.
    cross: f64,
    /// The nearest `f64`, and what that leaves.
    mean: [f64; 2],
    /// The root of the weighted mean of squared deviations.
    spread: f64,
}

impl Weighted {
    pub const NONE: Self = Self::of([f64::NAN, 0.0], 0.0, 1.0);

    pub const fn of(value: [f64; 2], weight: f64, fading: f64) -> Self {
        Self { fading, weight, cross: 0.0, mean: value, spread: 0.0 }
    }

    /// If weights `linger`, none ever reaches zero, though it may be rounded to that.
    #[inline]
    #[must_use]
    pub fn then(self, later: Self, linger: bool, wants_spread: bool) -> Self {
        let (kept, fading) = (self.weight * later.fading, self.fading * later.fading);
        if later.weight == 0.0 {
            return self;
        } else if kept == 0.0 {
            let stays = linger && self.weight != 0.0 && !self.mean().is_finite();
            let mean = if stays { [self.mean() + later.mean(), 0.0] } else { later.mean };
            return Self { fading, mean, ..later };
        }
        let weight = kept + later.weight;
        let [old, new] = [kept, later.weight].map(|part| part * (1.0 / weight));
        let gap = (later.mean[0] - self.mean[0]) + (later.mean[1] - self.mean[1]);
        let (start, step) =
            if new < old { (self.mean, gap * new) } else { (later.mean, -gap * old) };
        let mean = if gap.is_finite() {
            two_sum(start[0], start[1] + step)
        } else {
            [self.mean() * old + later.mean() * new, 0.0]
        };
        if !wants_spread {
            return Self::of(mean, weight, fading);
        }
        let cross =
            self.cross * later.fading * later.fading + later.cross + 2.0 * kept * later.weight;
        Self { fading, weight, cross, mean, spread: self.joint_spread(later, gap, [old, new]) }
    }

    #[inline]
    fn joint_spread(self, later: Self, gap: f64, [old, new]: [f64; 2]) -> f64 {
        let largest = gap
            .abs()
            .max(self.spread)
            .max(later.spread)
            .clamp(two_to(-MOST_SCALING), two_to(MOST_SCALING));
        let exponent = split_normal(largest).1;
        let scaled = |value: f64| value * two_to(-exponent);
        let gap =
            if gap.is_finite() { scaled(gap) } else { scaled(later.mean()) - scaled(self.mean()) };
        let [earlier, later] = [self.spread, later.spread].map(scaled);
        GpuFloat::sqrt(old * earlier * earlier + new * later * later + old * new * gap * gap)
            * two_to(exponent)
    }

    pub fn mean(self) -> f64 {
        self.mean[0]
    }

    /// NaN of no value, and, unless it `is_biased`, of one.
    pub fn sd(self, is_biased: bool) -> f64 {
        let correction = if is_biased { 1.0 } else { self.weight / GpuFloat::sqrt(self.cross) };
        if self.mean().is_finite() { self.spread * correction } else { f64::NAN }
    }
}
