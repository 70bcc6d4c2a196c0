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
        let order = TileOrder::new([side; 2], a, b, c);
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

#[cfg(test)]
mod tests {
    use warpmat_std::GlobalMut;

    use super::super::Window;
    use super::*;
    use crate::device::Limits;

    const COST: TileCost =
        TileCost { side: 64, resident: 3, per_term: 0.02, per_term_alone: 0.03, fixed: 4.0 };

    fn tiling(side: i64, depth: i64, limits: Limits) -> Tiling {
        let dense = |rows, columns| {
            Window::<f64>::new(GlobalMut::from_address(0), [rows, columns], [columns, 1])
        };
        let (a, b, c) = (dense(side, depth), dense(depth, side), dense(side, side));
        Tiling::new(&Product { a, b, c, alpha: 1.0, beta: 0.0 }, COST, limits.multiprocessors)
    }

    #[test]
    fn each_tile_is_whole_or_split_and_the_parts_run_at_once() {
        for limits in Limits::of_all_cards() {
            for (side, depth) in [(64, 10), (64, 1 << 20), (1000, 1000), (4097, 300)] {
                let tiling = tiling(side, depth, limits);
                let tiles = (side as usize).div_ceil(64).pow(2);
                assert_eq!(tiling.plan.whole_tiles as usize + tiling.split_tiles, tiles);
                assert!(tiling.pieces() <= 3 * limits.multiprocessors);
            }
            assert_eq!(tiling(64, 1 << 20, limits).pieces(), 3 * limits.multiprocessors);
        }
    }
}
