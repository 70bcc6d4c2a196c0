//! Sixteen columns of a Cholesky panel, in shared memory: one warp factors the square at their top,
//! and then a thread solves for each row below it.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::root::{reciprocal_root, root};
use crate::Real;
use crate::array::every;
use crate::linalg::products::Window;

/// The columns of a strip.
pub const SIDE: u32 = 16;
/// The most columns of a panel.
pub const WIDTH: u32 = 128;
pub const THREADS: u32 = SIDE * SIDE;
/// Spreads the pairs of neighbouring lines over the banks.
pub const PITCH: u32 = SIDE + 2;
const LEN: usize = SIDE as usize;

/// The rows of a panel that a block holds. A strip has [`WIDTH`] lines for the diagonal block, and
/// then a line for each row below.
#[derive(Clone, Copy)]
pub struct Rows {
    /// The side of the diagonal block.
    pub width: u32,
    pub first_below: u32,
    pub below: u32,
}

#[derive(Clone, Copy)]
pub struct Strip<T> {
    lines: Shared<T>,
    /// The factor of the top square, column by column, with reciprocals on its diagonal.
    top: Shared<T>,
    /// Its first column in the panel, which is also its first line.
    first: u32,
    rows: Rows,
}

impl<T: Real> Strip<T> {
    pub fn new(lines: Shared<T>, index: u32, rows: Rows) -> Self {
        Self { lines, top: shared![T; LEN * LEN], first: index * SIDE, rows }
    }

    /// Hidden from the optimiser, which would keep every address made from it in a register.
    pub fn line(self, line: u32, column: u32) -> Shared<T> {
        Shared::from_address(thread::opaque(self.lines.at(line * PITCH + column).address() as u32))
    }

    /// Factors the top square, a lane to a row. Returns the lane's pivot if that is bad.
    ///
    /// # Safety
    /// One warp must call it, and no other thread use the strip meanwhile.
    pub unsafe fn factor_top(self) -> Option<u32> {
        let lane = warp::lane_id();
        let (line, has_row) = (self.line(self.first + lane, 0), lane < SIDE);
        let (mut row, mut diagonal) = ([T::ZERO; LEN], T::ONE);
        if has_row {
            (row, diagonal) = (read_from(0, line), line.load(lane));
        }
        let mut pivot = warp::shuffle(diagonal, 0);
        let (mut own_pivot, own_top) = (T::ONE, self.top.at(lane));
        for j in 0..LEN {
            let scale = reciprocal_root(pivot);
            row[j] *= scale;
            if lane == j as u32 {
                own_pivot = pivot;
            }
            // The diagonal is kept apart, so that the next pivot waits for nothing but a shuffle.
            diagonal = (-row[j]).mul_add(row[j], diagonal);
            pivot = warp::shuffle(diagonal, j as u32 + 1);
            if has_row {
                own_top.store(j * LEN, if lane == j as u32 { scale } else { row[j] });
            }
            warp::sync();
            subtract_after(j, &mut row, read_from(j + 1, self.top.at(j * LEN)));
        }
        if has_row {
            diagonal = root(own_pivot, own_top.load(lane * SIDE));
            write(line, row);
            line.store(lane, diagonal);
        }
        (has_row && diagonal.is_nan() && self.first + lane < self.rows.width)
            .then_some(self.first + lane)
    }

    /// Solves for the rows below the top square, a thread to a row.
    ///
    /// # Safety
    /// The block must call it, between barriers, after [`factor_top`](Self::factor_top).
    pub unsafe fn solve_rest(self) {
        let line = self.first + SIDE + thread::thread_idx_x();
        if line < WIDTH + self.rows.below {
            let line = self.line(line, 0);
            let mut row = read_from(0, line);
            for j in 0..LEN {
                let column = read_from(j, self.top.at(j * LEN));
                row[j] *= column[j];
                subtract_after(j, &mut row, column);
            }
            write(line, row);
        }
    }

    /// Stores the strip in the panel, and zeros in its mirror image, by the threads from `idle` on.
    ///
    /// # Safety
    /// The strip must be finished, and `panel` have its rows. Only those threads may call it.
    pub unsafe fn store(self, panel: Window<T>, with_diagonal: bool, idle: u32) {
        let Rows { width, first_below, below } = self.rows;
        let first_line = if with_diagonal { self.first } else { WIDTH };
        let lines = WIDTH + below - first_line;
        let row_of = |line| if line < WIDTH { line } else { line - WIDTH + first_below };
        let exists = |line, column| {
            (line < width || (WIDTH..WIDTH + below).contains(&line)) && self.first + column < width
        };
        for index in every(
            thread::thread_idx_x() - idle,
            lines.next_multiple_of(SIDE) * SIDE,
            THREADS - idle,
        ) {
            let (down, across) = panel.place_in_square(index % THREADS, SIDE);
            let top = first_line + index / THREADS * SIDE;
            let (line, column) = (top + down, across);
            if exists(line, column) && line >= self.first + column {
                panel.set(
                    row_of(line),
                    self.first + column,
                    self.lines.load(line * PITCH + column),
                );
            }
            // With row and column traded, so that these writes coalesce too.
            let (line, column) = (top + across, down);
            if exists(line, column) && line > self.first + column {
                panel.set(self.first + column, row_of(line), T::ZERO);
            }
        }
    }
}

/// Applies column `j` of the top square to the later elements of a row.
fn subtract_after<T: Real>(j: usize, row: &mut [T; LEN], column: [T; LEN]) {
    for k in 0..LEN {
        if k > j {
            row[k] = (-row[j]).mul_add(column[k], row[k]);
        }
    }
}

/// The elements of a line from `first` on, by pairs.
///
/// # Safety
/// The line must be whole and aligned, and no other thread write it meanwhile.
unsafe fn read_from<T: Real>(first: usize, line: Shared<T>) -> [T; LEN] {
    let pairs: [[T; 2]; LEN / 2] =
        from_fn(|pair| if pair >= first / 2 { line.load_array(2 * pair) } else { [T::ZERO; 2] });
    from_fn(|k| pairs[k / 2][k % 2])
}

/// # Safety
/// The line must be whole and aligned, and no other thread use it meanwhile.
unsafe fn write<T: Real>(line: Shared<T>, values: [T; LEN]) {
    for pair in 0..LEN / 2 {
        line.store_array(2 * pair, [values[2 * pair], values[2 * pair + 1]]);
    }
}
