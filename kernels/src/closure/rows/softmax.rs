//! The row programs that the library ships.

use warpmat_std::prelude::*;

use super::parameter::Held;
use super::{Elements, MAX_THREADS, Plan, Row, RowOf, Rows};
use crate::closure::{Both, FIRST_PARAMETER, Launch, MAX_RESULTS, One, Program};
use crate::ops::ratio::reciprocal;
use crate::ops::reducers::{Accumulated, Measured, Ordered};
use crate::{Floating, Real, Scalar};

pub trait Wide: Real + Accumulated + Ordered + Measured {}

impl<T: Real + Accumulated + Ordered + Measured> Wide for T {}

pub trait Normalisation: 'static {
    const IS_LOGARITHM: bool;

    fn of<T: Wide, E: Elements<T>>(x: Row<T, E>) -> Row<T, impl Elements<T> + use<Self, T, E>>;
}

pub struct Softmax;

impl Normalisation for Softmax {
    const IS_LOGARITHM: bool = false;

    #[inline(always)]
    fn of<T: Wide, E: Elements<T>>(x: Row<T, E>) -> Row<T, impl Elements<T> + use<T, E>> {
        let weights = (x - x.max()).map(T::exp);
        let sum = weights.sum();
        weights
            * if size_of::<T>() > size_of::<f32>() {
                T::from_f64(reciprocal(sum.cast()))
            } else {
                T::ONE / sum
            }
    }
}

pub struct LogSoftmax;

impl Normalisation for LogSoftmax {
    const IS_LOGARITHM: bool = true;

    /// The greatest is taken off first, as it could swamp the logarithm.
    #[inline(always)]
    fn of<T: Wide, E: Elements<T>>(x: Row<T, E>) -> Row<T, impl Elements<T> + use<T, E>> {
        let shifted = x - x.max();
        shifted - shifted.log_sum_exp()
    }
}

const HEAVIEST: u64 = {
    let all_strided = crate::closure::Field::IS_PACKED.of(1) - 1;
    all_strided
        | super::LANE_BITS.of(MAX_THREADS.ilog2())
        | super::PACKS.of(super::MAX_PACKS as u32)
};

const LANES: usize = FIRST_PARAMETER + 1 + MAX_RESULTS;

/// # Safety
/// The launch must be as the host plans a row program.
#[kernel(unlisted, threads = MAX_THREADS, min_blocks = 1)]
pub unsafe fn normalise<N: Normalisation, T: Floating<Wide: Wide>>(
    launch: Launch<Both<RowOf<T>, ()>, Plan<LANES>>,
) {
    crate::closure::heaviest_variant!(HEAVIEST);
    let program = |Both(x, ()): &mut Both<Held<T>, ()>| {
        One(N::of(x.row().map(T::widened)).map(Scalar::cast::<T>))
    };
    Rows::<_, _, _, false, LANES>::new(program).run(&launch);
}
