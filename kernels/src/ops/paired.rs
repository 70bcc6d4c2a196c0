//! A sum of a few `f32` that has about twice their digits, without `f64`, at which most cards are very slow.
//!
//! Knuth's exact addition finds what each rounding adds. The sum itself is scaled down, so that it overflows only
//! where its terms cannot bring it back.

use warpmat_std::GpuFloat;

/// Also the most terms.
const SCALE: f32 = 128.0;

/// `SCALE * scaled - excess`. Subtracting keeps the sign of a minus zero.
#[derive(Clone, Copy)]
pub struct Paired {
    scaled: f32,
    /// NaN if the sum is not finite.
    excess: f32,
}

impl Paired {
    pub const EMPTY: Self = Self { scaled: -0.0, excess: 0.0 };

    /// It is [rounded](Self::rounded) as `sum` is.
    #[inline]
    pub fn new(sum: f64) -> Self {
        let scaled = (sum / f64::from(SCALE)) as f32;
        let excess = (f64::from(scaled) * f64::from(SCALE) - sum) as f32;
        let is_false_tie = Self { scaled, excess }.rounded() != sum as f32;
        Self { scaled, excess: if is_false_tie { excess * (1.0 - f32::EPSILON) } else { excess } }
    }

    #[inline]
    #[must_use]
    pub fn plus(self, term: f32) -> Self {
        let scaled = GpuFloat::mul_add(term, 1.0 / SCALE, self.scaled);
        let of_term = scaled - self.scaled;
        let of_sum = scaled - of_term;
        let lost = GpuFloat::mul_add(
            self.scaled - of_sum,
            SCALE,
            GpuFloat::mul_add(of_term, -SCALE, term),
        );
        Self { scaled, excess: self.excess - lost }
    }

    #[inline]
    fn finite_excess(self) -> f32 {
        self.excess.max(f32::MIN)
    }

    #[inline]
    pub fn rounded(self) -> f32 {
        GpuFloat::mul_add(self.scaled, SCALE, -self.finite_excess())
    }

    #[inline]
    pub fn widened(self) -> f64 {
        f64::from(self.scaled) * f64::from(SCALE) - f64::from(self.finite_excess())
    }
}
