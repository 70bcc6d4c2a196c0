//! Multiplication, as the operator of a scan.

use core::marker::PhantomData;

use warpmat_std::prelude::*;

use super::lines::{LinesPlan, THREADS, scan_lines};
use super::{LookBack, Operator, Running};
use crate::exponent::{Scaled, split};
use crate::{Real, Scalar};

/// Exponents are added apart, so that no stretch overflows where the prefixes do not.
pub struct RunningProduct<T>(PhantomData<T>);

impl<T: Real> Operator for RunningProduct<T> {
    type Input = T;
    type Value = T;
    type State = Scaled;

    fn identity() -> Scaled {
        Scaled::ONE
    }

    fn read(input: T) -> T {
        input
    }

    fn lift(value: T) -> Scaled {
        let (fraction, exponent) = split(value);
        Scaled { fraction, exponent: exponent.into() }
    }

    fn combine(earlier: Scaled, later: Scaled) -> Scaled {
        earlier.times(later)
    }

    fn finish(state: Scaled) -> T {
        T::from_f64(state.value())
    }
}

/// Of integers of either sign.
pub struct WrappingProduct;

impl Operator for WrappingProduct {
    type Input = u64;
    type Value = u64;
    type State = u64;

    fn identity() -> u64 {
        1
    }

    fn read(input: u64) -> u64 {
        input
    }

    fn lift(value: u64) -> u64 {
        value
    }

    fn combine(earlier: u64, later: u64) -> u64 {
        earlier.times(later)
    }

    fn finish(state: u64) -> u64 {
        state
    }
}

/// # Safety
/// As for [`scan_lines`].
#[kernel(unlisted, threads = THREADS, min_blocks = 3)]
pub unsafe fn multiply_lines<O: Operator>(
    input: Global<O::Input>,
    output: GlobalMut<O::Value>,
    plan: LinesPlan,
    look_back: LookBack<Running<O::State>>,
) {
    scan_lines::<O>(input, output, &plan, look_back);
}
