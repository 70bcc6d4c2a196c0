//! The logarithm of the sum of exponentials, in one pass.
//!
//! Exponentials are taken relative to the greatest element so far, and the sum is scaled down
//! whenever a greater one comes.

use core::f64::consts::LOG2_E;
use core::marker::PhantomData;

use super::precision::is_finite;
use super::{Batch, Reducer};
use crate::Real;
use crate::reduce::MIN_BLOCKS;

/// Minus infinity for no elements.
#[derive(Clone, Copy, Debug, Default)]
pub struct LogSumExp<T>(PhantomData<T>);

/// `sum * exp(peak)`. If `peak` is not finite it is the result, and `sum` means nothing.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Exponentials<T> {
    sum: f64,
    peak: T,
}

/// `exp(gap)` for a gap of at most zero. In `f32` the rounding of the exponent is let pass: it
/// grows with the gap, but far more slowly than the weight falls.
#[inline]
fn weight<T: Real>(gap: T) -> T {
    if size_of::<T>() == 4 { (gap * T::from_f64(LOG2_E)).exp2() } else { gap.exp() }
}

impl<T: Real> Reducer for LogSumExp<T> {
    type Item = T;
    type State = Exponentials<T>;
    type Output = T;
    const MIN_BLOCKS: u32 = if size_of::<T>() == 4 { MIN_BLOCKS } else { 2 };

    #[inline]
    fn identity(&self) -> Self::State {
        Exponentials { sum: 0.0, peak: T::LOWEST }
    }

    #[inline]
    fn fold<const N: usize>(
        &self,
        state: Self::State,
        batch: Batch<T, N>,
        _: impl Fn(u32) -> u64,
    ) -> Self::State {
        let batch = batch.padded(T::LOWEST);
        let peak = batch.fold(state.peak, T::greatest);
        let sum = batch.sum(|item| weight(item - peak)).cast();
        self.merge(state, Exponentials { sum, peak })
    }

    #[inline]
    fn merge(&self, a: Self::State, b: Self::State) -> Self::State {
        let (high, low) = if b.peak > a.peak || b.peak.is_nan() { (b, a) } else { (a, b) };
        if !is_finite(low.peak) {
            return high;
        }
        Exponentials {
            sum: high.sum + low.sum * weight(low.peak - high.peak).cast::<f64>(),
            ..high
        }
    }

    #[inline]
    fn finish(&self, Exponentials { sum, peak }: Self::State, _: u64) -> T {
        if is_finite(peak) { peak + T::from_f64(sum).ln() } else { peak }
    }
}
