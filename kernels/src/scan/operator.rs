//! What a scan does with its elements.

use core::marker::PhantomData;

use crate::Scalar;

/// An associative operation, which need not commute.
pub trait Operator {
    /// What is read.
    type Input: Copy + Default;
    /// What is written.
    type Value: Copy;
    /// What is carried along.
    type State: Copy;

    fn identity() -> Self::State;
    fn read(input: Self::Input) -> Self::Value;
    fn lift(value: Self::Value) -> Self::State;
    fn combine(earlier: Self::State, later: Self::State) -> Self::State;
    fn finish(state: Self::State) -> Self::Value;
}

/// An element that can be summed. Sums of integers wrap, so one kernel serves both signs.
pub trait Summand: Scalar {
    type Sum: Scalar;
    /// Sums of `f32` are carried in `f64`, and so rounded once.
    type Carry: Summand<Sum = Self::Carry, Carry = Self::Carry>;
}

macro_rules! summands {
    ($($element:ty: $sum:ty, $carry:ty;)*) => {$(
        impl Summand for $element {
            type Sum = $sum;
            type Carry = $carry;
        }
    )*};
}
summands! { f32: f32, f64; f64: f64, f64; i32: u64, u64; u8: u64, u64; u32: u64, u64; u64: u64, u64; }

/// Addition.
pub struct Sum<T>(PhantomData<T>);

impl<T: Summand> Operator for Sum<T> {
    type Input = T;
    type Value = T::Sum;
    type State = T::Carry;

    /// Adding plus zero would lose the sign of a minus zero.
    fn identity() -> T::Carry {
        Scalar::cast(-0.0f64)
    }

    fn read(input: T) -> T::Sum {
        input.cast()
    }

    fn lift(value: T::Sum) -> T::Carry {
        value.cast()
    }

    fn combine(earlier: T::Carry, later: T::Carry) -> T::Carry {
        earlier.plus(later)
    }

    fn finish(state: T::Carry) -> T::Sum {
        state.cast()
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
