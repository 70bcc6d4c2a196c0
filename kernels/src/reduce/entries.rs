//! The compiled instances of [`reduce`]. `bool` uses those of `u8`, and signed integers use those of
//! unsigned ones wherever the bits agree.

use warpmat_std::prelude::*;

use super::{
    Accumulated, Answers, ArgExtreme, CountNonzero, EuclideanNorm, ExactSum, Extreme,
    IntegerProduct, Job, LogSumExp, Measured, Moments, Ordered, Pairs, Positions, Product, Reals,
    Reducer, Sum, THREADS, Totals, reduce,
};
use crate::{Real, Scalar};

macro_rules! entries {
    ($($name:ident<$t:ident: $bound:path>($reducer:ty, $source:ty, $sink:ty) for $types:tt;)*) => {$(
        /// # Safety
        /// As for [`reduce`].
        #[kernel(threads = THREADS, min_blocks = <$reducer>::MIN_BLOCKS, for $t in $types)]
        pub unsafe fn $name<$t: $bound>(reducer: $reducer, source: $source, sink: $sink, job: Job) {
            reduce(reducer, source, sink, job);
        }
    )*};
}

entries! {
    reduce_sum<T: Accumulated>(Sum<T>, Global<T>, Reals) for [f32, f64];
    reduce_moments<T: Measured>(Moments<T>, Global<T>, [Reals; 2]) for [f32, f64, i32, i64, u32, u64, u8];
    reduce_extreme<T: Ordered>(Extreme<T>, Global<T>, GlobalMut<T>) for [f32, f64, u32, u64, u8];
    reduce_arg<T: Ordered>(ArgExtreme<T>, Global<T>, Positions) for [f32, f64, u32, u64, u8];
    reduce_count<T: Scalar>(CountNonzero<T>, Global<T>, Answers) for [f32, f64, u32, u64, u8];
    reduce_product<T: Real>(Product<T>, Global<T>, Reals) for [f32, f64];
    reduce_norm<T: Real>(EuclideanNorm<T>, Global<T>, Reals) for [f32, f64];
    reduce_log_sum_exp<T: Real>(LogSumExp<T>, Global<T>, GlobalMut<T>) for [f32, f64];
    reduce_dot<T: Accumulated>(Sum<T>, Pairs<T, T>, Reals) for [f32, f64];
    reduce_integer_sum<T: Scalar>(ExactSum<T>, Global<T>, Totals) for [i32, i64, u32, u64, u8];
    reduce_integer_product<T: Scalar>(IntegerProduct<T>, Global<T>, Totals) for [i32, i64, u32, u64, u8];
    reduce_integer_dot<T: Scalar>(ExactSum<[T; 2]>, Pairs<T, [T; 2]>, Totals) for [i32, i64, u32, u64, u8];
}
