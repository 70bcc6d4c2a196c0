//! Launches the product of a matrix and a vector.

use warpmat_kernels::Value;
use warpmat_kernels::linalg::products::gemm::Product;
use warpmat_kernels::linalg::products::gemv::{self as kernels, GemvPlan, ITEMS, THREADS};
use warpmat_std::Divisor;

use super::Window;
use crate::device::{Grid, Limits, Scratch};
use crate::engine::Shipped;
use crate::{Device, Field, Result};

// Tuned on an H100.
/// With fewer blocks than this to a multiprocessor, long rows are cut into pieces.
const BLOCKS_PER_MULTIPROCESSOR: u64 = 16;
/// A piece gives each thread at least this many terms.
const FEWEST_TERMS: u64 = 4 * ITEMS as u64;
/// From this length on, rows of large elements are too far apart to be read a sector at a time.
const WIDE_ROW: u64 = 64;
/// The rows that a block takes of a column-major matrix, unless they are very short.
const ROWS_OF_COLUMN_MAJOR: u64 = 32;

/// Shares out whole rows.
fn plan<T: Field>(a: Window<T>) -> GemvPlan {
    let (rows, columns, threads) = (a.rows as u64, a.columns as u64, u64::from(THREADS));
    let is_row_major = rows == 1 || (columns > 1 && a.is_row_major());
    let lanes = if is_row_major {
        // Four lanes read a whole sector at a time; more only pay on a long row.
        let least = if size_of::<T>() >= size_of::<f64>() && columns >= WIDE_ROW { 8 } else { 4 };
        (columns / (2 * ITEMS as u64)).max((columns / 4).min(least))
    } else {
        (columns / ITEMS as u64).min(threads / rows.next_power_of_two().min(ROWS_OF_COLUMN_MAJOR))
    };
    let lanes_log2 = lanes.clamp(1, threads).ilog2();
    let blocks_per_matrix = Divisor::new(rows.div_ceil(threads >> lanes_log2));
    GemvPlan { lanes_log2, is_row_major, only_sums: false, blocks_per_matrix, piece_len: a.columns }
}

/// The columns of a row that one block takes, where whole rows would make so many `blocks`.
fn piece_len(columns: u64, blocks: u64, lanes_log2: u32, limits: Limits) -> u64 {
    let wanted_blocks = limits.multiprocessors as u64 * BLOCKS_PER_MULTIPROCESSOR;
    let shortest = FEWEST_TERMS << lanes_log2;
    let pieces = (wanted_blocks / blocks).min(columns / shortest);
    columns.div_ceil(pieces.max(1)).next_multiple_of(shortest)
}

/// Queues a product whose `b` and `c` have one column.
///
/// # Safety
/// As [`gemm`](super::gemm).
pub(super) unsafe fn gemv<T: Field>(device: &Device, product: Product<T>) -> Result<()> {
    let launch = |product: Product<T>, plan: GemvPlan| {
        let blocks = plan.blocks_per_matrix.get() as usize * product.c.count as usize;
        let grid = Grid::new([blocks, product.c.columns as usize, 1]);
        // SAFETY: the grid covers every row and piece; the caller vouches for the windows.
        unsafe { device.launch(kernels::gemv::<T>::kernel(), grid, (product, plan)) }
    };
    let Product { a, c, .. } = product;
    let whole = plan(a);
    let blocks = whole.blocks_per_matrix.get() * c.count as u64;
    let piece_len = piece_len(a.columns as u64, blocks, whole.lanes_log2, device.limits());
    let pieces = (a.columns as u64).div_ceil(piece_len) as i64;
    if pieces <= 1 {
        return launch(product, whole);
    }
    let scratch = Scratch::new(device, (c.count * c.rows * pieces) as usize)?;
    let partial = Window::new(scratch.ptr_mut(), [c.rows, pieces], [pieces, 1])
        .batched(c.count, c.rows * pieces);
    let in_pieces = GemvPlan { piece_len: piece_len as i64, ..whole };
    launch(Product { c: partial, alpha: Value::ONE, beta: Value::ZERO, ..product }, in_pieces)?;
    launch(Product { a: partial, ..product }, GemvPlan { only_sums: true, ..plan(partial) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_cut_only_to_fill_the_card() {
        const COLUMNS: u64 = 1 << 24;
        for limits in Limits::of_all_cards() {
            let pieces = |blocks| COLUMNS.div_ceil(piece_len(COLUMNS, blocks, 8, limits));
            let wanted = limits.multiprocessors as u64 * BLOCKS_PER_MULTIPROCESSOR;
            assert!((wanted / 4..=wanted).contains(&pieces(1)));
            assert_eq!(pieces(wanted), 1);
            assert!(piece_len(100, 1, 8, limits) >= 100);
        }
    }
}
