//! `c = alpha a b + beta c`, a tile to a block.
//!
//! Tiles that would leave much of the card idle, be they all there are or only the last wave, are
//! split along the sum among several blocks. A second kernel adds the pieces in a fixed order.

use core::array::from_fn;
use core::ops::Range;

use warpmat_std::prelude::*;

use super::{MAX_DEPTH, Submatrix, Tile, TileOrder, Window, depth_slice};
use crate::{Field, Real};

/// The threads of [`add_pieces()`], one to an element.
pub const ADD_THREADS: u32 = 128;
const CACHE_LINE_BYTES: u32 = 128;

/// `c = alpha a b + beta c`, for each matrix of the batch `c`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Product<T: Field> {
    pub a: Window<T>,
    pub b: Window<T>,
    pub c: Window<T>,
    pub alpha: T::Part,
    pub beta: T::Part,
}

/// How the tiles of all matrices are shared out.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct GemmPlan {
    pub order: TileOrder,
    pub side: u32,
    pub tiles_per_matrix: Divisor,
    /// The first so many tiles have one block each.
    pub whole_tiles: u32,
    /// The number of the others.
    pub split_tiles: Divisor,
    /// The blocks that each of those has.
    pub pieces: Divisor,
}

impl<T: Field> Product<T> {
    /// The same work, with every matrix transposed.
    pub fn t(self) -> Self {
        Self { a: self.b.t(), b: self.a.t(), c: self.c.t(), ..self }
    }

    /// What an element of `c` becomes, given its sum and what it held.
    pub fn result(self, sum: T, old: T) -> T {
        let part = |sum, old| self.alpha.mul_add(sum, self.beta * old);
        T::from_parts(part(sum.parts().0, old.parts().0), part(sum.parts().1, old.parts().1))
    }

    /// The rows of `a`, the columns of `b` as rows, and the square of `c`, of one tile.
    fn tile(self, side: u32, place: [u32; 3]) -> [Submatrix<T>; 3] {
        let (matrix, side) = (i64::from(place[0]), i64::from(side));
        let (row, column) = (i64::from(place[1]) * side, i64::from(place[2]) * side);
        [
            Submatrix::new(self.a.of_batch(matrix), [row, 0], [side, MAX_DEPTH]),
            Submatrix::new(self.b.of_batch(matrix).t(), [column, 0], [side, MAX_DEPTH]),
            Submatrix::new(self.c.of_batch(matrix), [row, column], [side, side]),
        ]
    }
}

impl GemmPlan {
    /// The matrix of a tile, and its row and column among the tiles there.
    fn place(self, tile: u32) -> [u32; 3] {
        let (matrix, tile) = self.tiles_per_matrix.div_rem_u32(tile);
        let [row, column] = self.order.place(tile);
        [matrix, row, column]
    }

    /// Which piece of which split tile a block has, if it has no whole one. Neighbouring blocks
    /// take the same piece of different tiles, and so share operands.
    fn piece(self, block: u32) -> Option<(u32, u32)> {
        block.checked_sub(self.whole_tiles).map(|rest| self.split_tiles.div_rem_u32(rest))
    }
}

/// The terms of a tile that can be other than zero, from the start of a slice.
fn terms<T: Real>(a: Submatrix<T>, b: Submatrix<T>) -> Range<i32> {
    let (of_a, of_b) = (a.used_columns(), b.used_columns());
    let end = of_a.end.min(of_b.end).max(0);
    (of_a.start.max(of_b.start).min(end) as u32 / depth_slice::DEPTH * depth_slice::DEPTH) as i32
        ..end
}

/// One of `pieces` runs of whole slices.
fn piece_of(Range { start, end }: Range<i32>, piece: u32, pieces: Divisor) -> Range<i32> {
    let (slices, longer) = pieces.div_rem_u32(((end - start) as u32).div_ceil(depth_slice::DEPTH));
    let cut = |piece: u32| {
        end.min(start + ((piece * slices + piece.min(longer)) * depth_slice::DEPTH) as i32)
    };
    cut(piece)..cut(piece + 1)
}

