//! Cholesky of a panel: a diagonal block of up to 128 columns, and the rows below it.
//!
//! A block holds the diagonal block and some of the rows below in registers, dealt out cyclically so
//! that all threads stay busy to the end. Sixteen columns at a time go to a `Strip` in shared
//! memory, are finished there, and are subtracted from the columns that are left.
//!
//! Every block of a tall panel factors the diagonal block for itself, which takes no longer than
//! waiting for another to do it.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::Status;
use super::strip::{PITCH, Rows, Strip, THREADS};
pub use super::strip::{SIDE, WIDTH};
use crate::Real;
use crate::linalg::products::Window;

const STRIPS: usize = (WIDTH / SIDE) as usize;

/// The dynamic shared memory of a block: two strips, so that one is stored while the next is begun.
pub const fn shared_bytes<T>(below: usize) -> usize {
    2 * strip_len(below) as usize * size_of::<T>()
}

const fn strip_len(below: usize) -> u32 {
    (WIDTH + SIDE * below as u32) * PITCH
}

/// Writes the factor of the lower triangle of `source` to `target`, which may be the same, and
/// zeros to its mirror image. A block takes `SIDE * BELOW` of the rows below the diagonal block.
/// With several blocks a matrix, each matrix needs one of `counters`.
///
/// # Safety
/// Both batches must have one shape, of at most [`WIDTH`] columns. Each matrix must have as many
/// blocks as its rows need, each with [`shared_bytes`], and its counter must be zero.
#[kernel(unlisted, threads = THREADS, min_blocks = 1)]
pub unsafe fn cholesky_panel<T: Real, const BELOW: usize>(
    target: Window<T>,
    source: Window<T>,
    blocks_per_matrix: u32,
    counters: GlobalMut<u32>,
    status: Status,
) {
    let (matrix, part) =
        (u64::from(block::index() / blocks_per_matrix), block::index() % blocks_per_matrix);
    let (target, width) = (target.matrix(matrix), target.columns as u32);
    let first_below = width + part * SIDE * BELOW as u32;
    let rows = Rows {
        width,
        first_below,
        below: (target.rows as u32 - first_below).min(SIDE * BELOW as u32),
    };
    let strip = |index: u32| {
        Strip::new(shared::dynamic::<T>().at(index % 2 * strip_len(BELOW)), index, rows)
    };
    let (thread, writes_diagonal) = (thread::thread_idx_x(), shared![bool; 1]);

    let mut share = Share::<T, BELOW>::load(source.matrix(matrix), rows);
    share.post(0, strip(0));
    let strips = thread::opaque(width.div_ceil(SIDE));
    for index in 0..strips {
        block::sync();
        if thread < WARP_SIZE {
            if let (Some(pivot), 0) = (strip(index).factor_top(), part) {
                status.report(matrix, pivot);
            }
        } else if index > 0 {
            strip(index - 1).store(target, writes_diagonal.load(0), WARP_SIZE);
        } else if thread == WARP_SIZE {
            writes_diagonal.store(0, is_last_reader(counters.at(matrix), blocks_per_matrix));
        }
        block::sync();
        strip(index).solve_rest();
        block::sync();
        // Registers cannot be indexed at run time, so each strip has its own code.
        for next in 1..STRIPS {
            if next as u32 == index + 1 && index + 1 < strips {
                share.subtract(next, strip(index));
                share.post(next, strip(index + 1));
            }
        }
    }
    strip(strips - 1).store(target, writes_diagonal.load(0), 0);
}

/// Whether all other blocks have read the diagonal block, so that this one may overwrite it. Unlike
/// [`grid::is_last_to_arrive`], it keeps only one thread waiting.
///
/// # Safety
/// One thread of each of the `blocks` must call it, with a counter that started at zero.
unsafe fn is_last_reader(counter: GlobalMut<u32>, blocks: u32) -> bool {
    if blocks == 1 {
        return true;
    }
    thread::device_fence();
    let is_last = counter.atomic_add(0, 1) == blocks - 1;
    if is_last {
        thread::device_fence();
        counter.store_relaxed(0, 0);
    }
    is_last
}

/// A thread's elements: every `SIDE`th row and column, from its first ones.
struct Share<T, const BELOW: usize> {
    /// Only the lower triangle is used.
    diagonal: [[T; STRIPS]; STRIPS],
    below: [[T; STRIPS]; BELOW],
    row: u32,
    column: u32,
}

fn step(index: usize) -> u32 {
    index as u32 * SIDE
}

impl<T: Real, const BELOW: usize> Share<T, BELOW> {
    /// Column by column, so that the first strip can start before the rest has come.
    ///
    /// # Safety
    /// `source` must have these rows.
    unsafe fn load(source: Window<T>, rows: Rows) -> Self {
        let (row, column) = source.place_in_square(thread::thread_idx_x(), SIDE);
        let mut share = Self {
            diagonal: [[T::ZERO; STRIPS]; STRIPS],
            below: [[T::ZERO; STRIPS]; BELOW],
            row,
            column,
        };
        let (on_diagonal, below) =
            (source.corner(row, column), source.corner(rows.first_below + row, column));
        for k in 0..STRIPS {
            for i in 0..STRIPS {
                if (k < i || (k == i && column <= row)) && row + step(i) < rows.width {
                    share.diagonal[i][k] = on_diagonal.get(step(i), step(k));
                }
            }
            for i in 0..BELOW {
                if row + step(i) < rows.below && column + step(k) < rows.width {
                    share.below[i][k] = below.get(step(i), step(k));
                }
            }
        }
        share
    }

    /// Copies its `k`th column to `strip`.
    ///
    /// # Safety
    /// No other thread may be reading the strip.
    unsafe fn post(&self, k: usize, strip: Strip<T>) {
        let own = strip.line(self.row, self.column);
        for i in 0..STRIPS {
            if i >= k {
                own.store(step(i) * PITCH, self.diagonal[i][k]);
            }
        }
        for i in 0..BELOW {
            own.store(step(STRIPS + i) * PITCH, self.below[i][k]);
        }
    }

    /// Subtracts the product of a finished strip with its transpose, from column `first` on.
    ///
    /// # Safety
    /// No other thread may be writing the strip.
    unsafe fn subtract(&mut self, first: usize, strip: Strip<T>) {
        for pair in 0..thread::opaque(SIDE / 2) {
            let [of_row, of_column] =
                [self.row, self.column].map(|line| strip.line(line, 2 * pair));
            let read = |own: Shared<T>, i| {
                if i >= first { own.load_array::<2>(step(i) * PITCH) } else { [T::ZERO; 2] }
            };
            let across: [[T; 2]; STRIPS] = from_fn(|k| read(of_column, k));
            let update = |sums: &mut [T; STRIPS], i: usize| {
                let down = read(of_row, i);
                for term in 0..2 {
                    for k in 0..STRIPS {
                        if first <= k && k <= i {
                            sums[k] = (-down[term]).mul_add(across[k][term], sums[k]);
                        }
                    }
                }
            };
            for i in 0..STRIPS {
                update(&mut self.diagonal[i], i);
            }
            for i in 0..BELOW {
                update(&mut self.below[i], STRIPS + i);
            }
        }
    }
}
