//! One block's square of a matrix product, held in registers.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::Submatrix;
use crate::Real;

/// The most columns that a thread holds.
const MAX_COLUMNS: usize = 8;
const MAX_ROWS_IN_FLIGHT: usize = 4;
/// Lengthens the rows of a tile in shared memory, to spread a warp's writes over all banks.
const PADDING: u32 = 8;
/// The most elements that a thread loads at a time from its column of such a tile.
const MAX_IN_FLIGHT: usize = 32;

/// A thread's share of the sums: those where its rows cross its columns. Its columns come in
/// neighbouring pairs.
pub trait Tile<T: Real>: Copy + 'static {
    /// The rows of the tile, and its columns.
    const SIDE: u32;
    const THREADS: u32;
    /// How many blocks should share a multiprocessor.
    const MIN_BLOCKS: u32;
    const SHARED_BYTES: usize;
    /// The rows that a thread holds.
    const ROWS: usize;
    const COLUMNS: usize;

    fn zero() -> Self;
    /// Where in the tile this thread's `i`th row is.
    fn row(i: usize) -> u32;
    fn column(j: usize) -> u32;
    fn get(&self, i: usize, j: usize) -> T;

    /// Adds `a b^T`.
    ///
    /// # Safety
    /// Both must describe their matrices, with at most `SIDE` rows and equally many columns. The
    /// block must call it, with `SHARED_BYTES` at `shared` that no thread is still using.
    unsafe fn accumulate(&mut self, shared: Shared<T>, a: Submatrix<T>, b: Submatrix<T>);

    /// Sets `c` to `alpha` times the sums plus `beta c`. With `beta` zero, `c` is not read.
    ///
    /// # Safety
    /// `c` must describe its matrix, and be this block's own. The block must call it, with
    /// `SHARED_BYTES` at `shared` that no copy is still filling.
    unsafe fn store(&self, shared: Shared<T>, c: Submatrix<T>, alpha: T, beta: T) {
        let is_whole = (c.rows == Self::SIDE as i32) & (c.columns == Self::SIDE as i32);
        let staged_bytes = (Self::SIDE * (Self::SIDE + PADDING)) as usize * size_of::<T>();
        if is_whole & (c.column_stride == 1) & c.has_runs_of(2) {
            update::<T, Self, 2>(self, c, alpha, beta, |_, _| true);
        } else if staged_bytes <= Self::SHARED_BYTES {
            stage(self, shared);
            update_from_shared::<T, Self>(shared, c, alpha, beta);
        } else {
            let is_stored = |row, column| c.stored_columns(row).contains(column);
            update::<T, Self, 1>(self, c, alpha, beta, is_stored);
        }
    }
}

/// Stores `WIDTH` elements at a time. Several rows are loaded before the first is needed.
///
/// # Safety
/// As for [`Tile::store`]. Where `is_stored` holds, `c` must have an aligned run of `WIDTH`.
unsafe fn update<T: Real, E: Tile<T>, const WIDTH: usize>(
    sums: &E,
    c: Submatrix<T>,
    alpha: T,
    beta: T,
    is_stored: impl Fn(u32, u32) -> bool,
) {
    let has_spare_registers = WIDTH > 1 && E::MIN_BLOCKS == 1;
    let rows_in_flight = if has_spare_registers { MAX_ROWS_IN_FLIGHT } else { 2 };
    let column_stride = if WIDTH > 1 { 1 } else { c.column_stride };
    let for_each_stored = |i: usize, visit: &mut dyn FnMut(usize, GlobalMut<T>)| {
        let mut place = c.at(E::row(i), E::column(0));
        for run in 0..E::COLUMNS / WIDTH {
            let j = run * WIDTH;
            if is_stored(E::row(i), E::column(j)) {
                visit(run, place);
            }
            place = place.at(i64::from(E::column(j + WIDTH) - E::column(j)) * column_stride);
        }
    };
    for batch in 0..E::ROWS / rows_in_flight {
        let first = batch * rows_in_flight;
        let mut old = [[[T::ZERO; WIDTH]; MAX_COLUMNS]; MAX_ROWS_IN_FLIGHT];
        if beta != T::ZERO {
            for r in 0..rows_in_flight {
                for_each_stored(first + r, &mut |run, place| old[r][run] = place.load_array(0));
            }
        }
        for r in 0..rows_in_flight {
            for_each_stored(first + r, &mut |run, place| {
                let sum = |e: usize| sums.get(first + r, run * WIDTH + e);
                let new = from_fn(|e| alpha.mul_add(sum(e), beta * old[r][run][e]));
                place.store_array::<WIDTH>(0, new);
            });
        }
    }
}

/// Lays the sums out in shared memory, row by row.
///
/// # Safety
/// As [`Tile::store`], and they must fit.
unsafe fn stage<T: Real, E: Tile<T>>(sums: &E, shared: Shared<T>) {
    block::sync();
    for i in 0..E::ROWS {
        for pair in 0..E::COLUMNS / 2 {
            let values: [T; 2] = from_fn(|e| sums.get(i, 2 * pair + e));
            shared.store_array(E::row(i) * (E::SIDE + PADDING) + E::column(2 * pair), values);
        }
    }
    block::sync();
}

/// A thread goes down one column, so that a warp's accesses lie side by side, however narrow.
///
/// # Safety
/// As [`Tile::store`], after [`stage`].
unsafe fn update_from_shared<T: Real, E: Tile<T>>(
    sums: Shared<T>,
    c: Submatrix<T>,
    alpha: T,
    beta: T,
) {
    let (mut row, column) = (thread::thread_idx_x() / E::SIDE, thread::thread_idx_x() % E::SIDE);
    let (stored, row_step) = (c.stored_rows(column), E::THREADS / E::SIDE);
    let down = c.row_stride * i64::from(row_step);
    let in_flight = MAX_IN_FLIGHT.min(E::ROWS * E::COLUMNS);
    for _ in 0..thread::opaque((E::ROWS * E::COLUMNS / in_flight) as u32) {
        let mut old = [T::ZERO; MAX_IN_FLIGHT];
        if beta != T::ZERO {
            let mut place = c.at(row, column);
            for i in 0..in_flight {
                if stored.contains(row + i as u32 * row_step) {
                    old[i] = place.load(0);
                }
                place = place.at(down);
            }
        }
        // Worked out afresh, the addresses take up no registers while the loads are in flight.
        let mut place = c.at(thread::opaque(row), column);
        for i in 0..in_flight {
            let new = alpha.mul_add(sums.load(row * (E::SIDE + PADDING) + column), beta * old[i]);
            if stored.contains(row) {
                place.store(0, new);
            }
            (place, row) = (place.at(down), row + row_step);
        }
    }
}
