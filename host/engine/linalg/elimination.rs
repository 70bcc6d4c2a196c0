//! LU in place: a panel, its interchanges in the other columns, then a solve and a product.

use std::ops::Range;

use warpmat_kernels::Value;
use warpmat_kernels::linalg::factors::determinant::Teams;
use warpmat_kernels::linalg::factors::lu_panel::{
    self, MAX_WIDTH, Move, Panel, Pivoting, eliminate_panel,
};
use warpmat_kernels::linalg::factors::lu_small::{self, Goal, eliminate_small};
use warpmat_kernels::linalg::factors::permute::{STRIP, move_rows};
use warpmat_kernels::linalg::factors::{Exchange, Status};

use super::square::Square;
use super::tuning::{
    LU_ELEMENTS_PER_BLOCK, LU_NARROW_PANEL, LU_ROWS_ALONE, LU_ROWS_PER_BLOCK, first_step,
};
use super::verdict::{Check, Verdict};
use super::{Part, Window, gemm, solve, window};
use crate::device::{Grid, Limits, Scratch};
use crate::engine::Shipped;
use crate::{Array, ArrayRef, Device, Field, Result};

pub(crate) struct Interchanges {
    pub permutation: Array<i64>,
    /// How many there were in each matrix.
    pub swaps: Array<u32>,
}

/// Overwrites the matrices with their factors. The verdict is on the pivots.
pub(crate) fn eliminate<T: Field>(
    square: Square,
    a: &mut ArrayRef<T>,
) -> Result<(Interchanges, Verdict)> {
    let dev = a.device();
    let verdict = Verdict::new(dev, square)?;
    // SAFETY: the elimination writes every element.
    let mut permutation = unsafe { Array::uninit(square.op, dev, &square.vectors()) }?;
    let mut swaps = dev.zeros(&[square.matrices()])?;
    if !square.is_empty() {
        let pivoting = Pivoting { origins: permutation.data_mut(), swaps: swaps.data_mut() };
        // SAFETY: the matrices are square and held mutably, and the rest was made for them.
        unsafe { factor(dev, window(a), pivoting, verdict.status(Check::Pivots)) }?;
    }
    Ok((Interchanges { permutation, swaps }, verdict))
}

/// Factors `a`, and writes all of `pivoting`.
///
/// # Safety
/// `a` must be writable square matrices on `dev`, not empty, with `pivoting` and `status` to match.
unsafe fn factor<T: Field>(
    dev: &Device,
    a: Window<T>,
    pivoting: Pivoting,
    status: Status,
) -> Result<()> {
    let (matrices, order) = (a.count as usize, a.rows as usize);
    if order <= lu_small::MAX_ORDER {
        // SAFETY: as the caller promises.
        return unsafe { factor_small(dev, a, Goal::Factors(pivoting), status) };
    }
    let plan = PanelPlan::new(matrices, order, dev.limits(), lu_panel::shared_bytes::<T>);
    let moves = Scratch::new(dev, matrices * 2 * MAX_WIDTH as usize)?;
    let is_shared = plan.panel(0, plan.width).blocks_per_matrix > 1;
    let boxes = Scratch::filled(dev, if is_shared { Exchange::LEN } else { 0 }, 0)?;
    Elimination { dev, a, plan, pivoting, status, moves, boxes, round: 1 }.factor_columns(0..a.rows)
}

/// Writes all that `goal` points to.
///
/// # Safety
/// `a` must be square matrices on `dev` that a team holds, with `goal` and `status` to match.
pub(crate) unsafe fn factor_small<T: Field>(
    dev: &Device,
    a: Window<T>,
    goal: Goal<T>,
    status: Status,
) -> Result<()> {
    let teams = Teams::new(a.count as usize, a.rows as usize);
    let bytes = lu_small::shared_bytes(a.rows as usize, &goal);
    let grid = Grid::from(teams.blocks(lu_small::THREADS)).shared_bytes(bytes);
    // SAFETY: as the caller promises.
    unsafe { dev.launch(eliminate_small::<T>::kernel(), grid, (a, teams, goal, status)) }
}

/// How panels are spread over blocks, which must hold them in shared memory and run all at once.
#[derive(Clone, Copy)]
struct PanelPlan {
    order: usize,
    width: usize,
    /// The most rows of that width that a block holds.
    capacity: usize,
    /// The most blocks in a cooperative launch, and for one matrix.
    resident: usize,
    most_blocks: usize,
}

impl PanelPlan {
    fn new(
        matrices: usize,
        order: usize,
        limits: Limits,
        bytes: fn(usize, usize) -> usize,
    ) -> Self {
        let capacity =
            |width| (limits.shared_bytes - bytes(0, width)) / (bytes(1, width) - bytes(0, width));
        let resident = limits.multiprocessors.min(Exchange::MAX_BLOCKS);
        let most_blocks =
            (resident / matrices).max(order.div_ceil(capacity(LU_NARROW_PANEL))).min(resident);
        let mut width = MAX_WIDTH as usize;
        while width > LU_NARROW_PANEL && width * order.div_ceil(resident) > LU_ELEMENTS_PER_BLOCK {
            width /= 2;
        }
        while width > 1 && capacity(width.min(order)) < order.div_ceil(most_blocks) {
            width /= 2;
        }
        width = width.min(order);
        Self { order, width, capacity: capacity(width), resident, most_blocks }
    }

