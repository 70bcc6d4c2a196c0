//! Mends a product with a triangle. Tiles multiply the zeros next to its diagonal, which makes NaN
//! of an infinity that the result does not depend on.

use warpmat_std::prelude::*;

use super::{Sweep, Window};
use crate::Real;

/// Works out anew, from the triangle alone, each element of `product = triangle * other` that is NaN.
///
/// # Safety
/// The shapes must fit, and `sweep` be over `product`.
#[kernel(unlisted, threads = Sweep::THREADS, min_blocks = 3)]
pub unsafe fn mend_product<T: Real>(
    product: Window<T>,
    triangle: Window<T>,
    other: Window<T>,
    sweep: Sweep,
) {
    let Some(share) = sweep.share() else { return };
    let [c, a, b] = [product, triangle, other].map(|all| all.of_batch(share.matrix));
    share.for_each(
        |row| c.at(row, share.column).load(0),
        |row, value| {
            if value.is_nan() {
                c.at(row, share.column).store(0, element(a, b, row, share.column));
            }
        },
    );
}

/// # Safety
/// The product must have that element.
unsafe fn element<T: Real>(triangle: Window<T>, other: Window<T>, row: i64, column: i64) -> T {
    let pivot = if triangle.part.unit { T::ONE } else { triangle.at(row, row).load(0) };
    let mut sum = pivot * other.at(row, column).load(0);
    let (mut term, end) = if triangle.part.below { (0, row) } else { (row + 1, triangle.columns) };
    while term < end && !sum.is_nan() {
        sum = triangle.at(row, term).load(0).mul_add(other.at(term, column).load(0), sum);
        term += 1;
    }
    sum
}
