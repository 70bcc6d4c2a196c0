//! Counting the elements that are not zero, which also answers `any` and `all`.

use core::marker::PhantomData;

use super::{Batch, Reducer};
use crate::Scalar;

/// NaN is not zero; minus zero is.
#[derive(Clone, Copy, Debug, Default)]
pub struct CountNonzero<T>(PhantomData<T>);

#[derive(Clone, Copy, Debug)]
pub struct Tally {
    pub nonzero: u64,
    pub count: u64,
}

impl Tally {
    #[inline]
    pub fn any(self) -> bool {
        self.nonzero > 0
    }

    #[inline]
    pub fn all(self) -> bool {
        self.nonzero == self.count
    }
}

impl<T: Scalar> Reducer for CountNonzero<T> {
    type Item = T;
    type State = u64;
    type Output = Tally;

    #[inline]
    fn identity(&self) -> u64 {
        0
    }

    #[inline]
    fn fold<const N: usize>(&self, state: u64, batch: Batch<T, N>, _: impl Fn(u32) -> u64) -> u64 {
        state + u64::from(batch.filter(|item| item != T::ZERO).count())
    }

    #[inline]
    fn merge(&self, earlier: u64, later: u64) -> u64 {
        earlier + later
    }

    #[inline]
    fn finish(&self, nonzero: u64, count: u64) -> Tally {
        Tally { nonzero, count }
    }
}
