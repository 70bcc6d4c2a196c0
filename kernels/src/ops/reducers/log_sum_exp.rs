//! The logarithm of the sum of exponentials, in one pass.
//!
//! Exponentials are taken relative to the greatest element so far, and the sum is scaled down
//! whenever a greater one comes. That element's own 1 is kept out of the sum, which it would swamp.

use core::marker::PhantomData;

use warpmat_std::GpuFloat;

use super::precision::is_finite;
use super::{Batch, MIN_BLOCKS, Reducer};
use crate::{Floating, Real, Scalar};

/// Minus infinity for no elements.
#[derive(Clone, Copy, Debug, Default)]
pub struct LogSumExp<T>(PhantomData<T>);

/// `(1 + rest) * exp(peak)`. If `peak` is not finite it is the result, and `rest` means nothing.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Exponentials<T> {
    rest: f64,
    peak: T,
}

impl<F: Real> Exponentials<F> {
    /// The peak, and the logarithm or else the reciprocal of the sum about it. NaN unless the peak is finite.
    pub fn peak_and(self, is_logarithm: bool) -> [F; 2] {
        let rest = F::from_f64(self.rest);
        let peak = if is_finite(self.peak) { self.peak } else { F::NAN };
        [peak, if is_logarithm { rest.ln_1p() } else { F::ONE / (F::ONE + rest) }]
    }
}

/// The exponential of a negative `gap`. Along a slow rise, the errors of many `f32` near 1 would pile up.
#[inline]
fn weight_at<F: Real>(gap: F) -> f64 {
    const NEAR: f32 = 1.0 / 16.0;
    if const { size_of::<F>() == size_of::<f64>() } {
        return gap.exp().cast();
    }
    let gap: f32 = gap.cast();
    let less_one = gap * (1.0 + gap * (1.0 / 2.0 + gap * (1.0 / 6.0 + gap * (1.0 / 24.0))));
    let (whole, part) = if gap > -NEAR { (1.0, less_one) } else { (0.0, GpuFloat::exp(gap)) };
    whole + f64::from(part)
}

impl<T: Floating<Wide = F>, F: Real> Reducer for LogSumExp<T> {
    type Item = T;
    type State = Exponentials<F>;
    type Output = T;
    const MIN_BLOCKS: u32 = if size_of::<T>() == 4 { MIN_BLOCKS } else { 2 };
    const SEGMENT_BLOCKS: u32 = if size_of::<F>() == 4 { 8 } else { 3 };

    #[inline]
    fn identity(&self) -> Self::State {
        Exponentials { rest: 0.0, peak: F::LOWEST }
    }

    #[inline]
    fn fold<const N: usize>(
        &self,
        state: Self::State,
        batch: Batch<T, N>,
        _: impl Fn(u32) -> u64,
    ) -> Self::State {
        let batch = batch.map(T::widened).padded(F::LOWEST);
        let peak = batch.fold(F::LOWEST, F::greatest);
        let ties = batch.sum(|item| u32::from(item == peak));
        let lesser = batch.sum(|item| if item == peak { F::ZERO } else { (item - peak).exp() });
        self.merge(state, Exponentials { rest: (lesser + (ties as i32 - 1).cast()).cast(), peak })
    }

    #[inline]
    fn merge(&self, a: Self::State, b: Self::State) -> Self::State {
        let (high, low) = if b.peak > a.peak || b.peak.is_nan() { (b, a) } else { (a, b) };
        if !is_finite(low.peak) {
            return high;
        }
        let weight = weight_at(low.peak - high.peak);
        Exponentials { rest: high.rest + (1.0 + low.rest) * weight, ..high }
    }

    #[inline]
    fn finish(&self, Exponentials { rest, peak }: Self::State, _: u64) -> T {
        if is_finite(peak) { peak + F::from_f64(rest).ln_1p() } else { peak }.cast()
    }
}