/// `partial` gets a tile of sums from each block that has a piece.
///
/// # Safety
/// The windows must describe matrices of matching shapes, and the plan their tiles of `E`. There
/// must be a block for each whole tile and each piece, with `E::SHARED_BYTES`.
#[kernel(unlisted, threads = E::THREADS, min_blocks = E::MIN_BLOCKS)]
pub unsafe fn gemm<T: Real, E: Tile<T>>(
    product: Product<T>,
    plan: GemmPlan,
    partial: GlobalMut<T>,
) {
    let mut sums = E::zero();
    let piece = plan.piece(block::index());
    let place = plan.place(piece.map_or(block::index(), |(_, tile)| plan.whole_tiles + tile));
    let [a, b, c] = product.tile(E::SIDE, place);
    let terms = piece.map_or(terms(a, b), |(piece, _)| piece_of(terms(a, b), piece, plan.pieces));
    if piece.is_none() && product.beta != T::ZERO {
        prefetch::<T, E>(c);
    }
    sums.accumulate(shared::dynamic(), a.column_block(terms.clone()), b.column_block(terms));

    // Worked out afresh from hidden values, this takes up no registers during the main loop.
    let (c, alpha, beta) = match plan.piece(thread::opaque(block::index())) {
        None => {
            let [.., c] = product.tile(E::SIDE, from_fn(|i| thread::opaque(place[i])));
            (c, product.alpha, product.beta)
        }
        Some((piece, tile)) => {
            let slot = tile * plan.pieces.get() as u32 + piece;
            (Submatrix::square(partial.at(slot * E::SIDE * E::SIDE), E::SIDE), T::ONE, T::ZERO)
        }
    };
    sums.store(shared::dynamic(), c, alpha, beta);
}

/// Has a row-major tile brought into the L2 cache while its sums are worked out.
///
/// # Safety
/// `c` must describe its matrix.
unsafe fn prefetch<T: Real, E: Tile<T>>(c: Submatrix<T>) {
    let line_len = CACHE_LINE_BYTES / size_of::<T>() as u32;
    let lines_in_row = E::SIDE / line_len;
    for pass in 0..(E::SIDE * lines_in_row).div_ceil(E::THREADS) {
        let line = pass * E::THREADS + thread::thread_idx_x();
        let (row, column) = (line / lines_in_row, line % lines_in_row * line_len);
        if (row < c.rows as u32) & (column < c.columns as u32) {
            c.at(row, column).read_only().prefetch(0);
        }
    }
}

/// Finishes the tiles that were split. The grid is the blocks of a tile by those tiles.
///
/// # Safety
/// [`gemm()`] must have filled `partial` for this product and plan.
#[kernel(unlisted, threads = ADD_THREADS)]
pub unsafe fn add_pieces<T: Real>(product: Product<T>, plan: GemmPlan, partial: Global<T>) {
    const IN_FLIGHT: usize = 16;
    let (split_tile, element) = (thread::block_idx_y(), grid::thread_index() as u32);
    let [.., c] = product.tile(plan.side, plan.place(plan.whole_tiles + split_tile));
    let Product { alpha, beta, .. } = product;
    let (row, column) = (element / plan.side, element % plan.side);
    if !c.stored_columns(row).contains(column) {
        return;
    }
    let old = if beta == T::ZERO { T::ZERO } else { c.at(row, column).load(0) };
    let (tile_len, pieces) = (plan.side * plan.side, plan.pieces.get() as u32);
    let partial = partial.at(split_tile * pieces * tile_len + element);
    let (mut sum, mut first) = (T::ZERO, 0);
    while first < pieces {
        let values: [T; IN_FLIGHT] = from_fn(|i| {
            let piece = first + i as u32;
            if piece < pieces { partial.load(piece * tile_len) } else { T::ZERO }
        });
        sum += values.iter().fold(T::ZERO, |sum, &value| sum + value);
        first += IN_FLIGHT as u32;
    }
    c.at(row, column).store(0, alpha.mul_add(sum, beta * old));
}
