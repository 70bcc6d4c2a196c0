//! Makes a complex product one real product.
//!
//! Read as real numbers, a row of the first factor has two terms for each element: its real part, which
//! goes with a row of the second factor, and its imaginary part, which goes with `i` times that row.

use warpmat_std::prelude::*;

use super::{Sweep, Window};
use crate::Real;

/// Copies each row of a complex matrix, and after it `i` times that row. The windows are of real parts.
///
/// # Safety
/// `sweep` must be over `source`, and `target` have twice its rows.
#[kernel(unlisted, threads = Sweep::THREADS)]
pub unsafe fn interleave_rotations<T: Real>(target: Window<T>, source: Window<T>, sweep: Sweep) {
    let Some(share) = sweep.share() else { return };
    let (target, source) = (target.of_batch(share.matrix), source.of_batch(share.matrix));
    share.for_each(
        |row| source.at(row, share.column).load_array(0),
        |row, [real, imaginary]: [T; 2]| {
            target.at(2 * row, share.column).store_array(0, [real, imaginary]);
            target.at(2 * row + 1, share.column).store_array(0, [-imaginary, real]);
        },
    );
}
