//! LU with partial pivoting of a tall panel, which its blocks hold in shared memory.
//!
//! Rows stay where they are and only note their new positions; they move when they are written back.
//! Each column takes two phases:
//!
//! 1. Every row is eliminated in this column alone, and claims to be the pivot.
//! 2. A thread for each column finishes the block's best row, and trades it for the best of all blocks through the
//!    [`Exchange`]. Meanwhile the other warps catch up on the rest of the previous elimination.

use warpmat_std::prelude::*;

use super::pivot::{Claim, interchanged, is_usable, multiplier};
use super::{Exchange, Status};
use crate::Field;
use crate::array::every;
use crate::linalg::products::Window;

pub const THREADS: u32 = 512;
pub const MAX_WIDTH: u32 = 128;
const WARPS: u32 = THREADS / WARP_SIZE;
/// The warps that trade rows.
const MESSENGERS: u32 = MAX_WIDTH / WARP_SIZE;
const ITEMS: usize = (MAX_WIDTH / WARP_SIZE) as usize;

/// A lane's elements of a row: every 32nd.
type RowShare<T> = [T; ITEMS];

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Panel {
    pub width: u32,
    pub height: u32,
    /// The columns left of the panel, which are as many as the rows above it.
    pub start: u32,
    pub rows_per_block: u32,
    /// If more than one, the launch must be cooperative.
    pub blocks_per_matrix: u32,
}

/// Rows are counted from the top of the panel.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub struct Move {
    pub from: u32,
    pub to: u32,
}

/// What the interchanges have done to each matrix so far. The first panel only writes it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pivoting {
    /// For each row, its number in the original matrix.
    pub origins: GlobalMut<i64>,
    /// How many interchanges there were.
    pub swaps: GlobalMut<u32>,
}

/// The dynamic shared memory of a block.
pub const fn shared_bytes<T>(rows: usize, width: usize) -> usize {
    fixed_bytes::<T>() + rows * ((width | 1) * size_of::<T>() + 2 * size_of::<u32>())
}

/// The warps' claims, the pivot's position, and two pivot rows.
const fn fixed_bytes<T>() -> usize {
    (WARPS as usize + 1) * size_of::<Claim>() + 2 * MAX_WIDTH as usize * size_of::<T>()
}

/// Factors the panel at the corner of `a`. Lists `2 * MAX_WIDTH` `moves` for each matrix, which the
/// other columns must follow.
///
/// # Safety
/// Each matrix must hold the panel, of at most [`MAX_WIDTH`] columns, and have its blocks, its
/// pivoting and its moves. A block needs [`shared_bytes`] and at least one row. With several blocks
/// a matrix, the launch must be cooperative and fit the exchange.
#[kernel(unlisted, threads = THREADS, min_blocks = 1)]
pub unsafe fn eliminate_panel<T: Field>(
    a: Window<T>,
    panel: Panel,
    pivoting: Pivoting,
    moves: GlobalMut<Move>,
    exchange: Exchange,
    status: Status,
) {
    let (matrix, part) =
        (block::index() / panel.blocks_per_matrix, block::index() % panel.blocks_per_matrix);
    let a = a.matrix(matrix.into());
    let origins = pivoting.origins.at(u64::from(matrix) * status.order + u64::from(panel.start));
    let own_rows = OwnRows::<T>::new(panel, part);
    let is_messenger = block::warp_index() < MESSENGERS;
    let keeps_the_books = part == 0 && thread::thread_idx_x() == THREADS - 1;

    own_rows.load(a, origins, panel.start);
    block::sync();
    // With the fence below, this keeps other blocks from overwriting these rows too soon.
    if is_messenger {
        thread::device_fence();
    }
    let (mut swaps, mut good_pivots) = (0, panel.width);
    let mut column = 0;
    loop {
        own_rows.eliminate_and_claim(column);
        if column == panel.width {
            break;
        }
        block::sync();
        let best = own_rows.best_claim();
        if is_messenger {
            own_rows.find_pivot_row(
                column,
                best,
                exchange.after(column),
                part,
                panel.blocks_per_matrix,
            );
        } else if column > 0 {
            own_rows.catch_up(column, best.slot);
        }
        block::sync();
        if keeps_the_books {
            swaps += u32::from(own_rows.pivot_position.load(0) != column);
            if !is_usable(own_rows.pivot_row(column).load(column)) {
                good_pivots = good_pivots.min(column);
            }
        }
        column += 1;
    }
    if is_messenger {
        thread::device_fence();
    }
    block::sync();
    own_rows.store(a, origins, moves.at(u64::from(matrix) * u64::from(2 * MAX_WIDTH)));

    if keeps_the_books {
        let earlier = if panel.start == 0 { 0 } else { pivoting.swaps.load(matrix) };
        pivoting.swaps.store(matrix, earlier + swaps);
        if good_pivots < panel.width {
            status.report(matrix.into(), good_pivots);
        }
    }
}

