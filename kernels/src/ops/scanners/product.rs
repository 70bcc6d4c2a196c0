//! Multiplication, as the operator of a scan.

use core::marker::PhantomData;

use warpmat_std::Operator;

use super::Scanner;
use crate::ops::Adapter;
use crate::ops::exponent::Scaled;
use crate::{Complex, Floating, Real};

/// Exponents are added apart, so that no stretch overflows where the prefixes do not.
pub struct RunningProduct<T>(PhantomData<T>);

impl<T: Floating> Scanner for RunningProduct<T> {
    type Input = T;
    type Value = T;
    type State = Scaled<f64>;

    fn identity() -> Self::State {
        Scaled::ONE
    }

    fn read(input: T) -> T {
        input
    }

    fn lift(value: T) -> Self::State {
        Scaled::of(value.widened())
    }

    fn combine(earlier: Self::State, later: Self::State) -> Self::State {
        earlier.times(later)
    }

    fn finish(state: Self::State) -> T {
        T::from_f64(state.value())
    }
}

pub struct RunningComplexProduct<F>(PhantomData<F>);

impl<F: Real> Scanner for RunningComplexProduct<F> {
    type Input = Complex<F>;
    type Value = Complex<F>;
    type State = Scaled<Complex<f64>>;

    fn identity() -> Self::State {
        Scaled::ONE
    }

    fn read(input: Complex<F>) -> Complex<F> {
        input
    }

    fn lift(value: Complex<F>) -> Self::State {
        Scaled::of(value)
    }

    fn combine(earlier: Self::State, later: Self::State) -> Self::State {
        earlier.times(later)
    }

    fn finish(state: Self::State) -> Complex<F> {
        state.value()
    }
}

/// Of integers of either sign.
pub type WrappingProduct = Adapter<Times>;

pub struct Times;

impl Operator for Times {
    type Value = u64;
    const IDENTITY: u64 = 1;

    fn combine(earlier: u64, later: u64) -> u64 {
        earlier.wrapping_mul(later)
    }
}
