//! Sums and extremes of floats for windows, which add each element alone and several times, and so can afford no options.

use core::marker::PhantomData;

use super::{Accumulated, Accumulator, Batch, Ordered, Reducer};
use crate::ops::ratio::{quotient, reciprocal};
use crate::{Real, Value};

/// A reducer whose result is one more element.
pub trait Sliding: Reducer<Item: Value, Output = <Self as Reducer>::Item> {
    /// An element that changes no result.
    fn neutral(&self) -> Self::Item;

    /// Whether the result depends on the count.
    #[inline]
    fn counts(&self) -> bool {
        false
    }

    /// As [`finish`](Reducer::finish), given the reciprocal of the count.
    #[inline]
    fn finish_with(&self, state: Self::State, count: u64, _reciprocal: f64) -> Self::Item {
        self.finish(state, count)
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct SlidingSum<T> {
    is_mean: bool,
    item: PhantomData<T>,
}

impl<T> SlidingSum<T> {
    pub const TOTAL: Self = Self { is_mean: false, item: PhantomData };
    pub const MEAN: Self = Self { is_mean: true, item: PhantomData };
}

impl<T: Accumulated + Real> Reducer for SlidingSum<T> {
    type Item = T;
    type State = T::Total;
    type Output = T;

    #[inline]
    fn identity(&self) -> T::Total {
        T::Total::EMPTY
    }

    #[inline]
    fn fold<const N: usize>(
        &self,
        sum: T::Total,
        batch: Batch<T, N>,
        _: impl Fn(u32) -> u64,
    ) -> T::Total {
        batch.map(T::cast::<f64>).fold(sum, |sum, term| sum.add_batch(term, |factor| term * factor))
    }

    #[inline]
    fn merge(&self, earlier: T::Total, later: T::Total) -> T::Total {
        earlier.merge(later)
    }

    #[inline]
    fn finish(&self, sum: T::Total, count: u64) -> T {
        self.finish_with(sum, count, reciprocal(count as f64))
    }
}

impl<T: Accumulated + Real> Sliding for SlidingSum<T> {
    #[inline]
    fn neutral(&self) -> T {
        T::ZERO
    }

    #[inline]
    fn counts(&self) -> bool {
        self.is_mean
    }

    #[inline]
    fn finish_with(&self, sum: T::Total, count: u64, reciprocal: f64) -> T {
        let (count, reciprocal) = if self.is_mean { (count, reciprocal) } else { (1, 1.0) };
        // The rounding to `f32` hides that of the reciprocal.
        let is_narrow = size_of::<T>() < size_of::<f64>();
        T::from_f64(sum.divided(|total| {
            if is_narrow { total * reciprocal } else { quotient(total, count, reciprocal) }
        }))
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct SlidingExtreme<T> {
    mask: T,
}

impl<T: Ordered> SlidingExtreme<T> {
    pub const MAX: Self = Self { mask: T::ZERO };
    pub const MIN: Self = Self { mask: T::REVERSE };
}

impl<T: Ordered> Reducer for SlidingExtreme<T> {
    type Item = T;
    type State = T;
    type Output = T;

    #[inline]
    fn identity(&self) -> T {
        T::LOWEST
    }

    #[inline]
    fn fold<const N: usize>(&self, best: T, batch: Batch<T, N>, _: impl Fn(u32) -> u64) -> T {
        batch.fold(best, |best, item| best.greatest(item.flipped(self.mask)))
    }

    #[inline]
    fn merge(&self, earlier: T, later: T) -> T {
        earlier.greatest(later)
    }

    #[inline]
    fn finish(&self, best: T, _: u64) -> T {
        best.flipped(self.mask)
    }
}

impl<T: Ordered> Sliding for SlidingExtreme<T> {
    #[inline]
    fn neutral(&self) -> T {
        T::LOWEST.flipped(self.mask)
    }
}
