//! Sums, products, means and truth values of segments.

use std::ops::Deref;

use warpmat_kernels::reduce::Moments;
use warpmat_kernels::segments::reductions::{
    WidenedMoments, segment_integer_mean, segment_integer_product, segment_integer_sum,
    segment_log_sum_exp, segment_mean_sd, segment_product, segment_sum, segment_truth,
};

use super::Jagged;
use super::reduce::reduce;
use crate::{ArrayRef, Ddof, Element, Float, Rank, Result, Vector};

impl<T: Element, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
    /// The sum of each segment: zero if it is empty.
    ///
    /// Integers and `bool` are summed in 64 bits, which wrap. At any length, floats err by at most
    /// 1e-6 (`f32`) or 1e-14 (`f64`) of the sum of magnitudes, and give the same bits on every run.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn sum(&self) -> Result<Vector<T::Sum>> {
        // SAFETY: each instance writes this element type's sums, one for each segment.
        unsafe {
            let mut sums = self.segments.per_segment("sum")?;
            if T::IS_FLOAT {
                reduce!(self, segment_sum [sums] [false], F32 => [f32], F64 => [f64])?;
            } else {
                reduce!(self, segment_integer_sum [sums] [],
                    I32 => [i32], U32 => [u32], I64 | U64 => [u64], U8 | Bool => [u8])?;
            }
            Ok(sums)
        }
    }

    /// The product of each segment: one if it is empty. Integers wrap at 64 bits.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn prod(&self) -> Result<Vector<T::Sum>> {
        // SAFETY: each instance writes this element type's products, one for each segment.
        unsafe {
            let mut products = self.segments.per_segment("prod")?;
            if T::IS_FLOAT {
                reduce!(self, segment_product [products] [], F32 => [f32], F64 => [f64])?;
            } else {
                reduce!(self, segment_integer_product [products] [],
                    I32 => [i32], U32 => [u32], I64 | U64 => [u64], U8 | Bool => [u8])?;
            }
            Ok(products)
        }
    }

    /// The mean of each segment: NaN if it is empty.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn mean(&self) -> Result<Vector<T::Real>> {
        // SAFETY: each instance writes this element type's means, one for each segment.
        unsafe {
            let mut means = self.segments.per_segment("mean")?;
            if T::IS_FLOAT {
                reduce!(self, segment_sum [means] [true], F32 => [f32], F64 => [f64])?;
            } else {
                reduce!(self, segment_integer_mean [means] [],
                    I32 => [i32], I64 => [i64], U32 => [u32], U64 => [u64], U8 | Bool => [u8])?;
            }
            Ok(means)
        }
    }

    /// The mean and the standard deviation of each segment, in one pass that is free of
    /// cancellation. The deviation is NaN unless the segment has more than `ddof` elements.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let j = warpmat::Jagged::from_rows(&dev, &[[1.0, 2.0, 3.0], [2.0, 4.0, 6.0]])?;
    /// let (means, sds) = j.mean_sd(warpmat::Ddof(1))?;
    /// assert_eq!((means.to_vec()?, sds.to_vec()?), (vec![2.0, 4.0], vec![1.0, 2.0]));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[allow(clippy::type_complexity, reason = "a pair reads best as it is")]
    pub fn mean_sd(&self, Ddof(ddof): Ddof) -> Result<(Vector<T::Real>, Vector<T::Real>)> {
        // SAFETY: each instance writes two of this element type's means for each segment.
        unsafe {
            let mut means = self.segments.per_segment("mean_sd")?;
            let mut sds = self.segments.per_segment("mean_sd")?;
            reduce!(self, segment_mean_sd [means, sds] [ddof as u64],
                F32 => [WidenedMoments, f32], F64 => [Moments<f64>, f64],
                I32 => [Moments<i32>, f64], I64 => [Moments<i64>, f64],
                U32 => [Moments<u32>, f64], U64 => [Moments<u64>, f64],
                U8 | Bool => [Moments<u8>, f64])?;
            // Deviations of 64-bit integers are rounded, which a mean near zero cannot bear.
            Ok((if !T::IS_FLOAT && size_of::<T>() == 8 { self.mean()? } else { means }, sds))
        }
    }

    /// The logarithm of the sum of the exponentials of each segment, without overflow: minus
    /// infinity if it is empty.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn log_sum_exp(&self) -> Result<Vector<T>>
    where
        T: Float,
    {
        // SAFETY: each instance writes one of its own elements for each segment.
        unsafe {
            let mut results = self.segments.per_segment("log_sum_exp")?;
            reduce!(self, segment_log_sum_exp [results] [], F32 => [f32], F64 => [f64])?;
            Ok(results)
        }
    }

    /// Whether each segment has an element other than zero or `false`.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn any(&self) -> Result<Vector<bool>> {
        self.truths("any", false)
    }

    /// Whether each segment has no zero or `false`: true if it is empty.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn all(&self) -> Result<Vector<bool>> {
        self.truths("all", true)
    }

    fn truths(&self, op: &'static str, needs_all: bool) -> Result<Vector<bool>> {
        // SAFETY: the kernel writes a `bool` for each segment.
        unsafe {
            let mut truths = self.segments.per_segment(op)?;
            reduce!(self, segment_truth [truths] [needs_all],
                F32 => [f32], F64 => [f64], I32 | U32 => [u32], I64 | U64 => [u64], U8 | Bool => [u8])?;
            Ok(truths)
        }
    }
}
