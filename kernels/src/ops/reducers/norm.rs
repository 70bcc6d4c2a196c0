//! The Euclidean norm, safe from overflow and underflow.
//!
//! After Blue: squares that are too large or too small are summed apart, scaled. Here a whole batch
//! is sorted by its total, so ordinary data costs one multiply-add an element.

use core::marker::PhantomData;

use warpmat_std::GpuFloat;

use super::moments::TINY_F32;
use super::{Batch, MIN_BLOCKS, Reducer, blocks_for};
use crate::{Floating, Scalar, Value};

/// 2^600, by which small elements are multiplied and large ones divided.
const SCALE: f64 = f64::from_bits((1023 + 600) << 52);
/// The totals of a batch that need no scaling, with room to add any number of them.
const MEDIUM: core::ops::Range<f64> = 1e-280..1e280;

/// The root of the sum of squares, as an `f64`.
#[derive(Clone, Copy, Debug, Default)]
pub struct EuclideanNorm<T>(PhantomData<T>);

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Squares {
    small: f64,
    medium: f64,
    large: f64,
}

impl<T: Floating> Reducer for EuclideanNorm<T> {
    type Item = T;
    type State = Squares;
    type Output = f64;
    const MIN_BLOCKS: u32 = blocks_for::<T>(MIN_BLOCKS, 3);

    #[inline]
    fn identity(&self) -> Squares {
        Squares::default()
    }

    #[inline]
    fn fold<const N: usize>(
        &self,
        state: Squares,
        batch: Batch<T, N>,
        _: impl Fn(u32) -> u64,
    ) -> Squares {
        let batch = batch.map(T::widened);
        let total = batch.sum(|item| item * item);
        let is_narrow = size_of::<T::Wide>() == 4;
        let is_medium = if is_narrow {
            (TINY_F32..f32::INFINITY).contains(&total.cast())
        } else {
            MEDIUM.contains(&total.cast())
        };
        if is_medium || batch.filter(|item| item != Value::ZERO).present == 0 {
            return Squares { medium: state.medium + total.cast::<f64>(), ..state };
        }
        let scaled = |start: f64, scale: f64| {
            let terms = batch.map(|item| item.cast::<f64>() * scale);
            terms.fold(start, |sum, term| GpuFloat::mul_add(term, term, sum))
        };
        if is_narrow {
            Squares { medium: scaled(state.medium, 1.0), ..state }
        } else if total < Value::ONE {
            Squares { small: scaled(state.small, SCALE), ..state }
        } else {
            Squares { large: scaled(state.large, 1.0 / SCALE), ..state }
        }
    }

    #[inline]
    fn merge(&self, a: Squares, b: Squares) -> Squares {
        Squares { small: a.small + b.small, medium: a.medium + b.medium, large: a.large + b.large }
    }

    #[inline]
    fn finish(&self, Squares { small, medium, large }: Squares, _: u64) -> f64 {
        let (squares, scale) = if large != 0.0 {
            (large + medium / SCALE / SCALE, SCALE)
        } else if medium != 0.0 {
            (medium + small / SCALE / SCALE, 1.0)
        } else {
            (small, 1.0 / SCALE)
        };
        GpuFloat::sqrt(squares) * scale
    }
}
