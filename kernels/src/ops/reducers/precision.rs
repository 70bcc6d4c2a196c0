//! The precision in which sums are kept.
//!
//! Most cards are slow at `f64`. So a batch of `f32` is added up in `f32`, and only its total in
//! `f64`. Totals of wider elements carry their rounding error along instead.

use warpmat_std::{bf16, f16};

use crate::{Floating, Real};

/// Brings a total that overflows `f64` back into range: 2^-64.
const SHRINK: f64 = 1.0 / (1u128 << 64) as f64;

/// A float, with what its batches add up in.
pub trait Accumulated: Floating {
    type Total: Accumulator;
}

macro_rules! totalled_in_f64 {
    ($($float:ty),*) => {$(
        impl Accumulated for $float {
            type Total = f64;
        }
    )*};
}
totalled_in_f64!(f32);
crate::element::for_types!(narrow, totalled_in_f64);

impl Accumulated for f64 {
    type Total = Compensated;
}

#[inline]
pub(super) fn is_finite<F: Real>(value: F) -> bool {
    value.abs() < F::HIGHEST
}

/// A running total whose error does not grow with the number of terms, and that cannot overflow.
pub trait Accumulator: Copy + 'static {
    const EMPTY: Self;

    /// Adds the `total` of a batch. If that or the result is not finite, `rescaled(factor)` must
    /// give the batch's total anew, with each term widened and multiplied by `factor` first.
    fn add_batch<F: Real>(self, total: F, rescaled: impl Fn(f64) -> f64) -> Self;
    fn merge(self, other: Self) -> Self;
    fn total(self) -> f64;
    /// The total, as `divide` leaves it. That gets one in range.
    fn divided(self, divide: impl FnOnce(f64) -> f64) -> f64;

    #[inline]
    fn mean(self, count: u64) -> f64 {
        self.divided(|total| total / count as f64)
    }
}

impl Accumulator for f64 {
    const EMPTY: Self = 0.0;

    #[inline]
    fn add_batch<F: Real>(self, total: F, rescaled: impl Fn(f64) -> f64) -> Self {
        self + if is_finite(total) { total.cast() } else { rescaled(1.0) }
    }

    #[inline]
    fn merge(self, other: Self) -> Self {
        self + other
    }

    #[inline]
    fn total(self) -> f64 {
        self
    }

    #[inline]
    fn divided(self, divide: impl FnOnce(f64) -> f64) -> f64 {
        divide(self)
    }
}

/// Knuth's exact addition: the sum and its error, which is NaN if the sum is not finite.
#[inline]
pub(crate) fn two_sum(a: f64, b: f64) -> [f64; 2] {
    let sum = a + b;
    let from_b = sum - a;
    [sum, (a - (sum - from_b)) + (b - from_b)]
}

/// The total `sum + error`. Once that is out of range, `error` is NaN and `sum` is the total
/// times `SHRINK`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Compensated {
    sum: f64,
    error: f64,
}

impl Compensated {
    #[inline]
    fn two_sum(a: f64, b: f64) -> Self {
        let [sum, error] = two_sum(a, b);
        Self { sum, error }
    }

    #[inline]
    fn is_shrunk(self) -> bool {
        self.error.is_nan()
    }

    #[inline]
    fn shrunk_sum(self) -> f64 {
        if self.is_shrunk() { self.sum } else { self.sum * SHRINK }
    }

    #[inline]
    fn or_shrunk(self, shrunk_sum: impl FnOnce() -> f64) -> Self {
        if self.is_shrunk() { Self { sum: shrunk_sum(), ..self } } else { self }
    }
}

impl Accumulator for Compensated {
    const EMPTY: Self = Self { sum: 0.0, error: 0.0 };

    #[inline]
    fn add_batch<F: Real>(self, total: F, rescaled: impl Fn(f64) -> f64) -> Self {
        Self::two_sum(self.sum, total.cast::<f64>() + self.error)
            .or_shrunk(|| self.shrunk_sum() + rescaled(SHRINK))
    }

    #[inline]
    fn merge(self, other: Self) -> Self {
        let Self { sum, error } = Self::two_sum(self.sum, other.sum);
        Self { sum, error: error + (self.error + other.error) }
            .or_shrunk(|| self.shrunk_sum() + other.shrunk_sum())
    }

    #[inline]
    fn total(self) -> f64 {
        if self.is_shrunk() { self.sum / SHRINK } else { self.sum + self.error }
    }

    #[inline]
    fn divided(self, divide: impl FnOnce(f64) -> f64) -> f64 {
        let (error, scale) = if self.is_shrunk() { (0.0, 1.0 / SHRINK) } else { (self.error, 1.0) };
        divide(self.sum + error) * scale
    }
}
