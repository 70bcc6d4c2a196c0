//! The built-in reductions of segments. Each kernel makes its reducer itself, so that the options
//! it does not offer cost nothing.

use core::ops::Range;

use warpmat_std::prelude::*;

use super::balance::{Reduction, THREADS, reduce_segments};
pub use super::moments::WidenedMoments;
use crate::reduce::{
    Accumulated, ArgExtreme, Candidate, CountNonzero, ExactSum, Extreme, IntegerProduct, LogSumExp,
    MeanSpread, Measured, Moments, Ordered, Product, Reducer, Spread, Sum, Tally, WrappingSum,
};
use crate::{Real, Scalar};

type Job<R> = Reduction<<R as Reducer>::State>;

/// Writes what `convert` makes of each segment's result.
///
/// # Safety
/// As for [`reduce_segments`], with a value for each element and room for each segment's result.
unsafe fn reduce_into<R: Reducer<Item: Default>, U: Copy>(
    results: GlobalMut<U>,
    values: Global<R::Item>,
    job: Job<R>,
    reducer: R,
    convert: impl Fn(R::Output) -> U,
) {
    let store = |segment, _, output| results.store(segment, convert(output));
    reduce_segments(job, reducer, |element| values.load(element), store);
}

/// Sums of floats, or their means.
///
/// # Safety
/// As for `reduce_into`.
#[kernel(threads = THREADS, for T in [f32, f64])]
pub unsafe fn segment_sum<T: Accumulated>(
    sums: GlobalMut<T>,
    values: Global<T>,
    is_mean: bool,
    job: Job<Sum<T>>,
) {
    reduce_into(sums, values, job, if is_mean { Sum::MEAN } else { Sum::TOTAL }, T::from_f64);
}

/// # Safety
/// As for `reduce_into`.
#[kernel(threads = THREADS, for T in [i32, i64, u32, u64, u8])]
pub unsafe fn segment_integer_mean<T: Scalar>(
    means: GlobalMut<f64>,
    values: Global<T>,
    job: Job<ExactSum<T>>,
) {
    reduce_into(means, values, job, ExactSum::NEW, |total| total.mean);
}

/// # Safety
/// As for `reduce_into`.
#[kernel(threads = THREADS, for T in [i32, u32, u64, u8])]
pub unsafe fn segment_integer_sum<T: Scalar>(
    sums: GlobalMut<u64>,
    values: Global<T>,
    job: Job<WrappingSum<T>>,
) {
    reduce_into(sums, values, job, WrappingSum::default(), |sum| sum);
}

/// # Safety
/// As for `reduce_into`.
#[kernel(threads = THREADS, min_blocks = 4, for T in [f32, f64])]
pub unsafe fn segment_product<T: Real>(
    products: GlobalMut<T>,
    values: Global<T>,
    job: Job<Product<T>>,
) {
    reduce_into(products, values, job, Product::default(), T::from_f64);
}

/// # Safety
/// As for `reduce_into`.
#[kernel(threads = THREADS, for T in [i32, u32, u64, u8])]
pub unsafe fn segment_integer_product<T: Scalar>(
    products: GlobalMut<u64>,
    values: Global<T>,
    job: Job<IntegerProduct<T>>,
) {
    reduce_into(products, values, job, IntegerProduct::default(), |product| product.wrapped);
}

/// A reducer to the mean and the standard deviation.
pub trait MeanSd: Reducer<Item: Default, Output = MeanSpread> {
    /// As many blocks as have the registers for it.
    const SEGMENT_BLOCKS: u32;

    fn new(ddof: u64) -> Self;
}

impl<T: Measured> MeanSd for Moments<T> {
    const SEGMENT_BLOCKS: u32 = if T::MAY_ZOOM { 4 } else { 6 };

    fn new(ddof: u64) -> Self {
        Self::new(Spread::Sd, ddof)
    }
}

impl MeanSd for WidenedMoments {
    const SEGMENT_BLOCKS: u32 = 8;

