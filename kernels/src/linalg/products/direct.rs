//! Products of matrices far smaller than a tile: a thread to an element, straight from the cache.

use warpmat_std::prelude::*;

use super::dot::{Run, dot};
use super::gemm::Product;
use crate::{Field, Value};

pub const THREADS: u32 = 256;
/// The terms that a thread has in flight.
const ITEMS: usize = 4;

/// `rows` and `columns` are those of the result. All of each matrix must count.
///
/// # Safety
/// The windows must describe matrices of matching shapes.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn multiply_directly<T: Field>(product: Product<T>, rows: Divisor, columns: Divisor) {
    let Product { a, b, c, beta, .. } = product;
    let (line, column) = columns.div_rem(grid::thread_index());
    let (matrix, row) = rows.div_rem(line);
    let (matrix, row, column) = (matrix as i64, row as i64, column as i64);
    if matrix >= c.count {
        return;
    }
    let result = c.of_batch(matrix).at(row, column);
    let old = if beta == Value::ZERO { T::ZERO } else { result.load(0) };
    let of_a = Run::new(a.of_batch(matrix).at(row, 0), a.column_stride);
    let of_b = Run::new(b.of_batch(matrix).at(0, column), b.row_stride);
    result.store(0, product.result(dot::<T, ITEMS>(of_a, Some(of_b), a.columns), old));
}
