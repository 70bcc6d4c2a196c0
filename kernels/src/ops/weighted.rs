//! The mean and the variance of values whose weights fade as later ones come.

/// Some consecutive values. Nothing in it cancels.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Weighted {
    /// What these values leave of any earlier weight.
    fading: f64,
    weight: f64,
    /// The square of the weight, less the squares of its parts.
    cross: f64,
    mean: f64,
    /// The weighted sum of squared deviations.
    squares: f64,
}

impl Weighted {
    pub const NONE: Self =
        Self { fading: 1.0, weight: 0.0, cross: 0.0, mean: f64::NAN, squares: 0.0 };

    pub fn of(value: f64, weight: f64, fading: f64) -> Self {
        Self { fading, weight, cross: 0.0, mean: value, squares: 0.0 }
    }

    #[inline]
    #[must_use]
    pub fn then(self, later: Self) -> Self {
        let (kept, fading) = (self.weight * later.fading, self.fading * later.fading);
        if later.weight == 0.0 {
            return self;
        } else if kept == 0.0 {
            return Self { fading, ..later };
        }
        let (weight, gap) = (kept + later.weight, later.mean - self.mean);
        let (reciprocal, both) = (1.0 / weight, kept * later.weight);
        let [old, new] = [kept * reciprocal, later.weight * reciprocal];
        let mean = match gap.is_finite() {
            true if new < old => self.mean + gap * new,
            true => later.mean - gap * old,
            false => self.mean * old + later.mean * new,
        };
        Self {
            fading,
            weight,
            cross: self.cross * later.fading * later.fading + later.cross + 2.0 * both,
            mean,
            squares: self.squares * later.fading + later.squares + gap * (gap * both * reciprocal),
        }
    }

    pub fn mean(self) -> f64 {
        self.mean
    }

    /// NaN of no value, and, unless it `is_biased`, of one.
    pub fn variance(self, is_biased: bool) -> f64 {
        let variance = if is_biased {
            self.squares / self.weight
        } else {
            self.squares * self.weight / self.cross
        };
        if self.mean.is_finite() { variance } else { f64::NAN }
    }
}
