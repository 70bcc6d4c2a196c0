//! Plans copies that go through tiles, because the two arrays are dense along different axes.

use warpmat_kernels::algorithms::transpose::{
    PADDED_TILE_LEN, SIDE, Side, TILE_LEN, TransposePlan, mirror_triangle, transpose_tiles,
};
use warpmat_std::Divisor;

use super::words::with_word;
use crate::engine::{SECTOR_BYTES, Shipped};
use crate::layout::{JointAxis, Layout, Walk};
use crate::{Array, ArrayRef, Element, Result, Storable, Triangle};

/// A smaller matrix would leave most of a block idle.
const MIN_MATRIX_LEN: usize = TILE_LEN / 8;
/// The long side of a tile is a multiple of this, which keeps its runs aligned to cache lines.
const LONG_SIDE_STEP: usize = 32;

/// Strides come in the order target, source.
pub(super) struct Tiling {
    matrices: Walk<2>,
    /// Along this axis the target is densest.
    rows: JointAxis<2>,
    /// Along this one, the source.
    columns: JointAxis<2>,
}

impl Tiling {
    /// `None` if a plain copy is as good.
    pub fn new(target: &Layout, source: &Layout) -> Option<Self> {
        let (outer, rows) = Walk::new([target, source]).in_memory_order().split_inner();
        let source_step = |(_, strides): JointAxis<2>| strides[1].unsigned_abs();
        let moving = outer.axes().enumerate().filter(|&(_, axis)| source_step(axis) > 0);
        let (position, columns) = moving.min_by_key(|&(_, axis)| source_step(axis))?;
        let matrices = Walk::from_axes(
            outer.axes().enumerate().filter(|&(other, _)| other != position).map(|(_, axis)| axis),
        );
        let is_worth_it =
            source_step(columns) < source_step(rows) && rows.0 * columns.0 >= MIN_MATRIX_LEN;
        is_worth_it.then_some(Self { matrices, rows, columns })
    }

    /// The rows and columns of a tile.
    fn tile(&self, is_tall: bool) -> (usize, usize) {
        let round = |len: usize| len / LONG_SIDE_STEP * LONG_SIDE_STEP;
        match (self.rows.0, self.columns.0) {
            (_, columns @ ..SIDE) => {
                (round((TILE_LEN / columns).min(PADDED_TILE_LEN / (columns | 1))), columns)
            }
            (rows @ ..SIDE, _) => (rows, round((TILE_LEN / rows).min(PADDED_TILE_LEN / rows - 1))),
            _ if is_tall => (2 * SIDE, SIDE / 2),
            _ => (SIDE, SIDE),
        }
    }

    /// The plan, and its number of blocks.
    fn plan(&self, is_tall: bool) -> (TransposePlan, usize) {
        let side = |(len, [target, source]): JointAxis<2>, tile_len: usize| Side {
            len: len as u64,
            target_stride: target as i64,
            source_stride: source as i64,
            tiles: Divisor::new(len.div_ceil(tile_len) as u64),
            tile_len: Divisor::new(tile_len as u64),
        };
        let tile = self.tile(is_tall);
        let (rows, columns) = (side(self.rows, tile.0), side(self.columns, tile.1));
        let blocks = self.matrices.size() * (rows.tiles.get() * columns.tiles.get()) as usize;
        (TransposePlan { matrices: self.matrices.indexer(), rows, columns }, blocks)
    }

    /// Whether both arrays fall into dense, aligned runs of `width`, given that they start on one.
    fn has_runs_of(&self, width: usize) -> bool {
        let ((rows, [row_step, source_pitch]), (columns, [target_pitch, column_step])) =
            (self.rows, self.columns);
        let mut strides = self
            .matrices
            .axes()
            .flat_map(|(_, strides)| strides)
            .chain([source_pitch, target_pitch]);
        (row_step, column_step) == (1, 1)
            && (rows | columns).is_multiple_of(width)
            && strides.all(|stride| stride.unsigned_abs().is_multiple_of(width))
    }