/// A block's rows of the panel, each in a slot of shared memory.
#[derive(Clone, Copy)]
struct OwnRows<T> {
    claims: Shared<Claim>,
    /// Where the latest pivot row was, before its interchange.
    pivot_position: Shared<u32>,
    pivot_rows: Shared<T>,
    elements: Shared<T>,
    positions: Shared<u32>,
    origins: Shared<u32>,
    first_row: u32,
    rows: u32,
    width: u32,
}

impl<T: Field> OwnRows<T> {
    fn new(panel: Panel, part: u32) -> Self {
        let first_row = part * panel.rows_per_block;
        let rows = (panel.height - first_row).min(panel.rows_per_block);
        let claims = shared::dynamic::<Claim>();
        let elements = claims.cast::<u8>().at(fixed_bytes::<T>()).cast::<T>();
        let positions = elements.at(rows * (panel.width | 1)).cast();
        Self {
            claims,
            pivot_position: claims.at(WARPS).cast(),
            pivot_rows: claims.at(WARPS + 1).cast(),
            elements,
            positions,
            origins: positions.at(rows),
            first_row,
            rows,
            width: panel.width,
        }
    }

    /// An odd pitch spreads a column over the banks.
    fn row(self, slot: u32) -> Shared<T> {
        self.elements.at(slot * (self.width | 1))
    }

    fn pivot_row(self, column: u32) -> Shared<T> {
        self.pivot_rows.at(column % 2 * MAX_WIDTH)
    }

    fn column_of(item: usize) -> u32 {
        item as u32 * WARP_SIZE + warp::lane_id()
    }

    /// Whether this lane's `item` lies in the panel, from `column` on.
    fn is_from(self, column: u32, item: usize) -> bool {
        (column..self.width).contains(&Self::column_of(item))
    }

    /// # Safety
    /// `row` must be one of these rows or a pivot row, which no other warp is writing.
    unsafe fn read_from(self, column: u32, row: Shared<T>) -> RowShare<T> {
        core::array::from_fn(|item| {
            if self.is_from(column, item) { row.load(Self::column_of(item)) } else { T::ZERO }
        })
    }

    /// # Safety
    /// `row` must be one of these rows, which no other warp is using.
    unsafe fn write_from(self, column: u32, row: Shared<T>, values: RowShare<T>) {
        for item in 0..ITEMS {
            if self.is_from(column, item) {
                row.store(Self::column_of(item), values[item]);
            }
        }
    }

    /// # Safety
    /// The block must call it, with the panel's matrix and origins.
    unsafe fn load(self, a: Window<T>, origins: GlobalMut<i64>, start: u32) {
        for slot in every(block::warp_index(), self.rows, WARPS) {
            for item in 0..ITEMS {
                if self.is_from(0, item) {
                    let (column, bytes) = (Self::column_of(item), size_of::<T>() as u32);
                    shared::copy_async(
                        self.row(slot).at(column),
                        a.element(self.first_row + slot, column),
                        bytes,
                    );
                }
            }
        }
        shared::commit_copies();
        for slot in every(thread::thread_idx_x(), self.rows, THREADS) {
            let row = self.first_row + slot;
            self.positions.store(slot, row);
            self.origins.store(slot, if start == 0 { row } else { origins.load(row) as u32 });
        }
        shared::wait_for_copies::<0>();
    }

