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

    /// Takes `state` through a thread's run of `len` values, at most 32, and shows `visit` the place of each, itself
    /// and its result. It starts again at each place that has a bit in `restarts`.
    #[inline(always)]
    fn run(
        state: Self::State,
        (len, restarts): (u32, u32),
        load: impl Fn(u32) -> Self::Value,
        visit: impl FnMut(u32, Self::Value, Self::Value),
    ) -> Self::State {
        let push = |state, value| Self::combine(state, Self::lift(value));
        run_with((state, Self::identity()), (push, Self::finish), (len, restarts), load, visit)
    }
}

/// [`Scanner::run`], with any kind of state.
#[inline(always)]
fn run_with<S: Copy, V: Copy>(
    (mut state, identity): (S, S),
    (push, finish): (impl Fn(S, V) -> S, impl Fn(S) -> V),
    (len, restarts): (u32, u32),
    load: impl Fn(u32) -> V,
    mut visit: impl FnMut(u32, V, V),
) -> S {
    for place in 0..len {
        let value = load(place);
        state = push(if restarts & (1 << place) == 0 { state } else { identity }, value);
        visit(place, value, finish(state));
    }
    state
}
