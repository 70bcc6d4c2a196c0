//! The mean and the spread of `f32`, for kernels that merge and finish very often.
//!
//! Deviations from one of the elements, and their squares, are summed in `f64`. There they can
//! neither overflow nor vanish, and the squares add up to at most `n + 1` times what is left of them
//! in the end, which the 29 spare bits absorb. So this needs none of the rescaling and recentring
//! that would make [`Moments`](super::Moments) twice as slow here.

use warpmat_std::GpuFloat;

use super::{Batch, Reducer, WithMean};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WidenedMoments {
    pub ddof: f64,
    /// Or else the standard deviation is wanted.
    pub is_variance: bool,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Deviations {
    count: f64,
    centre: f64,
    sum: f64,
    squares: f64,
}

impl Reducer for WidenedMoments {
    type Item = f32;
    type State = Deviations;
    type Output = WithMean;
    const SEGMENT_BLOCKS: u32 = 8;

    fn identity(&self) -> Deviations {
        Deviations::default()
    }

    fn fold<const N: usize>(
        &self,
        state: Deviations,
        batch: Batch<f32, N>,
        _: impl Fn(u32) -> u64,
    ) -> Deviations {
        // An infinite centre would turn an infinite mean into NaN.
        let first = if batch.first().is_finite() { batch.first() } else { 0.0 };
        let centre = if state.count == 0.0 { first } else { state.centre as f32 };
        let mut state = Deviations {
            count: state.count + f64::from(batch.count()),
            centre: centre.into(),
            ..state
        };
        for slot in 0..N {
            let item = if batch.has(slot) { batch.items[slot] } else { centre };
            let deviation = f64::from(item) - state.centre;
            state.sum += deviation;
            state.squares = GpuFloat::mul_add(deviation, deviation, state.squares);
        }
        state
    }

    fn merge(&self, a: Deviations, b: Deviations) -> Deviations {
        let centre = if a.count == 0.0 { b.centre } else { a.centre };
        let step = b.centre - centre;
        let moved_sum = GpuFloat::mul_add(step, b.count, b.sum);
        let moved_squares = GpuFloat::mul_add(step, b.sum + moved_sum, b.squares);
        Deviations {
            count: a.count + b.count,
            centre,
            sum: a.sum + moved_sum,
            squares: a.squares + moved_squares,
        }
    }

    /// Dividing zero, or taking its root, would send the whole warp down a slow path.
    fn finish(&self, Deviations { count, centre, sum, squares }: Deviations, _: u64) -> WithMean {
        const BELOW_ANY_SQUARE: f64 = 1e-200;
        let offset = sum * (1.0 / count.max(1.0));
        let squares = GpuFloat::mul_add(-offset, sum, squares);
        let freedom = count - self.ddof;
        let sd = squares * GpuFloat::rsqrt((squares * freedom).max(BELOW_ANY_SQUARE));
        let spread = if self.is_variance { sd * sd } else { sd };
        WithMean {
            mean: if count > 0.0 { centre + offset } else { f64::NAN },
            statistic: if freedom > 0.0 { spread } else { f64::NAN },
        }
    }
}
