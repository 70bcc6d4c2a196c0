//! The steps on a matrix that stays in global memory, in two launches each.
//!
//! The reflections of a [`Panel`] are put off, and then applied by matrix products. Until then a step reads the lower
//! triangle as it was, and corrects what it takes from it.

use warpmat_std::prelude::*;

use super::super::reflector::reflected;
use super::super::units::element;
use super::{Reduction, THREADS, advance};
use crate::Field;
use crate::array::{from_fn, in_batches};
use crate::linalg::products::Window;

/// That of a tile.
pub const SIDE: u32 = 64;
/// The rows that a block finishes.
pub const BAND: u32 = WARP_SIZE;
const TILE_THREADS: u32 = 256;
const TILE_WARPS: u32 = TILE_THREADS / WARP_SIZE;
const TILE_ROWS: usize = (SIDE / TILE_WARPS) as usize;
const TILE_COLUMNS: usize = (SIDE / WARP_SIZE) as usize;
const IN_FLIGHT: usize = 4;

/// One matrix at the step that reduces column `k`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Panel<T> {
    pub a: Window<T>,
    pub out: Reduction<T>,
    pub k: u32,
    /// The reflections that have been put off, which are those of the last steps.
    pub pending: u32,
    /// A row for the w of each, and one more.
    pub w: GlobalMut<T>,
    /// For each of them vᴴ and wᴴ times this step's v.
    pub overlaps: GlobalMut<T>,
    /// A row for each column of tiles. They add up to the matrix times this step's v.
    pub parts: GlobalMut<T>,
}

impl<T: Field> Panel<T> {
    /// The v and the w of a pending reflection, or after those of this step's.
    fn vectors(self, index: u32) -> [GlobalMut<T>; 2] {
        [
            self.out.reflector_before(self.k - self.pending + index),
            self.w.at(index * self.out.order),
        ]
    }

    fn part(self, tile: u32) -> GlobalMut<T> {
        self.parts.at(u64::from(tile) * u64::from(self.out.order))
    }

    fn tiles_across(self) -> u32 {
        self.out.order.div_ceil(SIDE) - self.k / SIDE
    }

    fn tiles(self) -> u32 {
        self.tiles_across() * (self.tiles_across() + 1) / 2
    }

    /// Those of [`multiply_triangle()`].
    pub fn blocks(self) -> usize {
        (2 * self.pending + self.tiles()) as usize
    }
}

/// Writes the overlaps, a block for each, and the parts, a block for each tile.
///
/// # Safety
/// The earlier steps must be done.
#[kernel(unlisted, threads = TILE_THREADS, min_blocks = if T::IS_COMPLEX { 1 } else { 3 })]
pub unsafe fn multiply_triangle<T: Field>(panel: Panel<T>) {
    let v = panel.vectors(panel.pending)[0].read_only();
    let Some(tile) = block::index().checked_sub(2 * panel.pending) else {
        let [earlier, w] = panel.vectors(block::index() / 2);
        let other = if block::index().is_multiple_of(2) { earlier } else { w };
        let (own, mut sum) =
            ((panel.k + thread::thread_idx_x(), panel.out.order, TILE_THREADS), T::ZERO);
        in_batches::<IN_FLIGHT, _>(
            own,
            |i| [other.load(i), v.load(i)],
            |_, [other, v]| {
                sum = sum.plus_product(other.conjugate(), v);
            },
        );
        let sum = block::reduce(sum, T::ZERO, T::plus);
        if thread::thread_idx_x() == 0 {
            panel.overlaps.store(block::index(), sum);
        }
        return;
    };
    // Going to and fro finds the end of the last step's tiles in the cache.
    let tile = if panel.k.is_multiple_of(2) { tile } else { panel.tiles() - 1 - tile };
    let row = (GpuFloat::sqrt(f64::from(8 * tile + 1)) as u32 - 1) / 2;
    multiply_tile(panel, v, [row, tile - row * (row + 1) / 2].map(|it| it + panel.k / SIDE));
}

