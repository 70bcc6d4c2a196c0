//! `c = alpha a b + beta c`, a tile to a block.
//!
//! Tiles that would leave much of the card idle, be they all there are or only the last wave, are
//! split along the sum among several blocks. A second kernel adds the pieces in a fixed order.

use warpmat_std::prelude::*;

use super::window::common_depth;
use super::{Fma32, Fma64, Fma128, Tensor32, Tensor64, Tensor128, Tile, TileOrder, Window};
use crate::Real;

/// The threads of [`add_pieces`], one to an element.
pub const ADD_THREADS: u32 = 128;
/// Pieces start at multiples of this depth, which keeps them aligned.
const PIECE_UNIT: u32 = 16;
const CACHE_LINE_BYTES: u32 = 128;

/// `c = alpha a b + beta c`, for each matrix of the batch `c`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Product<T> {
    pub a: Window<T>,
    pub b: Window<T>,
    pub c: Window<T>,
    pub alpha: T,
    pub beta: T,
}

/// How the tiles of all matrices are shared out.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Plan {
    pub order: TileOrder,
    pub side: u32,
    /// The first so many tiles have one block each.
    pub whole_tiles: u32,
    /// The blocks that each other tile has.
    pub pieces: u32,
}

impl<T: Real> Product<T> {
    /// The same work, with every matrix transposed.
    pub fn t(self) -> Self {
        Self { a: self.b.t(), b: self.a.t(), c: self.c.t(), ..self }
    }

    /// The part that makes one tile.
    fn tile(self, order: TileOrder, side: u32, index: u32) -> Self {
        let tiles = (order.tiles() as u32).max(1);
        let (matrix, [row, column]) = ((index / tiles).into(), order.place(index % tiles));
        let span =
            |tile: u32| i64::from(tile) * i64::from(side)..i64::from(tile + 1) * i64::from(side);
        Self {
            a: self.a.of_batch(matrix).row_block(span(row)),
            b: self.b.of_batch(matrix).column_block(span(column)),
            c: self.c.of_batch(matrix).block(span(row), span(column)),
            ..self
        }
    }

    /// The factors of one of `pieces` parts of the sum.
    fn piece(self, piece: u32, pieces: u32) -> (Window<T>, Window<T>) {
        let depth = common_depth(self.a, self.b);
        let len = ((depth.end - depth.start) as u32).div_ceil(pieces.max(1));
        let len = i64::from(len.next_multiple_of(PIECE_UNIT));
        let start = depth.start + i64::from(piece) * len;
        (self.a.column_block(start..start + len), self.b.row_block(start..start + len))
    }
}

/// `partial` gets a tile of sums from each block that has a piece.
#[kernel(
    threads = E::THREADS,
    min_blocks = E::MIN_BLOCKS,
    for (T, E) in [
        (f32, Tensor128), (f32, Tensor64), (f32, Tensor32),
        (f64, Tensor128), (f64, Tensor64), (f64, Tensor32),
        (f32, Fma128<f32>), (f32, Fma64<f32>), (f32, Fma32<f32>),
        (f64, Fma64<f64>), (f64, Fma32<f64>)
    ]
)]
pub unsafe fn gemm<T: Real, E: Tile<T>>(product: Product<T>, plan: Plan, partial: GlobalMut<T>) {
    let mut sums = E::zero();
    let is_whole = block::index() < plan.whole_tiles;
    let (index, piece, pieces) = if is_whole {
        (block::index(), 0, 1)
    } else {
        // Neighbouring blocks take the same piece of different tiles, and so share operands.
        let split_tiles = ((thread::grid_dim_x() - plan.whole_tiles) / plan.pieces.max(1)).max(1);
        let rest = block::index() - plan.whole_tiles;
        (plan.whole_tiles + rest % split_tiles, rest / split_tiles, plan.pieces)
    };
    let tile = product.tile(plan.order, E::SIDE, index);
    if is_whole && tile.beta != T::ZERO {
        prefetch::<T, E>(tile.c);
    }
    let (a, b) = tile.piece(piece, pieces);
    sums.accumulate(shared::dynamic(), a, b);

    let (c, alpha, beta) = if is_whole {
        (tile.c, tile.alpha, tile.beta)
    } else {
        let (side, slot) = (i64::from(E::SIDE), (index - plan.whole_tiles) * pieces + piece);
        let data = partial.at(i64::from(slot) * side * side);
        (Window::new(data, [side, side], [side, 1]), T::ONE, T::ZERO)
    };
    sums.store(c, alpha, beta);
}

/// Has a row-major tile brought into the L2 cache while its sums are worked out.
unsafe fn prefetch<T: Real, E: Tile<T>>(c: Window<T>) {
    let line_len = CACHE_LINE_BYTES / size_of::<T>() as u32;
    let lines_in_row = E::SIDE / line_len;
    for pass in 0..(E::SIDE * lines_in_row).div_ceil(E::THREADS) {
        let line = pass * E::THREADS + thread::thread_idx_x();
        let (row, column) = ((line / lines_in_row).into(), (line % lines_in_row * line_len).into());
        if row < c.rows && column < c.columns {
            c.at(row, column).read_only().prefetch(0);
        }
    }
}

/// Finishes the tiles that were split. The grid is the blocks of a tile by those tiles.
#[kernel(threads = ADD_THREADS, for T in [f32, f64])]
pub unsafe fn add_pieces<T: Real>(product: Product<T>, plan: Plan, partial: Global<T>) {
    const IN_FLIGHT: usize = 16;
    let (split_tile, element) = (thread::block_idx_y(), grid::thread_index() as u32);
    let Product { c, alpha, beta, .. } =
        product.tile(plan.order, plan.side, plan.whole_tiles + split_tile);
    let (row, column) = ((element / plan.side).into(), (element % plan.side).into());
    if !c.stored_columns(row).contains(&column) {
        return;
    }
    let old = if beta == T::ZERO { T::ZERO } else { c.at(row, column).load(0) };
    let tile_len = plan.side * plan.side;
    let partial = partial.at(split_tile * plan.pieces * tile_len + element);
    let (mut sum, mut first) = (T::ZERO, 0);
    while first < plan.pieces {
        let values: [T; IN_FLIGHT] = core::array::from_fn(|i| {
            let piece = first + i as u32;
            if piece < plan.pieces { partial.load(piece * tile_len) } else { T::ZERO }
        });
        sum += values.iter().fold(T::ZERO, |sum, &value| sum + value);
        first += IN_FLIGHT as u32;
    }
    c.at(row, column).store(0, alpha.mul_add(sum, beta * old));
}
