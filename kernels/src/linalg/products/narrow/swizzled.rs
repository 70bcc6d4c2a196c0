//! Slices of a factor of narrow floats in shared memory, as the tensor cores read them.
//!
//! A slice is a stack of lines of 64 elements that are neighbours in the factor, so that copies are
//! wide. A line is a row of the slice, or a column of one of its blocks of 64 rows. Its eight packs
//! change places by the line's number, so that a pack of eight lines in a row falls in all banks.

use warpmat_std::mma::{self, Narrow, Square};
use warpmat_std::prelude::*;

use crate::linalg::products::Submatrix;

/// The columns of a slice, and the elements of a line.
pub const DEPTH: u32 = 64;
/// The elements of one copy, and the side of a [`Square`].
pub const PACK: u32 = 8;
/// The side of the four squares that are read at once.
pub const QUAD: u32 = 2 * PACK;
const PACKS: u32 = DEPTH / PACK;

fn offset(line: u32, pack: u32) -> u32 {
    line * DEPTH + (pack ^ (line % PACKS)) * PACK
}

/// Copies a thread's share of one slice after another. What the factor lacks becomes zero.
pub struct Feed<T, const IS_ROW_MAJOR: bool> {
    source: GlobalMut<T>,
    /// From one line to the next, in the factor.
    pitch: i64,
    target: Shared<T>,
    /// How many rows and columns the factor has, from this thread's first on.
    rows: i32,
    columns: i32,
}

impl<T: Narrow, const IS_ROW_MAJOR: bool> Feed<T, IS_ROW_MAJOR> {
    pub fn new(factor: Submatrix<T>, slice: Shared<T>) -> Self {
        let (line, pack) = (thread::thread_idx_x() / PACKS, thread::thread_idx_x() % PACKS);
        let (row, column) = if IS_ROW_MAJOR { (line, pack * PACK) } else { (pack * PACK, line) };
        Self {
            source: factor.at(row, column),
            pitch: if IS_ROW_MAJOR { factor.row_stride } else { factor.column_stride },
            target: slice.at(offset(line, pack)),
            rows: factor.rows - row as i32,
            columns: factor.columns - column as i32,
        }
    }

    /// Starts the `part`th of `parts` of a slice of `rows` on its way to the stage at `stage`.
    ///
    /// # Safety
    /// The factor must be made of whole, aligned packs, and no thread be reading that stage. The
    /// `threads` of the block must call it with each part in turn.
    pub unsafe fn copy(&mut self, stage: u32, [part, parts]: [u32; 2], rows: u32, threads: u32) {
        let lines_per_pass = threads / PACKS;
        let passes = rows / lines_per_pass;
        for pass in 0..passes {
            if pass * parts / passes == part {
                self.copy_line(stage, pass * lines_per_pass);
            }
        }
        if part + 1 == parts {
            self.source =
                self.source.at(i64::from(DEPTH) * if IS_ROW_MAJOR { 1 } else { self.pitch });
            self.columns -= DEPTH as i32;
        }
    }

    /// # Safety
    /// As for [`copy`](Self::copy).
    unsafe fn copy_line(&self, stage: u32, line: u32) {
        let (row, column) =
            if IS_ROW_MAJOR { (line, 0) } else { (line / DEPTH * DEPTH, line % DEPTH) };
        let (across, along) = if IS_ROW_MAJOR { (row, column) } else { (column, row) };
        let source = self.source.at(i64::from(across) * self.pitch).at(along);
        let exists = ((row as i32) < self.rows) & ((column as i32) < self.columns);
        let bytes = if exists { size_of::<Pack<T>>() as u32 } else { 0 };
        shared::copy_async(self.target.at(stage).at(line * DEPTH).packs(), source.packs(), bytes);
    }
}

#[derive(Clone, Copy)]
pub enum Order {
    ByRows,
    ByColumns,
}

/// The four squares of 16 rows and columns of a slice. The rows start at
/// `first_row + further_rows`, in the same block of 64 as `first_row`.
///
/// # Safety
/// The warp must call it, on a slice that has landed.
pub unsafe fn load_quad<T: Narrow, const IS_ROW_MAJOR: bool>(
    slice: Shared<T>,
    [first_row, further_rows]: [u32; 2],
    column: u32,
    order: Order,
) -> [Square; 4] {
    let lane = warp::lane_id();
    let (line, fast, slow) = (lane % PACK, lane / PACK % 2, lane / QUAD);
    let (down, across) = match order {
        Order::ByRows => (slow, fast),
        Order::ByColumns => (fast, slow),
    };
    // Apart from the rest, whole multiples of eight lines become a constant in the instruction.
    if IS_ROW_MAJOR {
        let own = offset(first_row + down * PACK + line, column / PACK + across);
        mma::load_squares::<T, false>(slice.at(own).at(further_rows * DEPTH))
    } else {
        let (block, row) = (first_row / DEPTH * DEPTH, first_row % DEPTH + further_rows);
        let own = offset(block + across * PACK + line, row / PACK + down);
        mma::load_squares::<T, true>(slice.at(own).at(column * DEPTH))
    }
}