/// Each element counts for its row, and below the diagonal for its column too.
///
/// # Safety
/// The block must call it, with a tile of the lower triangle.
unsafe fn multiply_tile<T: Field>(panel: Panel<T>, v: Global<T>, [down, across]: [u32; 2]) {
    const PITCH: u32 = WARP_SIZE + 1;
    let (of_rows, of_columns) = (shared![T; SIDE * PITCH], shared![T; TILE_WARPS * SIDE]);
    let (warp, lane, n) = (block::warp_index(), warp::lane_id(), panel.out.order);
    let (own_row, own_column) =
        (|i: usize| warp + i as u32 * TILE_WARPS, |j: usize| lane + j as u32 * WARP_SIZE);
    let (row, column) = (|i| down * SIDE + own_row(i), |j| across * SIDE + own_column(j));
    let elements: [[T; TILE_COLUMNS]; TILE_ROWS] = from_fn(|i| {
        let line = panel.a.element(row(i), 0).read_only();
        from_fn(|j| if column(j) <= row(i) && row(i) < n { line.load(column(j)) } else { T::ZERO })
    });
    let factors: [T; TILE_COLUMNS] = from_fn(|j| v.load(column(j).min(n - 1)));
    let mut sums = [T::ZERO; TILE_COLUMNS];
    for i in 0..TILE_ROWS {
        let (factor, mut sum) = (v.load(row(i).min(n - 1)), T::ZERO);
        for j in 0..TILE_COLUMNS {
            sum = sum.plus_product(elements[i][j], factors[j]);
            if column(j) < row(i) {
                sums[j] = sums[j].plus_product(elements[i][j].conjugate(), factor);
            }
        }
        of_rows.store(own_row(i) * PITCH + lane, sum);
    }
    (0..TILE_COLUMNS).for_each(|j| of_columns.store(warp * SIDE + own_column(j), sums[j]));
    block::sync();

    let line = thread::thread_idx_x();
    if line < SIDE {
        let of_row =
            (0..WARP_SIZE).fold(T::ZERO, |sum, i| sum.plus(of_rows.load(line * PITCH + i)));
        let of_column =
            (0..TILE_WARPS).fold(T::ZERO, |sum, i| sum.plus(of_columns.load(i * SIDE + line)));
        if down != across {
            panel.part(down).store(across * SIDE + line, of_column);
        }
        if down * SIDE + line < n {
            let sum = if down == across { of_row.plus(of_column) } else { of_row };
            panel.part(across).store(down * SIDE + line, sum);
        }
    }
}

/// Each block finds the product and the next column in a [`BAND`] of rows, and the last one advances.
///
/// # Safety
/// It must follow [`multiply_triangle()`], with a block for each band from row `k` on, and a counter.
#[kernel(unlisted, threads = THREADS, min_blocks = 1)]
pub unsafe fn finish_step<T: Field>(panel: Panel<T>, counter: GlobalMut<u32>) {
    const WARPS: u32 = THREADS / WARP_SIZE;
    let (k, n, warp) = (panel.k, panel.out.order, block::warp_index());
    let wanted_row = k + block::index() * BAND + warp::lane_id();
    let row = wanted_row.min(n - 1);
    let mut product = T::ZERO;
    let mut column = if warp == 0 { element(panel.a, row.into(), k.into()) } else { T::ZERO };
    let tiles = (k / SIDE + warp, n.div_ceil(SIDE), WARPS);
    in_batches::<IN_FLIGHT, _>(
        tiles,
        |tile| panel.part(tile).load(row),
        |_, part| product = product.plus(part),
    );
    let load = |index| {
        let (vectors, overlaps) = (panel.vectors(index), panel.overlaps.at(2 * index));
        [
            vectors.map(|it| it.load(row)),
            vectors.map(|it| it.load(k)),
            [overlaps.load(0), overlaps.load(1)],
        ]
    };
    in_batches::<{ IN_FLIGHT / 2 }, _>(
        (warp, panel.pending, WARPS),
        load,
        |_, [own, top, overlaps]| {
            product = product.minus_product(own[0], overlaps[1]).minus_product(own[1], overlaps[0]);
            column = reflected(column, own, top);
        },
    );

    let sums = shared![T; 2 * THREADS];
    sums.store(thread::thread_idx_x(), product);
    sums.store(THREADS + thread::thread_idx_x(), column);
    block::sync();
    let ([v, y], next) = (panel.vectors(panel.pending), panel.out.reflector_before(k + 1));
    if warp < 2 && wanted_row < n {
        let own = sums.at(warp * THREADS + warp::lane_id());
        let sum = (0..WARPS).fold(T::ZERO, |sum, i| sum.plus(own.load(i * WARP_SIZE)));
        if warp == 0 { y } else { next }.store(row, sum);
    }
    if grid::is_last_to_arrive(counter, thread::grid_dim_x()) {
        let found = advance::<T, IN_FLIGHT>([v, y, next], k, n);
        if thread::thread_idx_x() == 0 {
            panel.out.note(k, found);
        }
    }
}
