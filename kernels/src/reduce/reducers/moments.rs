//! The mean and the variance in one pass, free of cancellation.
//!
//! Deviations and their squares are summed about a centre. That starts as the first element, and
//! moves to the mean whenever the count has doubled, so the squares never add up to more than a few
//! times what is left of them in the end. Moving the centre is exact algebra whatever the step: it
//! needs no precise division, and unlike Chan's formula loses nothing when the mean is rounded.

use core::marker::PhantomData;

use warpmat_std::GpuFloat;

use super::precision::{SHRINK, is_finite};
use super::{Batch, Measured, Reducer};
use crate::reduce::MIN_BLOCKS;
use crate::{Real, Scalar};

/// An `f32` sum of squares below this has lost digits to underflow.
pub(super) const TINY_F32: f32 = f32::MIN_POSITIVE / f32::EPSILON;

/// The mean, and the variance or standard deviation.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Moments<T> {
    ddof: u64,
    takes_root: bool,
    skips_nan: bool,
    item: PhantomData<T>,
}

#[derive(Clone, Copy, Debug)]
pub struct MeanSpread {
    pub mean: f64,
    /// The variance or the standard deviation; NaN unless there are more than `ddof` elements.
    pub spread: f64,
}

impl<T> Moments<T> {
    pub const fn variance(ddof: u64) -> Self {
        Self { ddof, takes_root: false, skips_nan: false, item: PhantomData }
    }

    pub const fn sd(ddof: u64) -> Self {
        Self { takes_root: true, ..Self::variance(ddof) }
    }

    pub const fn skipping_nan(self) -> Self {
        Self { skips_nan: true, ..self }
    }
}

/// Sums about a centre. Once `squares` is not finite only the mean can be saved, and `deviations`
/// is the sum of the elements themselves, times [`SHRINK`].
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Centred<F> {
    count: u64,
    deviations: f64,
    squares: f64,
    centre: F,
}

impl<F: Scalar> Centred<F> {
    #[inline]
    fn about(self, centre: F) -> Self {
        let step = centre.cast::<f64>() - self.centre.cast::<f64>();
        let deviations = GpuFloat::mul_add(-step, self.count as f64, self.deviations);
        let squares = GpuFloat::mul_add(-step, self.deviations + deviations, self.squares);
        Self { deviations, squares, centre, ..self }
    }

    /// About a centre near the mean. A step of few digits keeps round numbers exact.
    #[inline]
    fn recentred<T: Scalar>(self) -> Self {
        const LEADING_DIGITS: u64 = !0 << 46;
        let step = self.deviations * f64::from(1.0 / self.count as f32);
        let step = f64::from_bits(step.to_bits() & LEADING_DIGITS);
        let step = if T::IS_FLOAT { step } else { GpuFloat::round_ties_even(step) };
        self.about(F::from_f64(self.centre.cast::<f64>() + step))
    }

    #[inline]
    fn shrunk_sum(self) -> f64 {
        if is_finite(self.squares) {
            self.centre.cast::<f64>() * SHRINK * self.count as f64 + self.deviations * SHRINK
        } else {
            self.deviations
        }
    }

    #[inline]
    fn or_shrunk(self, shrunk_sum: impl FnOnce() -> f64) -> Self {
        if is_finite(self.squares) { self } else { Self { deviations: shrunk_sum(), ..self } }
    }
}

/// The sums of the deviations from `centre` and of their squares, computed in `F`.
#[inline]
fn sums_about<F: Real, W: Scalar, const N: usize>(centre: W, values: Batch<W, N>) -> (F, F) {
    values.fold((F::ZERO, F::ZERO), |(deviations, squares), value| {
        let deviation = value.cast::<F>() - centre.cast();
        (deviations + deviation, deviation.mul_add(deviation, squares))
    })
}

impl<T: Measured> Reducer for Moments<T> {
    type Item = T;
    type State = Centred<T::Work>;
    type Output = MeanSpread;
    const MIN_BLOCKS: u32 = if T::IS_FLOAT || size_of::<T>() == 8 { MIN_BLOCKS } else { 2 };

    #[inline]
    fn identity(&self) -> Self::State {
        Centred { count: 0, deviations: 0.0, squares: 0.0, centre: Scalar::ZERO }
    }

    #[inline]
    fn fold<const N: usize>(
        &self,
        state: Self::State,
        batch: Batch<T, N>,
        _: impl Fn(u32) -> u64,
    ) -> Self::State {
        let mut values = batch.map(T::cast::<T::Work>);
        if T::IS_FLOAT && self.skips_nan {
            values = values.filter(|value| !value.is_nan());
        }
        let is_first = state.count == 0 && values.present != 0;
        let centre = if is_first { values.first() } else { state.centre };
        let padded = values.padded(centre);
        let (deviations, squares) = sums_about::<T::Work, _, N>(centre, padded);
        let left_f32_range = T::IS_FLOAT
            && T::IS_NARROW
            && !(TINY_F32..f32::INFINITY).contains(&squares.cast())
            && padded.fold(false, |differs, value| differs | (value != centre));
        let (deviations, squares): (f64, f64) = if left_f32_range {
            sums_about(centre, padded)
        } else {
            (deviations.cast(), squares.cast())
        };
        let mut sums = Centred {
            count: state.count + u64::from(values.count()),
            deviations: state.deviations + deviations,
            squares: state.squares + squares,
            centre,
        };
        if sums.count ^ state.count > state.count {
            sums = sums.recentred::<T>();
        }
        if !T::IS_FLOAT {
            return sums;
        }
        sums.or_shrunk(|| {
            let kept = Batch { items: padded.items, ..values };
            kept.fold(state.shrunk_sum(), |sum, value| sum + value.cast::<f64>() * SHRINK)
        })
    }

    #[inline]
    fn merge(&self, a: Self::State, b: Self::State) -> Self::State {
        // About the centre of the larger part, which is near enough to the mean of both.
        let (most, rest) = if a.count >= b.count { (a, b) } else { (b, a) };
        if rest.count == 0 {
            return most;
        }
        let moved = rest.about(most.centre);
        let sums = Centred {
            count: most.count + rest.count,
            deviations: most.deviations + moved.deviations,
            squares: most.squares + moved.squares,
            centre: most.centre,
        };
        sums.recentred::<T>().or_shrunk(|| most.shrunk_sum() + rest.shrunk_sum())
    }

    #[inline]
    fn finish(&self, state: Self::State, _: u64) -> MeanSpread {
        let offset = state.deviations / state.count as f64;
        let (mean, squares) = if is_finite(state.squares) {
            let squares = GpuFloat::mul_add(-offset, state.deviations, state.squares);
            (state.centre.cast::<f64>() + offset, if squares > 0.0 { squares } else { 0.0 })
        } else {
            (offset / SHRINK, if is_finite(offset) { f64::INFINITY } else { f64::NAN })
        };
        let freedom =
            if state.count > self.ddof { (state.count - self.ddof) as f64 } else { f64::NAN };
        let variance = squares / freedom;
        MeanSpread {
            mean,
            spread: if self.takes_root { GpuFloat::sqrt(variance) } else { variance },
        }
    }
}
