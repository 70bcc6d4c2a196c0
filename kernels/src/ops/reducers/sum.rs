//! Sums and means of floats.

use core::marker::PhantomData;

use super::{Accumulated, Accumulator, Batch, MIN_BLOCKS, Reducer, blocks_for};
use crate::{Real, Scalar, Value};

/// The sum or the mean, as an `f64`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Sum<T> {
    is_mean: bool,
    skips_nan: bool,
    of_magnitudes: bool,
    item: PhantomData<T>,
}

impl<T> Sum<T> {
    pub const TOTAL: Self =
        Self { is_mean: false, skips_nan: false, of_magnitudes: false, item: PhantomData };
    pub const MEAN: Self = Self { is_mean: true, ..Self::TOTAL };
    pub const SKIPPING_NAN: Self = Self { skips_nan: true, ..Self::TOTAL };
    pub const OF_MAGNITUDES: Self = Self { of_magnitudes: true, ..Self::TOTAL };
}

impl<T: Accumulated> Reducer for Sum<T> {
    type Item = T;
    type State = T::Total;
    type Output = f64;
    const MIN_BLOCKS: u32 = blocks_for::<T>(MIN_BLOCKS, 3);

    #[inline]
    fn identity(&self) -> T::Total {
        T::Total::EMPTY
    }

    #[inline]
    fn fold<const N: usize>(
        &self,
        state: T::Total,
        batch: Batch<T, N>,
        _: impl Fn(u32) -> u64,
    ) -> T::Total {
        let mut terms = batch.map(T::widened).padded(Value::ZERO);
        // One branch keeps both options out of the way of a plain sum.
        if self.skips_nan | self.of_magnitudes {
            terms =
                terms.map(|term| if self.skips_nan & term.is_nan() { Value::ZERO } else { term });
            terms = terms.map(|term| if self.of_magnitudes { term.abs() } else { term });
        }
        let rescaled = |factor: f64| terms.fold(0.0, |sum, term| sum + term.cast::<f64>() * factor);
        state.add_batch(terms.sum(|term| term), rescaled)
    }

    #[inline]
    fn merge(&self, earlier: T::Total, later: T::Total) -> T::Total {
        earlier.merge(later)
    }

    #[inline]
    fn finish(&self, state: T::Total, count: u64) -> f64 {
        if !self.is_mean {
            return state.total();
        }
        // Without `opaque` the compiler divides for a total too, which short segments feel.
        state.mean(count + u64::from(warpmat_std::thread::opaque(0)))
    }
}
