//! `y = alpha a x + beta y`, at the speed of memory.
//!
//! A block takes some rows, and gives each the same number of threads. Neighbouring threads read
//! neighbours in memory: along a row if the matrix is row-major, else down a column.

use warpmat_std::prelude::*;

use super::dot::{Run, dot};
use super::gemm::Product;
use crate::{Field, Value};

pub const THREADS: u32 = 256;
/// The elements that a thread has in flight.
pub const ITEMS: usize = 8;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct GemvPlan {
    /// Two to this power is the number of threads on a row.
    pub lanes_log2: u32,
    pub is_row_major: bool,
    /// Every element of `x` counts as one, and it is not read.
    pub only_sums: bool,
    pub blocks_per_matrix: Divisor,
    /// The block with y index `i` takes the `i`th run of this many columns, and writes column `i`
    /// of the result.
    pub piece_len: i64,
}

/// # Safety
/// The windows must describe matrices of matching shapes, with a column of the result for each
/// piece. The grid must be the blocks of all matrices by the pieces.
#[kernel(unlisted, threads = THREADS, min_blocks = if size_of::<T>() > 8 { 2 } else { 4 })]
pub unsafe fn gemv<T: Field>(product: Product<T>, plan: GemvPlan) {
    let (lanes, rows_log2) = (1 << plan.lanes_log2, THREADS.ilog2() - plan.lanes_log2);
    let thread = thread::thread_idx_x();
    let (row, lane, lane_step) = if plan.is_row_major {
        (thread >> plan.lanes_log2, thread & (lanes - 1), 1)
    } else {
        (thread & ((1 << rows_log2) - 1), thread >> rows_log2, 1 << rows_log2)
    };
    let (matrix, block) = plan.blocks_per_matrix.div_rem_u32(block::index());
    let (matrix, piece) = (i64::from(matrix), i64::from(thread::block_idx_y()));
    let row = (i64::from(block) << rows_log2) + i64::from(row);

    let Product { a, b: x, c: y, beta, .. } = product;
    let first = piece * plan.piece_len + i64::from(lane);
    let end = if row < a.rows { a.columns.min((piece + 1) * plan.piece_len) } else { 0 };
    let terms = (end - first + i64::from(lanes - 1)) >> plan.lanes_log2;
    let of_a = Run::new(a.of_batch(matrix).at(row, first), a.column_stride << plan.lanes_log2);
    let of_x = Run::new(x.of_batch(matrix).at(first, 0), x.row_stride << plan.lanes_log2);
    let sum = if plan.only_sums {
        dot::<T, ITEMS>(of_a, None, terms)
    } else {
        dot::<T, ITEMS>(of_a, Some(of_x), terms)
    };

    let sum = add_lanes(sum, lane, lanes, lane_step);
    if lane == 0 && row < a.rows {
        let y = y.of_batch(matrix).at(row, piece);
        let old = if beta == Value::ZERO { T::ZERO } else { y.load(0) };
        y.store(0, product.result(sum, old));
    }
}

/// Gives the first of a row's `lanes` threads, which are `lane_step` apart, the sum of them all.
///
/// # Safety
/// The block must call it, once.
unsafe fn add_lanes<T: Field>(mut sum: T, lane: u32, mut lanes: u32, lane_step: u32) -> T {
    let slot = shared![T; THREADS].at(thread::thread_idx_x());
    while lanes > 1 {
        lanes /= 2;
        if (lanes..2 * lanes).contains(&lane) {
            slot.store(0, sum);
        }
        block::sync();
        if lane < lanes {
            sum = sum.plus(slot.load(lanes * lane_step));
        }
    }
    sum
}
