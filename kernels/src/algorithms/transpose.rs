//! Copies between layouts whose rows run different ways.
//!
//! Think of the source as matrices whose rows are dense, and of the target as the same matrices
//! with dense columns. A block reads one tile row by row into shared memory, and writes it out
//! column by column. The tile's shape is part of the plan: where one side of the matrix is short,
//! the other grows, so that a block always has a full load.

use warpmat_std::prelude::*;

use crate::{Indexer, Scalar};

pub const THREADS: u32 = 256;
/// The side of a square tile, tuned on an H100.
pub const SIDE: usize = 64;
pub const TILE_LEN: usize = SIDE * SIDE;
/// A tile in shared memory has an odd pitch, so that a column falls in different banks.
pub const PADDED_TILE_LEN: usize = TILE_LEN + 2 * SIDE;
const ITEMS: usize = TILE_LEN / THREADS as usize;

/// One side of the matrices.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Side {
    pub len: u64,
    pub target_stride: i64,
    pub source_stride: i64,
    pub tiles: Divisor,
    pub tile_len: Divisor,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TransposePlan {
    /// Offsets in the target and the source.
    pub matrices: Indexer<2>,
    pub rows: Side,
    pub columns: Side,
}

/// A block's stretch of one side.
#[derive(Clone, Copy)]
struct Stretch {
    start: i64,
    len: u32,
}

impl Side {
    fn stretch(&self, tile: u32) -> Stretch {
        let start = u64::from(tile) * self.tile_len.get();
        Stretch { start: start as i64, len: (self.len - start).min(self.tile_len.get()) as u32 }
    }
}

/// Moves the elements of this block's tile for which `is_wanted(row, column)` holds, `WIDTH` by one
/// access. A thread has `BATCH` loads in flight.
///
/// # Safety
/// The block must call it, with a block for each tile. The plan must describe both arrays, in tiles
/// that fit [`PADDED_TILE_LEN`]. For a width over 1, every run of that many must be dense, whole
/// and aligned.
unsafe fn move_tile<W: Scalar, const WIDTH: usize, const BATCH: usize>(
    plan: &TransposePlan,
    target: GlobalMut<W>,
    source: Global<W>,
    is_wanted: impl Fn(i64, i64) -> bool,
) {
    let TransposePlan { rows, columns, .. } = plan;
    let (rest, row_tile) = rows.tiles.div_rem_u32(block::index());
    let (matrix, column_tile) = columns.tiles.div_rem_u32(rest);
    let (down, across) = (rows.stretch(row_tile), columns.stretch(column_tile));
    let [to, from] = plan.matrices.offsets_u32(matrix);
    let target =
        target.at(to + down.start * rows.target_stride + across.start * columns.target_stride);
    let source =
        source.at(from + down.start * rows.source_stride + across.start * columns.source_stride);

    let (tile, pitch) = (shared![W; PADDED_TILE_LEN], columns.tile_len.get() as u32 | 1);
    let is_moved = |row: u32, column: u32| {
        row < down.len
            && column < across.len
            && is_wanted(down.start + i64::from(row), across.start + i64::from(column))
    };

    for_each_batch::<WIDTH, BATCH>(|places| {
        let cells = places.map(|place| columns.tile_len.div_rem_u32(place));
        let runs = cells.map(|(row, column)| match is_moved(row, column) {
            true => source.load_array(
                i64::from(row) * rows.source_stride + i64::from(column) * columns.source_stride,
            ),
            false => [W::ZERO; WIDTH],
        });
        for (&(row, column), run) in cells.iter().zip(&runs) {
            if row < down.len {
                (0..WIDTH).for_each(|i| tile.store(row * pitch + column + i as u32, run[i]));
            }
        }
    });
    block::sync();
    for_each_batch::<WIDTH, BATCH>(|places| {
        for &place in &places {
            let (column, row) = rows.tile_len.div_rem_u32(place);
            if is_moved(row, column) {
                let run: [W; WIDTH] =
                    core::array::from_fn(|i| tile.load((row + i as u32) * pitch + column));
                target.store_array(
                    i64::from(row) * rows.target_stride + i64::from(column) * columns.target_stride,
                    run,
                );
            }
        }
    });
}

/// Shows `visit` the places in the tile where this thread's runs start, a batch at a time.
fn for_each_batch<const WIDTH: usize, const BATCH: usize>(visit: impl Fn([u32; BATCH])) {
    for batch in 0..thread::opaque((ITEMS / WIDTH / BATCH) as u32) {
        let run = |i: usize| (batch * BATCH as u32 + i as u32) * THREADS + thread::thread_idx_x();
        visit(core::array::from_fn(|i| run(i) * WIDTH as u32));
    }
}

/// # Safety
/// As for `move_tile`.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn transpose_tiles<W: Scalar, const WIDTH: usize>(
    plan: TransposePlan,
    target: GlobalMut<W>,
    source: Global<W>,
) {
    match WIDTH {
        4 => move_tile::<W, WIDTH, 4>(&plan, target, source, |_, _| true),
        _ => move_tile::<W, WIDTH, 8>(&plan, target, source, |_, _| true),
    }
}

/// Moves only what lies above the diagonal, or only what lies below. The target may be the
/// source's transpose, since no element is then both read and written.
///
/// # Safety
/// As for `move_tile`.
#[kernel(unlisted, threads = THREADS, min_blocks = if size_of::<W>() == 1 { 4 } else { 0 })]
pub unsafe fn mirror_triangle<W: Scalar>(
    plan: TransposePlan,
    target: GlobalMut<W>,
    source: Global<W>,
    is_upper: bool,
) {
    move_tile::<W, 1, 8>(
        &plan,
        target,
        source,
        |row, column| if is_upper { row < column } else { row > column },
    );
}