    /// Applies the previous pivot to `column` alone, and leaves each warp's best claim on it.
    ///
    /// # Safety
    /// The block must call it, after a barrier, for each column in turn.
    unsafe fn eliminate_and_claim(self, column: u32) {
        let mut claim = Claim::NONE;
        for slot in every(thread::thread_idx_x(), self.rows, THREADS) {
            let (row, mut position) = (self.row(slot), self.positions.load(slot));
            let mut value = if column < self.width { row.load(column) } else { T::ZERO };
            if let Some(previous) = column.checked_sub(1) {
                let pivot_row = self.pivot_row(previous);
                let (below, pivot) = (row.load(previous), pivot_row.load(previous));
                let above = if column < self.width { pivot_row.load(column) } else { T::ZERO };
                position = interchanged(position, previous, self.pivot_position.load(0));
                self.positions.store(slot, position);
                if position >= column {
                    let factor = multiplier(below, pivot);
                    value = value.minus_product(factor, above);
                    row.store(previous, factor);
                    if column < self.width {
                        row.store(column, value);
                    }
                }
            }
            if position >= column {
                claim = claim.better(Claim::new(value, position, slot));
            }
        }
        if block::warp_index() * WARP_SIZE < self.rows && claim.best_lane() == warp::lane_id() {
            self.claims.store(block::warp_index(), claim);
        }
    }

    /// # Safety
    /// A barrier must have followed the claims.
    unsafe fn best_claim(self) -> Claim {
        let mut best = self.claims.load(0);
        for warp in every(1, self.rows.div_ceil(WARP_SIZE).min(WARPS), 1) {
            best = best.better(self.claims.load(warp));
        }
        best
    }

    /// Applies the pivot row before `column` to the later columns of all rows but one.
    ///
    /// # Safety
    /// Only for warps that are no messengers, between the barriers around this column's exchange.
    unsafe fn catch_up(self, column: u32, but_slot: u32) {
        let above = self.read_from(column + 1, self.pivot_row(column - 1));
        for slot in every(block::warp_index() - MESSENGERS, self.rows, WARPS - MESSENGERS) {
            if slot != but_slot && self.positions.load(slot) >= column {
                let row = self.row(slot);
                let (factor, values) = (row.load(column - 1), self.read_from(column + 1, row));
                let values =
                    core::array::from_fn(|item| values[item].minus_product(factor, above[item]));
                self.write_from(column + 1, row, values);
            }
        }
    }

    /// Leaves the pivot row of `column` in shared memory, with its position.
    ///
    /// # Safety
    /// Every messenger of the matrix's blocks must call it, with its block's best claim.
    unsafe fn find_pivot_row(
        self,
        column: u32,
        best: Claim,
        exchange: Exchange,
        part: u32,
        blocks: u32,
    ) {
        if blocks > 1 {
            exchange.post_claim(best);
        }
        let own = thread::thread_idx_x();
        // A warp whose columns are all done, or past the panel, has nothing to trade.
        if own | (WARP_SIZE - 1) < column || own & !(WARP_SIZE - 1) >= self.width {
            return;
        }
        let (mut value, mut position) = (T::ZERO, best.position());
        if !best.is_none() && (column..self.width).contains(&own) {
            let row = self.row(best.slot);
            value = row.load(own);
            if column > 0 && own > column {
                value =
                    value.minus_product(row.load(column - 1), self.pivot_row(column - 1).load(own));
                row.store(own, value);
            }
        }
        if blocks > 1 {
            exchange.post_element(value);
            (value, position) = exchange.element_of(exchange.winner(block::index() - part, blocks));
        }
        self.pivot_row(column).store(own, value);
        if own == column {
            self.pivot_position.store(0, position);
        }
    }

    /// # Safety
    /// The block must call it, after a barrier, once all blocks have loaded their rows.
    unsafe fn store(self, a: Window<T>, origins: GlobalMut<i64>, moves: GlobalMut<Move>) {
        for slot in every(block::warp_index(), self.rows, WARPS) {
            let (position, values) = (self.positions.load(slot), self.read_from(0, self.row(slot)));
            for item in 0..ITEMS {
                if self.is_from(0, item) {
                    a.set(position, Self::column_of(item), values[item]);
                }
            }
        }
        // A row that moves either ends among the pivot rows, or has made way for one.
        for slot in every(thread::thread_idx_x(), self.rows, THREADS) {
            let (from, to) = (self.first_row + slot, self.positions.load(slot));
            origins.store(to, self.origins.load(slot).into());
            if to < self.width {
                moves.store(to, Move { from, to });
            }
            if from < self.width {
                moves.store(
                    self.width + from,
                    Move { from, to: if to < self.width { from } else { to } },
                );
            }
        }
    }
}
