//! Evenly spaced values.

use warpmat_std::prelude::*;

use crate::Scalar;

pub const THREADS: u32 = 256;
pub const ITEMS: u32 = 4;

/// Floats are worked out as `f64`, which counts exactly. Integers wrap, so signed ones use the
/// kernel of the unsigned.
///
/// # Safety
/// `output` must have room for `len` elements.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn sequence<T: Scalar, Exact: Scalar>(
    output: GlobalMut<T>,
    len: u64,
    start: Exact,
    step: Exact,
) {
    let first =
        u64::from(block::index()) * u64::from(THREADS * ITEMS) + u64::from(thread::thread_idx_x());
    for item in 0..ITEMS {
        let index = first + u64::from(item * THREADS);
        if index < len {
            output.store(index, start.plus(step.times(index.cast())).cast());
        }
    }
}