    /// # Safety
    /// The tiling must be of these arrays.
    pub unsafe fn launch<W: Element>(
        &self,
        target: &mut ArrayRef<W>,
        source: &ArrayRef<W>,
    ) -> Result<()> {
        let (width, wide) = if const { size_of::<W>() == size_of::<u64>() } {
            (2, transpose_tiles::<W, 2>::kernel())
        } else {
            (4, transpose_tiles::<W, 4>::kernel())
        };
        let (to, from, run_bytes) = (target.data_mut(), source.data(), width * size_of::<W>());
        let is_wide =
            self.has_runs_of(width) && to.is_aligned_to(run_bytes) && from.is_aligned_to(run_bytes);
        // A sector that two blocks write is slow, and a tall tile has half as many. Columns of
        // 8-byte elements are long enough as they are.
        let target_pitch = self.columns.1[0].unsigned_abs() * size_of::<W>();
        let is_tall = size_of::<W>() < 8
            && !(to.is_aligned_to(SECTOR_BYTES) && target_pitch.is_multiple_of(SECTOR_BYTES));
        let (kernel, (plan, blocks)) =
            (if is_wide { wide } else { transpose_tiles::<W, 1>::kernel() }, self.plan(is_tall));
        // SAFETY: as the caller promises.
        unsafe { source.device().launch(kernel, blocks, (plan, to, from)) }
    }
}

impl<T: Storable, R> ArrayRef<T, R> {
    /// A row-major copy, if this is a transpose, and so large that tiles repay their launch.
    pub(crate) fn untransposed(&self) -> Result<Option<Array<T>>> {
        let is_large = self.size() >= TILE_LEN * self.device().limits().multiprocessors;
        let rows = Layout::row_major("try_clone", self.shape())?;
        let pays = is_large && Tiling::new(&rows, self.layout()).is_some();
        pays.then(|| self.any_rank().try_clone()).transpose()
    }

    /// Copies one triangle onto the other, in each square matrix of the last two axes.
    pub(crate) fn mirror(&mut self, triangle: Triangle) -> Result<()> {
        let mut axes = self.layout().axes();
        let (Some((n, across)), Some((_, down))) = (axes.next_back(), axes.next_back()) else {
            unreachable!("a matrix has two axes");
        };
        let matrices = Walk::from_axes(axes.map(|(len, stride)| (len, [stride; 2])));
        if self.is_empty() {
            return Ok(());
        }
        // The tiles run along the denser axis, which swaps the triangles if that is the first.
        let is_by_rows = across.abs() <= down.abs();
        let (sparse, dense) = if is_by_rows { (down, across) } else { (across, down) };
        let (plan, blocks) =
            Tiling { matrices, rows: (n, [dense, sparse]), columns: (n, [sparse, dense]) }
                .plan(false);
        let is_upper = (triangle == Triangle::Upper) == is_by_rows;
        with_word!(T, W => if const { size_of::<T>() == size_of::<W>() } {
            let arguments = (plan, self.data_mut().cast(), self.data().cast(), is_upper);
            // SAFETY: the plan is from each matrix to its own transpose, which this kernel allows.
            unsafe { self.device().launch(mirror_triangle::<W>::kernel(), blocks, arguments) }
        } else {
            (0..size_of::<T>() / size_of::<W>()).try_for_each(|it| self.part_mut::<W>(it).mirror(triangle))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tile_fits_shared_memory() {
        for (rows, columns) in (2..=2 * SIDE).flat_map(|short| [(short, 5000), (5000, short)]) {
            let [target, source] = [[1, rows], [columns, 1]].map(|[down, across]| {
                Layout::from_axes(0, [(rows, down as isize), (columns, across as isize)])
            });
            let tiling = Tiling::new(&target, &source).expect("a transpose goes through tiles");
            for (height, width) in [false, true].map(|is_tall| tiling.tile(is_tall)) {
                assert!(height * width <= TILE_LEN && height * (width | 1) <= PADDED_TILE_LEN);
                assert!(height * width >= TILE_LEN / 2, "{rows} x {columns} leaves a block idle");
            }
            assert!(Tiling::new(&source, &source).is_none());
        }
    }
}
