//! The mean and the variance in one pass, free of cancellation.
//!
//! Deviations and their squares are summed about a centre. That starts as the first element, and
//! moves to the mean whenever the count has doubled, so the squares never add up to more than a few
//! times what is left of them in the end.

use core::marker::PhantomData;

use warpmat_std::GpuFloat;

use super::centred::{Centred, PLAIN, gap, zoom_for, zoomed_gap};
use super::precision::is_finite;
use super::{Batch, MIN_BLOCKS, Measured, Reducer};
use crate::ops::exponent::two_to;
use crate::{Real, Scalar, Value};

/// An `f32` sum of squares below this has lost digits to underflow.
pub(super) const TINY_F32: f32 = f32::MIN_POSITIVE / f32::EPSILON;

/// What is made of the moments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Statistic {
    Mean,
    /// Either is NaN unless there are more than `ddof` elements.
    Variance,
    Sd,
    /// What rounding the mean of floats to their own type takes off it.
    Remainder,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Moments<T> {
    ddof: u64,
    statistic: Statistic,
    skips_nan: bool,
    item: PhantomData<T>,
}

/// The mean goes to the second target, if that is wanted.
#[derive(Clone, Copy, Debug)]
pub struct WithMean {
    pub statistic: f64,
    pub mean: f64,
}

impl<T> Moments<T> {
    pub const fn new(statistic: Statistic, ddof: usize) -> Self {
        Self { ddof: ddof as u64, statistic, skips_nan: false, item: PhantomData }
    }

    pub const fn skipping_nan(self) -> Self {
        Self { skips_nan: true, ..self }
    }
}

/// The sums of the deviations and of their squares.
#[inline]
fn sums<F: Real, C: Scalar, const N: usize>(
    values: Batch<C, N>,
    deviation: impl Fn(C) -> F,
) -> (F, F) {
    values.fold((F::ZERO, F::ZERO), |(deviations, squares), value| {
        let deviation = deviation(value);
        (deviations + deviation, deviation.mul_add(deviation, squares))
    })
}

/// Adds the sums of a full batch, but not its count.
#[inline]
fn add_deviations<T: Measured, const N: usize>(
    mut state: Centred<T>,
    values: Batch<T::Centre, N>,
) -> Centred<T> {
    let centre = state.centre;
    let (deviations, squares) = sums(values, |value| gap::<T::Work, _>(value, centre));
    let is_in_range = match (T::IS_FLOAT, T::MAY_ZOOM) {
        (false, _) => true,
        (true, false) => (TINY_F32..f32::INFINITY).contains(&squares.cast()),
        (true, true) => {
            let plain = PLAIN.start * PLAIN.start..PLAIN.end * PLAIN.end;
            state.zoom() == 0 && plain.contains(&squares.cast())
        }
    };
    let mut added: (f64, f64) = (deviations.cast(), squares.cast());
    if !is_in_range && values.fold(false, |differs, value| differs | (value != centre)) {
        if T::MAY_ZOOM {
            let widest = |widest: f64, value| widest.max(gap::<f64, _>(value, centre).abs());
            state = state.zoomed(zoom_for(values.fold(0.0, widest)).min(state.greatest_zoom()));
        }
        added = sums(values, |value| zoomed_gap::<T>(value, centre, state.zoom()));
    }
    (state.deviations, state.squares) = (state.deviations + added.0, state.squares + added.1);
    state
}

impl<T: Measured> Moments<T> {
    /// About the centre that there is, or else the first element.
    #[inline]
    fn added<const N: usize>(&self, mut state: Centred<T>, batch: Batch<T, N>) -> Centred<T> {
        let mut values = batch.map(T::cast::<T::Centre>);
        if T::IS_FLOAT && self.skips_nan {
            values = values.filter(|value| !value.is_nan());
        }
        // An infinite centre would turn an infinite mean into NaN.
        if state.count == 0 && values.present != 0 && is_finite(values.first().cast::<T::Work>()) {
            state.centre = values.first();
        }
        let sums = add_deviations(state, values.padded(state.centre));
        Centred { count: sums.count + u64::from(values.count()), ..sums }
    }
}

impl<T: Measured> Reducer for Moments<T> {
    type Item = T;
    type State = Centred<T>;
    type Output = WithMean;
    const MIN_BLOCKS: u32 = match (T::IS_FLOAT, size_of::<T>()) {
        (true, 4) => MIN_BLOCKS,
        (_, 8) => 3,
        (false, 2) => 1,
        _ => 2,
    };
    const SEGMENT_BLOCKS: u32 = if T::MAY_ZOOM { 4 } else { 6 };

    #[inline]
    fn identity(&self) -> Self::State {
        Centred::EMPTY
    }

    #[inline]
    fn fold<const N: usize>(
        &self,
        state: Self::State,
        batch: Batch<T, N>,
        _: impl Fn(u32) -> u64,
    ) -> Self::State {
        let sums = self.added(state, batch);
        if sums.count ^ state.count > state.count { sums.recentred() } else { sums }
    }

    #[inline]
    fn of_batch<const N: usize>(&self, batch: Batch<T, N>) -> Self::State {
        self.added(Centred::EMPTY, batch)
    }

    #[inline]
    fn merge(&self, a: Self::State, b: Self::State) -> Self::State {
        a.merge(b)
    }

    #[inline]
    fn finish(&self, state: Self::State, _: u64) -> WithMean {
        let (offset, unzoom) = (state.deviations / state.count as f64, two_to(-state.zoom()));
        let mean = state.centre_plus(offset);
        let squares = GpuFloat::mul_add(-offset, state.deviations, state.squares);
        let freedom =
            if state.count > self.ddof { (state.count - self.ddof) as f64 } else { f64::NAN };
        let variance = if squares < 0.0 { 0.0 } else { squares } / freedom;
        let statistic = match self.statistic {
            Statistic::Mean => mean,
            Statistic::Variance => variance * unzoom * unzoom,
            Statistic::Sd => GpuFloat::sqrt(variance) * unzoom,
            Statistic::Remainder => {
                (zoomed_gap::<T>(state.centre, mean.cast(), state.zoom()) + offset) * unzoom
            }
        };
        WithMean { statistic, mean }
    }
}
