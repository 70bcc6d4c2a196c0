//! Products of floats.
//!
//! Exponents are added apart, as integers. Otherwise one thread's share could overflow and
//! another's vanish, and the product of 2, 1/2, 2, 1/2, ... would be NaN.

use core::marker::PhantomData;

use super::{Batch, Reducer};
use crate::Real;
use crate::exponent::{split, split_normal, times_two_to};

/// The product, as an `f64`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Product<T>(PhantomData<T>);

/// `fraction * 2^exponent`
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Scaled {
    fraction: f64,
    exponent: i64,
}

impl<T: Real> Reducer for Product<T> {
    type Item = T;
    type State = Scaled;
    type Output = f64;
    const MIN_BLOCKS: u32 = 3;
    const SEGMENT_BLOCKS: u32 = 4;

    #[inline]
    fn identity(&self) -> Scaled {
        Scaled { fraction: 1.0, exponent: 0 }
    }

    #[inline]
    fn fold<const N: usize>(
        &self,
        state: Scaled,
        batch: Batch<T, N>,
        _: impl Fn(u32) -> u64,
    ) -> Scaled {
        let (fraction, exponent) = batch.tree((1.0, 0), split, |a, b| (a.0 * b.0, a.1 + b.1));
        self.merge(state, Scaled { fraction, exponent: exponent.into() })
    }

    #[inline]
    fn merge(&self, earlier: Scaled, later: Scaled) -> Scaled {
        let (fraction, carry) = split_normal(earlier.fraction * later.fraction);
        Scaled { fraction, exponent: earlier.exponent + later.exponent + i64::from(carry) }
    }

    #[inline]
    fn finish(&self, state: Scaled, _: u64) -> f64 {
        times_two_to(state.fraction, state.exponent)
    }
}