    fn panel(self, start: usize, width: usize) -> Panel {
        let height = self.order - start;
        let wanted = if height <= LU_ROWS_ALONE { height } else { LU_ROWS_PER_BLOCK };
        let rows = wanted.min(self.capacity).max(height.div_ceil(self.most_blocks));
        Panel {
            width: width as u32,
            height: height as u32,
            start: start as u32,
            rows_per_block: rows as u32,
            blocks_per_matrix: height.div_ceil(rows) as u32,
        }
    }
}

/// One call of [`factor`], whose caller vouches for the memory.
struct Elimination<'a, T> {
    dev: &'a Device,
    a: Window<T>,
    plan: PanelPlan,
    pivoting: Pivoting,
    status: Status,
    moves: Scratch<Move>,
    boxes: Scratch<u64>,
    /// The first that the boxes have not seen.
    round: u32,
}

impl<T: Field> Elimination<'_, T> {
    /// Factors these columns, which the earlier ones have been applied to.
    fn factor_columns(&mut self, Range { mut start, end }: Range<i64>) -> Result<()> {
        let (a, width) = (self.a, self.plan.width as i64);
        while end - start > width {
            let middle = start + first_step(end - start, width);
            self.factor_columns(start..middle)?;
            let [diagonal, beside] =
                [start..middle, middle..end].map(|columns| a.block(start..middle, columns));
            let [below, rest] =
                [start..middle, middle..end].map(|columns| a.block(middle..a.rows, columns));
            // SAFETY: the four blocks lie apart.
            unsafe {
                solve(self.dev, diagonal.only(Part::UNIT_LOWER), beside)?;
                gemm(self.dev, -T::Modulus::ONE, below, beside, T::Modulus::ONE, rest)?;
            }
            start = middle;
        }
        let panel = self.plan.panel(start as usize, (end - start) as usize);
        self.factor_panel(panel)?;
        self.move_rows(panel)
    }

    fn factor_panel(&mut self, panel: Panel) -> Result<()> {
        let (matrices, blocks) = (self.a.count as usize, panel.blocks_per_matrix as usize);
        let at_once = if blocks == 1 { matrices } else { self.plan.resident / blocks };
        let rest = panel.start.into()..self.a.rows;
        let bytes =
            lu_panel::shared_bytes::<T>(panel.rows_per_block as usize, panel.width as usize);
        for first in (0..matrices).step_by(at_once) {
            let grid = Grid::from(at_once.min(matrices - first) * blocks).shared_bytes(bytes);
            let grid = if blocks == 1 { grid } else { grid.cooperative() };
            let Pivoting { origins, swaps } = self.pivoting;
            let arguments = (
                self.a.of_batch(first as i64).block(rest.clone(), rest.clone()),
                panel,
                Pivoting { origins: origins.at(first * self.plan.order), swaps: swaps.at(first) },
                self.moves.ptr_mut().at(first * 2 * MAX_WIDTH as usize),
                Exchange { boxes: self.boxes.ptr_mut(), round: self.round },
                self.status.starting_at(first, panel.start as usize),
            );
            // SAFETY: the blocks cover the panel, and their rounds are new to the boxes.
            unsafe { self.dev.launch(eliminate_panel::<T>::kernel(), grid, arguments) }?;
            self.round += panel.width;
        }
        Ok(())
    }

    fn move_rows(&self, panel: Panel) -> Result<()> {
        let strips = (self.plan.order as u32 - panel.width).div_ceil(STRIP);
        let arguments = (self.a, panel, self.moves.ptr(), strips);
        let blocks = self.a.count as usize * strips as usize;
        // SAFETY: the panel has just listed the moves, and the strips cover the other columns.
        unsafe { self.dev.launch(move_rows::<T>::kernel(), blocks, arguments) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Complex;

    #[test]
    fn a_card_with_few_multiprocessors_gets_narrower_panels() {
        let width = |limits| PanelPlan::new(1, 3000, limits, lu_panel::shared_bytes::<f32>).width;
        assert_eq!(Limits::of_three_sizes().map(width), [2, 64, 128]);
    }

    #[test]
    fn the_blocks_of_a_panel_fit_the_card_together() {
        for bytes in [lu_panel::shared_bytes::<f32>, lu_panel::shared_bytes::<Complex<f64>>] {
            for limits in Limits::of_all_cards() {
                for (matrices, order) in [(1, 33), (1, 193), (1, 2000), (7, 500), (5000, 64)] {
                    let plan = PanelPlan::new(matrices, order, limits, bytes);
                    let panel = plan.panel(0, plan.width);
                    let (rows, blocks) =
                        (panel.rows_per_block as usize, panel.blocks_per_matrix as usize);
                    assert!(rows * blocks >= order && blocks <= limits.multiprocessors);
                    assert!(
                        bytes(rows, plan.width) <= limits.shared_bytes,
                        "{order} rows on {limits:?}"
                    );
                }
            }
        }
    }
}
