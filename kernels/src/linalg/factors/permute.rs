//! Row interchanges, applied to the columns beside a panel and to right-hand sides.

use warpmat_std::prelude::*;

use super::lu_panel::{MAX_WIDTH, Move, Panel};
use super::scaling::{Units, divided};
use crate::Field;
use crate::linalg::products::Window;

pub const THREADS: u32 = 256;
/// The columns that a block of [`move_rows()`] takes.
pub const STRIP: u32 = 16;
const MOVES_PER_THREAD: usize = (2 * MAX_WIDTH * STRIP / THREADS) as usize;

/// Makes the moves of `panel` in all other columns of the whole matrices `a`, with `strips` blocks
/// for each. A block reads all that it moves before it writes any.
///
/// # Safety
/// `moves` must be those that the panel's elimination listed for these matrices.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn move_rows<T: Field>(a: Window<T>, panel: Panel, moves: Global<Move>, strips: u32) {
    let (matrix, strip) = (u64::from(block::index() / strips), block::index() % strips);
    let (first_move, offset) = (thread::thread_idx_x() / STRIP, thread::thread_idx_x() % STRIP);
    let beside = strip * STRIP + offset;
    let column = if beside < panel.start { beside } else { beside + panel.width };
    let a = a.matrix(matrix).corner(panel.start, column);
    let moves = moves.at(matrix * u64::from(2 * MAX_WIDTH));

    let (mut own, mut values) = ([Move::default(); MOVES_PER_THREAD], [T::ZERO; MOVES_PER_THREAD]);
    for i in 0..MOVES_PER_THREAD {
        let index = first_move + i as u32 * (THREADS / STRIP);
        if index < 2 * panel.width && column < panel.start + panel.height {
            own[i] = moves.load(index);
        }
    }
    for i in 0..MOVES_PER_THREAD {
        if own[i].from != own[i].to {
            values[i] = a.get(own[i].from, 0);
        }
    }
    block::sync();
    for i in 0..MOVES_PER_THREAD {
        if own[i].from != own[i].to {
            a.set(own[i].to, 0, values[i]);
        }
    }
}

/// The right-hand sides of a solve.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Sides<T> {
    pub b: Window<T>,
    /// If so, `b` gives only the shape.
    pub is_identity: bool,
}

impl<T: Field> Sides<T> {
    pub fn columns(self) -> u64 {
        self.b.columns as u64
    }

    /// # Safety
    /// The sides must have that element.
    pub unsafe fn load(self, matrix: u64, row: u32, column: u64) -> T {
        if self.is_identity {
            return if u64::from(row) == column { T::ONE } else { T::ZERO };
        }
        self.b.matrix(matrix).at(row.into(), column as i64).load(0)
    }
}

/// Fills the contiguous `x` with the rows of the sides in the order of `origins`, an element a thread.
/// Unless `units` is null, each row is measured in its own.
///
/// # Safety
/// `x` and the sides must have `len` elements, and `origins` and `units` one for each of their rows.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn pivoted_sides<T: Field>(
    x: GlobalMut<T>,
    len: u64,
    sides: Sides<T>,
    origins: Global<i64>,
    units: Global<Units>,
) {
    let index = grid::thread_index();
    if index < len {
        let (row, column) = (index / sides.columns(), index % sides.columns());
        let (matrix, origin) = (row / sides.b.rows as u64, origins.load(row));
        let unit = match units.address() {
            0 => 0,
            _ => units.load(matrix as i64 * sides.b.rows + origin).row,
        };
        x.store(index, divided(sides.load(matrix, origin as u32, column), unit));
    }
}
