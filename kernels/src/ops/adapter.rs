//! An [`Operator`], which is the simplest way to say what a reduction or a scan does.

use core::marker::PhantomData;

use warpmat_std::Operator;

use super::reducers::{Batch, Reducer};
use super::scanners::Scanner;
use crate::Value;

/// An operator whose values an array can hold.
pub trait OnElements: Operator<Value: Value> {}

impl<O: Operator<Value: Value>> OnElements for O {}

/// An operator, in the terms of the reductions and of the scans.
pub struct Adapter<O>(PhantomData<fn() -> O>);

impl<O> Adapter<O> {
    pub const NEW: Self = Self(PhantomData);
}

impl<O> Clone for Adapter<O> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<O> Copy for Adapter<O> {}

impl<O: OnElements> Reducer for Adapter<O> {
    type Item = O::Value;
    type State = O::Value;
    type Output = O::Value;
    const IS_COMMUTATIVE: bool = O::IS_COMMUTATIVE;

    fn identity(&self) -> O::Value {
        O::IDENTITY
    }

    fn fold<const N: usize>(
        &self,
        state: O::Value,
        batch: Batch<O::Value, N>,
        _: impl Fn(u32) -> u64,
    ) -> O::Value {
        O::combine(state, batch.tree(O::IDENTITY, O::map, O::combine))
    }

    fn merge(&self, earlier: O::Value, later: O::Value) -> O::Value {
        O::combine(earlier, later)
    }

    fn finish(&self, state: O::Value, _: u64) -> O::Value {
        state
    }
}

impl<O: OnElements> Scanner for Adapter<O> {
    type Input = O::Value;
    type Value = O::Value;
    type State = O::Value;

    fn identity() -> O::Value {
        O::IDENTITY
    }

    fn read(input: O::Value) -> O::Value {
        O::map(input)
    }

    fn lift(value: O::Value) -> O::Value {
        value
    }

    fn combine(earlier: O::Value, later: O::Value) -> O::Value {
        O::combine(earlier, later)
    }

    fn finish(state: O::Value) -> O::Value {
        state
    }
}
