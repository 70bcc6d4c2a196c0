//! One block's square of a matrix product, held in registers.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::Window;
use crate::Real;

/// The longest sum that one call of [`Tile::accumulate`] takes, so that it can count in 32 bits.
pub const MAX_DEPTH: i64 = 1 << 29;
/// The most columns that a thread holds.
const MAX_COLUMNS: usize = 8;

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

    /// Adds `a b`, where `a` has at most `SIDE` rows and `b` at most `SIDE` columns. They may have
    /// been written by the same launch.
    ///
    /// The whole block must call it, with `SHARED_BYTES` at `shared` that no thread is still
    /// using. They are free again on return, and all threads have then read all they need.
    unsafe fn accumulate(&mut self, shared: Shared<T>, a: Window<T>, b: Window<T>);

    /// Shows `visit` the row, column and value of each of this thread's sums.
    fn for_each(&self, mut visit: impl FnMut(u32, u32, T)) {
        for i in 0..Self::ROWS {
            for j in 0..Self::COLUMNS {
                visit(Self::row(i), Self::column(j), self.get(i, j));
            }
        }
    }

    /// Sets `c` to `alpha` times the sums plus `beta c`. With `beta` zero, `c` is not read.
    unsafe fn store(&self, c: Window<T>, alpha: T, beta: T) {
        let side = i64::from(Self::SIDE);
        let full = c.full_columns();
        if c.rows == side && full.start == 0 && full.end == side && c.has_aligned_rows(2) {
            update::<T, Self, 2>(self, Window { column_stride: 1, ..c }, alpha, beta, |_, _| true);
        } else {
            update::<T, Self, 1>(self, c, alpha, beta, |row, column| {
                let stored = c.stored_columns(row.into());
                (stored.start as u32..stored.end as u32).contains(&column)
            });
        }
    }
}

/// Stores `WIDTH` elements at a time. Several rows are loaded before the first is needed.
unsafe fn update<T: Real, E: Tile<T>, const WIDTH: usize>(
    sums: &E,
    c: Window<T>,
    alpha: T,
    beta: T,
    is_stored: impl Fn(u32, u32) -> bool,
) {
    const ROWS_IN_FLIGHT: usize = 2;
    let corner = c.at(E::row(0).into(), E::column(0).into());
    let place = |i: usize, j: usize| {
        let (down, across) = (E::row(i) - E::row(0), E::column(j) - E::column(0));
        Window { data: corner, ..c }.at(down.into(), across.into())
    };
    for batch in 0..E::ROWS / ROWS_IN_FLIGHT {
        let mut old = [[[T::ZERO; WIDTH]; MAX_COLUMNS]; ROWS_IN_FLIGHT];
        if beta != T::ZERO {
            for r in 0..ROWS_IN_FLIGHT {
                for run in 0..E::COLUMNS / WIDTH {
                    let (i, j) = (batch * ROWS_IN_FLIGHT + r, run * WIDTH);
                    if is_stored(E::row(i), E::column(j)) {
                        old[r][run] = place(i, j).load_array(0);
                    }
                }
            }
        }
        for r in 0..ROWS_IN_FLIGHT {
            for run in 0..E::COLUMNS / WIDTH {
                let (i, j) = (batch * ROWS_IN_FLIGHT + r, run * WIDTH);
                let new = |e: usize| alpha.mul_add(sums.get(i, j + e), beta * old[r][run][e]);
                if is_stored(E::row(i), E::column(j)) {
                    place(i, j).store_array::<WIDTH>(0, from_fn(new));
                }
            }
        }
    }
}
