//! Counting the elements that are not zero, which also answers `any` and `all`.

use core::marker::PhantomData;

use super::{Batch, Reducer};
use crate::Value;

/// NaN is not zero; minus zero is.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct CountNonzero<T>(Question, PhantomData<T>);

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Question {
    Count,
    Any,
    All,
}

impl<T> CountNonzero<T> {
    pub const fn new(question: Question) -> Self {
        Self(question, PhantomData)
    }
}

/// A count, or else 0 or 1.
#[derive(Clone, Copy, Debug)]
pub struct Answer(pub u64);

impl<T: Value> Reducer for CountNonzero<T> {
    type Item = T;
    type State = u64;
    type Output = Answer;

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
    fn finish(&self, nonzero: u64, count: u64) -> Answer {
        Answer(match self.0 {
            Question::Count => nonzero,
            Question::Any => (nonzero > 0).into(),
            Question::All => (nonzero == count).into(),
        })
    }
}