    fn new(ddof: u64) -> Self {
        Self { ddof: ddof as f64 }
    }
}

/// # Safety
/// As for `reduce_into`, for both results.
#[kernel(threads = THREADS, min_blocks = R::SEGMENT_BLOCKS, for (R, F) in [
    (WidenedMoments, f32), (Moments<f64>, f64), (Moments<i32>, f64), (Moments<i64>, f64),
    (Moments<u32>, f64), (Moments<u64>, f64), (Moments<u8>, f64),
])]
pub unsafe fn segment_mean_sd<R: MeanSd, F: Real>(
    means: GlobalMut<F>,
    sds: GlobalMut<F>,
    values: Global<R::Item>,
    ddof: u64,
    job: Job<R>,
) {
    let store = |segment, _, MeanSpread { mean, spread }| {
        means.store(segment, F::from_f64(mean));
        sds.store(segment, F::from_f64(spread));
    };
    reduce_segments(job, R::new(ddof), |element| values.load(element), store);
}

/// # Safety
/// As for `reduce_into`.
#[kernel(threads = THREADS, min_blocks = if size_of::<T>() == 4 { 8 } else { 3 }, for T in [f32, f64])]
pub unsafe fn segment_log_sum_exp<T: Real>(
    results: GlobalMut<T>,
    values: Global<T>,
    job: Job<LogSumExp<T>>,
) {
    reduce_into(results, values, job, LogSumExp::default(), |result| result);
}

/// Whether all elements are other than zero, or else whether any is.
///
/// # Safety
/// As for `reduce_into`.
#[kernel(threads = THREADS, for T in [f32, f64, u32, u64, u8])]
pub unsafe fn segment_truth<T: Scalar>(
    truths: GlobalMut<bool>,
    values: Global<T>,
    needs_all: bool,
    job: Job<CountNonzero<T>>,
) {
    let truth = |tally: Tally| if needs_all { tally.all() } else { tally.any() };
    reduce_into(truths, values, job, CountNonzero::default(), truth);
}

/// Which extreme is wanted, of unsigned elements that may hold the bits of signed ones.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Order {
    pub is_least: bool,
    pub is_signed: bool,
}

impl Order {
    fn extreme<T: Ordered>(self) -> Extreme<T> {
        let extreme = if self.is_least { Extreme::MIN } else { Extreme::MAX };
        if self.is_signed { extreme.signed() } else { extreme }
    }
}

/// An empty segment gets zero, and is marked as missing.
///
/// # Safety
/// As for `reduce_into`, for both results.
#[kernel(threads = THREADS, for T in [f32, f64, u32, u64, u8])]
pub unsafe fn segment_extreme<T: Ordered>(
    extremes: GlobalMut<T>,
    validity: GlobalMut<bool>,
    values: Global<T>,
    order: Order,
    job: Job<Extreme<T>>,
) {
    let store = |segment, elements: Range<u64>, extreme| {
        extremes.store(segment, if elements.is_empty() { T::ZERO } else { extreme });
        validity.store(segment, !elements.is_empty());
    };
    reduce_segments(job, order.extreme(), |element| values.load(element), store);
}

/// The place of the first extreme in its segment. An empty one is treated as above.
///
/// # Safety
/// As for `reduce_into`, for both results.
#[kernel(threads = THREADS, for T in [f32, f64, u32, u64, u8])]
pub unsafe fn segment_extreme_place<T: Ordered>(
    places: GlobalMut<u64>,
    validity: GlobalMut<bool>,
    values: Global<T>,
    order: Order,
    job: Job<ArgExtreme<T>>,
) {
    let store = |segment, elements: Range<u64>, best: Candidate<T>| {
        places.store(segment, if elements.is_empty() { 0 } else { best.position - elements.start });
        validity.store(segment, !elements.is_empty());
    };
    reduce_segments(job, order.extreme().position(), |element| values.load(element), store);
}
