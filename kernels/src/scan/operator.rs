//! What a scan does with its elements.

use core::cmp::Ordering;

/// An associative operation, which need not commute.
pub trait Operator {
    /// What is read.
    type Input: Copy + Default;
    /// What is written.
    type Value: Copy;
    /// What is carried along.
    type State: Copy;
    /// Whether it is associative only up to rounding, and so needs a [`Landing`](super::Landing).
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

/// The state of a scan that starts again at each segment. Packed, as every word is shuffled.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Running<S: Copy> {
    /// Since the latest start of a segment.
    pub state: S,
    /// Not zero if a segment starts within these elements.
    pub restarts: u32,
}

impl<S: Copy> Running<S> {
    /// These elements, followed by `later`.
    #[must_use]
    pub fn then(self, later: Self, combine: impl Fn(S, S) -> S) -> Self {
        Self {
            state: if later.restarts == 0 { combine(self.state, later.state) } else { later.state },
            restarts: self.restarts | later.restarts,
        }
    }
}
