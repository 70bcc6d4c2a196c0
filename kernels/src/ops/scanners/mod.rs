//! What a scan does with its elements.

mod product;
mod sum;

use core::cmp::Ordering;

pub use product::{RunningComplexProduct, RunningProduct, WrappingProduct};
pub use sum::{Carry, RunningSum, Summand};

/// An associative operation, which need not commute.
pub trait Scanner {
    /// What is read.
    type Input: Copy + Default;
    /// What is written.
    type Value: Copy;
    /// What is carried along.
    type State: Copy;
    /// Whether it is associative only up to rounding, and so needs a `Landing`.
    const IS_ROUNDED: bool = false;

    fn identity() -> Self::State;
    fn read(input: Self::Input) -> Self::Value;
    fn lift(value: Self::Value) -> Self::State;
    fn combine(earlier: Self::State, later: Self::State) -> Self::State;
    fn finish(state: Self::State) -> Self::Value;

    /// Only for an operation that is rounded.
    fn compare(_: Self::Value, _: Self::Value) -> Option<Ordering> {
        None
    }
}
