//! Products of floats.
//!
//! Exponents are added apart, as integers. Otherwise one thread's share could overflow and
//! another's vanish, and the product of 2, 1/2, 2, 1/2, ... would be NaN.

use core::marker::PhantomData;

use super::{Batch, Reducer, blocks_for};
use crate::Floating;
use crate::array::from_fn;
use crate::ops::exponent::{Scaled, split, split_normal};

/// The product, as an `f64`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Product<T>(PhantomData<T>);

impl<T: Floating> Reducer for Product<T> {
    type Item = T;
    type State = Scaled<f64>;
    type Output = f64;
    const MIN_BLOCKS: u32 = blocks_for::<T>(3, 2);
    const SEGMENT_BLOCKS: u32 = 4;

    #[inline]
    fn identity(&self) -> Self::State {
        Scaled::ONE
    }

    #[inline]
    fn fold<const N: usize>(
        &self,
        state: Self::State,
        batch: Batch<T, N>,
        _: impl Fn(u32) -> u64,
    ) -> Self::State {
        // The product of four `f32` cannot leave the range of `f64`, so only that need be split.
        let group = if size_of::<T>() < size_of::<f64>() { 4 } else { 1 };
        let factors = batch.padded(T::ONE).items;
        let groups = Batch::<f64, N>::leading(
            from_fn(|i| {
                (i * group..(i + 1) * group).fold(1.0, |all, slot| {
                    factors.get(slot).map_or(all, |it| all * it.cast::<f64>())
                })
            }),
            N.div_ceil(group) as u32,
        );
        let parts = |value| if group > 1 { split_normal(value) } else { split(value) };
        let (fraction, exponent) = groups.tree((1.0, 0), parts, |a, b| (a.0 * b.0, a.1 + b.1));
        self.merge(state, Scaled { fraction, exponent: exponent.into() })
    }

    #[inline]
    fn merge(&self, earlier: Self::State, later: Self::State) -> Self::State {
        earlier.times(later)
    }

    #[inline]
    fn finish(&self, state: Self::State, _: u64) -> f64 {
        state.value()
    }
}
