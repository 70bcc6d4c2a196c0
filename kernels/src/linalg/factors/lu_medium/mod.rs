//! Solves with matrices that fit the shared memory of a block, in one launch.
//!
//! The block [balances](super::scaling) its matrix, factors it, judges its [condition](super::condition) and
//! solves, all in place. Rows are interchanged only at the end: until then each notes the step at which it was the pivot's.

mod balance;
mod judge;
mod tile;

use tile::{BATCH, SIDES, Tile};
use warpmat_std::prelude::*;

use super::Status;
use super::permute::Sides;
use super::scaling::divided;
use crate::Real;
use crate::array::{every, from_fn};
use crate::linalg::products::Window;

/// The largest order for an instance whose lanes have so many rows each.
pub const fn max_order(own_rows: usize) -> usize {
    own_rows * WARP_SIZE as usize
}

/// It is odd, to spread a column over all banks, and has room for a batch of columns that starts at the last.
const fn pitch(order: u32) -> u32 {
    (order + BATCH as u32 - 1) | 1
}

/// The dynamic shared memory of a block.
pub const fn shared_bytes<T>(order: usize) -> usize {
    order * pitch(order as u32) as usize * size_of::<T>()
}

/// The static shared memory is less than this.
pub const STATIC_BYTES: usize = 16 << 10;

/// As many as have the registers.
const fn min_blocks<T>(own_rows: usize) -> u32 {
    match (own_rows, size_of::<T>()) {
        (2, 4) => 5,
        (2, _) => 4,
        (3, _) | (4, 4) => 2,
        _ => 1,
    }
}

/// Writes the contiguous solutions `x`. A block takes a matrix.
///
/// # Safety
/// `a` must be squares of at most [`max_order`] rows, and the sides and `x` fit them. A block needs [`shared_bytes`].
#[kernel(unlisted, threads = Tile::<T, OWN>::THREADS, min_blocks = min_blocks::<T>(OWN))]
pub unsafe fn solve_medium<T: Real, const OWN: usize>(
    a: Window<T>,
    sides: Sides<T>,
    x: GlobalMut<T>,
    pivots: Status,
    condition: Status,
) {
    let matrix = u64::from(block::index());
    let tile = Tile::<T, OWN>::load(a.matrix(matrix));
    let units = tile.balance();
    tile.factor(|step| pivots.report(matrix, step));
    if let (Some(column), 0) = (tile.singular_column(), thread::thread_idx_x()) {
        condition.report(matrix, column);
    }

    let (columns, rows) = (sides.columns() as u32, tile.own_rows());
    let origins = rows.map(|row| tile.pivot_rows().load(row));
    let x = x.at(matrix * u64::from(tile.order * columns));
    for first in
        every(block::warp_index() * SIDES as u32, columns, Tile::<T, OWN>::WARPS * SIDES as u32)
    {
        let column = |side: usize| (first + side as u32).min(columns - 1);
        let given: [[T; SIDES]; OWN] =
            from_fn(|i| from_fn(|side| sides.load(matrix, origins[i], column(side).into())));
        let found =
            tile.solve(from_fn(|i| given[i].map(|it| divided(it, units.load(origins[i]).row))));
        for i in 0..OWN {
            for side in 0..SIDES {
                if tile.has_row(i) && first + (side as u32) < columns {
                    x.store(
                        rows[i] * columns + column(side),
                        divided(found[i][side], units.load(rows[i]).column),
                    );
                }
            }
        }
    }
}
