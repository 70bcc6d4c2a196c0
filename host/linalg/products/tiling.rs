//! Chooses the tile for a product, and how far to split it, by estimating the time of each choice.

use warpmat_kernels::linalg::products::TileOrder;
use warpmat_kernels::linalg::products::gemm::{GemmPlan, Product};
use warpmat_std::Divisor;

use crate::Float;

/// What a tile costs, in microseconds on an H100.
#[derive(Clone, Copy)]
pub(super) struct TileCost {
    pub side: u32,
    /// Blocks that share a multiprocessor.
    pub resident: u64,
    /// For each term of the sums, on a busy multiprocessor.
    pub per_term: f64,
    /// The same for a block that runs alone, and so waits for memory.
    pub per_term_alone: f64,
    /// For starting, and for storing the sums.
    pub fixed: f64,
}

/// The launch that adds the pieces, in microseconds on an H100.
const ADDING_PIECES: f64 = 4.0;
/// What it takes more for each element of a piece.
const ADDING_AN_ELEMENT: f64 = 3e-6;
const SHORTEST_PIECE: u64 = 64;

/// A way to run a product.
pub(super) struct Tiling {
    pub plan: GemmPlan,
    pub split_tiles: usize,
    pub microseconds: f64,
}

impl Tiling {
    /// The quickest way with this tile. No more pieces are made than run at once, which bounds
    /// the scratch.
    pub fn new<T: Float>(product: &Product<T>, cost: TileCost, multiprocessors: usize) -> Self {
        let Product { a, b, c, .. } = *product;
        let (side, multiprocessors) = (cost.side, multiprocessors as u64);
        let order = TileOrder::new(side, a, b, c);
        let (tiles, depth) = (order.tiles() * c.count as u64, a.columns as u64);
        let time = |blocks: u64, depth: u64| {
            let turns = blocks.div_ceil(multiprocessors);
            let waves = turns.div_ceil(cost.resident) as f64;
            let per_term = (turns as f64 * cost.per_term).max(waves * cost.per_term_alone);
            depth as f64 * per_term + waves * cost.fixed
        };
        let plan = |split_tiles: u64, pieces: u64| GemmPlan {
            order,
            side,
            tiles_per_matrix: Divisor::new(order.tiles()),
            whole_tiles: (tiles - split_tiles) as u32,
            split_tiles: Divisor::new(split_tiles),
            pieces: Divisor::new(pieces),
        };
        let unsplit = Self { plan: plan(0, 1), split_tiles: 0, microseconds: time(tiles, depth) };

        let at_once = multiprocessors * cost.resident;
        let split_tiles = tiles % at_once;
        let whole_tiles = tiles - split_tiles;
        let pieces = (at_once / split_tiles.max(1)).min(depth / SHORTEST_PIECE);
        if split_tiles == 0 || pieces < 2 {
            return unsplit;
        }
        let microseconds = time(whole_tiles, depth)
            + time(split_tiles * pieces, depth.div_ceil(pieces))
            + ADDING_PIECES
            + ADDING_AN_ELEMENT * (split_tiles * pieces * u64::from(side * side)) as f64;
        let plan = plan(split_tiles, pieces);
        let split = Self { plan, split_tiles: split_tiles as usize, microseconds };
        if split.microseconds < unsplit.microseconds { split } else { unsplit }
    }

    pub fn pieces(&self) -> usize {
        self.split_tiles * self.plan.pieces.get() as usize
    }
}
