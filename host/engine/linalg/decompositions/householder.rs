//! QR by reflections: panels by one kernel, and the columns after them by products.
//!
//! Stored as they are, the reflectors V of a block make Q = I - V T Vᴴ, where T is the inverse of the unit upper
//! triangle of Vᴴ V.

use std::ops::Range;

use warpmat_kernels::Value;
use warpmat_kernels::linalg::decompositions::qr_panel::{
    COLUMNS_PER_LANE, HELD_ROWS, MAX_WIDTH, Panel, THREADS, boxes, reflect_panel,
};
use warpmat_kernels::linalg::products::Mailboxes;
use warpmat_std::GlobalMut;

use super::super::{Part, Window, gemm, solve, window};
use super::{Batch, Call, Matrices, block_size, sizes};
use crate::device::{Grid, Limits, Scratch};
use crate::engine::Shipped;
use crate::{Device, Field, Float, Result};

/// So many reflectors are applied together. More make deeper products, but a longer solve between them.
const BLOCK: i64 = 256;
/// A panel is narrowed down to this, so that registers hold it or less of it is streamed.
const NARROW_PANEL: usize = 16;

/// What reflectors are applied for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Product {
    Q,
    /// The same, with an upper triangle, whose zeros are skipped.
    QTimesTriangle,
    Adjoint,
}

/// Overwrites matrices that are not wide with their reflectors. Returns R, whose diagonal is not negative, and as a
/// column the signs that its rows were multiplied by for that.
pub(crate) fn factor<T: Float>(
    call: &Call,
    a: &mut Batch<T>,
) -> Result<(Matrices<T>, Matrices<T>)> {
    let [count, rows, columns] = sizes(a);
    assert!(rows >= columns);
    let (dev, r) = (&call.device, call.device.zeros([count, columns, columns])?);
    // SAFETY: each panel writes its signs.
    let mut signs = unsafe { call.uninit([count, columns, 1]) }?;
    if !a.is_empty() {
        let plan = PanelPlan::new(count, rows, dev.limits());
        Factoring { dev, a: window(a), r: window(&r), signs: signs.data_mut(), plan }
            .factor(0..columns as i64)?;
    }
    Ok((r, signs))
}

/// Multiplies `c` by what the reflectors in the columns of `v` make, each of which is zero above the diagonal.
pub(crate) fn apply<T: Field>(v: &Batch<T>, product: Product, c: &mut Batch<T>) -> Result<()> {
    assert_eq!(v.shape()[..2], c.shape()[..2]);
    let (dev, v, c) = (v.device(), window(v), window(c));
    let block = (c.columns as u64).next_power_of_two().clamp(MAX_WIDTH.into(), BLOCK as u64) as i64;
    let mut starts = Vec::from_iter((0..v.columns).step_by(block as usize));
    if product != Product::Adjoint {
        starts.reverse();
    }
    starts.into_iter().try_for_each(|start| {
        let first_column = if product == Product::QTimesTriangle { start } else { 0 };
        let (v, c) = (
            v.block(start..v.rows, start..start + block),
            c.block(start..c.rows, first_column..c.columns),
        );
        // SAFETY: the rows agree, and the borrows keep the two apart.
        unsafe { apply_block(dev, v, product, c) }
    })
}

/// # Safety
/// `v` and the writable `c` must lie apart on `dev`, with as many matrices and rows.
unsafe fn apply_block<T: Field>(
    dev: &Device,
    v: Window<T>,
    product: Product,
    c: Window<T>,
) -> Result<()> {
    if c.is_empty() {
        return Ok(());
    }
    let (width, pitch) = (v.columns, v.columns + c.columns);
    let scratch = Scratch::new(dev, (v.count * width * pitch) as usize)?;
    let both =
        Window::new(scratch.ptr_mut(), [width, pitch], [pitch, 1]).batched(v.count, width * pitch);
    let (gram, multiples) = (both.column_block(0..width), both.column_block(width..pitch));
    let part = if product == Product::Adjoint { Part::UNIT_LOWER } else { Part::UNIT_UPPER };
    let (one, zero) = (T::Modulus::ONE, T::Modulus::ZERO);
    // SAFETY: the two parts of the scratch lie apart, and are written first; the caller vouches for the rest.
    unsafe {
        if c.data.address() == v.at(0, width).address()
            && [c.row_stride, c.column_stride, c.batch_stride]
                == [v.row_stride, v.column_stride, v.batch_stride]
        {
            gemm(dev, one, v.adjoint(), Window { columns: pitch, ..v }, zero, both)?;
        } else {
            gemm(dev, one, v.adjoint(), v, zero, gram)?;
            gemm(dev, one, v.adjoint(), c, zero, multiples)?;
        }
        solve(dev, gram.only(part), multiples)?;
        gemm(dev, -one, v, multiples, one, c)
    }
}

/// How panels are spread over blocks, which must all run at once if they share a matrix.
#[derive(Clone, Copy)]
pub(crate) struct PanelPlan {
    most_blocks: usize,
    width: usize,
}

impl PanelPlan {
    pub fn new(matrices: usize, rows: usize, limits: Limits) -> Self {
        let most_blocks = (limits.multiprocessors / matrices.max(1)).max(1);
        let mut width = MAX_WIDTH as usize;
        while width > NARROW_PANEL && rows > most_blocks * held_rows(width) {
            width /= 2;
        }
        Self { most_blocks, width }
    }

    pub fn is_narrowed(self) -> bool {
        self.width < MAX_WIDTH as usize
    }

    /// The blocks of one matrix, and their threads.
    fn spread(self, height: usize, width: usize) -> (usize, u32) {
        let threads = (height.div_ceil(HELD_ROWS) * lanes(width)).next_power_of_two();
        (height.div_ceil(held_rows(width)).min(self.most_blocks), block_size(threads, THREADS))
    }
}

fn lanes(width: usize) -> usize {
    width.div_ceil(COLUMNS_PER_LANE).next_power_of_two()
}

/// Those of a panel that the registers of a block hold.
fn held_rows(width: usize) -> usize {
    THREADS as usize / lanes(width) * HELD_ROWS
}

/// One call of [`factor`], which holds the memory.
struct Factoring<'a, T> {
    dev: &'a Device,
    a: Window<T>,
    r: Window<T>,
    signs: GlobalMut<T>,
    plan: PanelPlan,
}

impl<T: Float> Factoring<'_, T> {
    /// Factors these columns, which the earlier ones have been applied to.
    fn factor(&self, Range { mut start, end }: Range<i64>) -> Result<()> {
        while end - start > self.plan.width as i64 {
            let middle = start + BLOCK.min(((end - start) as u64).next_power_of_two() as i64 / 2);
            self.factor(start..middle)?;
            let [v, rest] = [start..middle, middle..end]
                .map(|columns| self.a.block(start..self.a.rows, columns));
            // SAFETY: the two blocks lie apart.
            unsafe { apply_block(self.dev, v, Product::Adjoint, rest) }?;
            start = middle;
        }
        self.factor_panel(start..end)
    }

    fn factor_panel(&self, columns: Range<i64>) -> Result<()> {
        let (start, count) = (columns.start, self.a.count as usize);
        let (a, r) = (self.a.column_block(columns.clone()), self.r.column_block(columns));
        let (blocks, threads) = self.plan.spread((a.rows - start) as usize, a.columns as usize);
        let words =
            Scratch::filled(self.dev, if blocks > 1 { count * boxes(blocks) } else { 0 }, 0)?;
        let grid = Grid::of_blocks(count * blocks, threads);
        let grid = if blocks > 1 { grid.cooperative() } else { grid };
        let (lanes, blocks_per_matrix) = (lanes(a.columns as usize) as u32, blocks as u32);
        let panel =
            Panel { a, r, signs: self.signs, start: start as u32, lanes, blocks_per_matrix };
        // SAFETY: blocks that share a matrix have all their threads, and empty boxes.
        unsafe {
            self.dev.launch(
                reflect_panel::<T>::kernel(),
                grid,
                (panel, Mailboxes::new(words.ptr_mut())),
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_blocks_that_share_a_panel_are_whole_and_fit_the_card() {
        for limits in Limits::of_all_cards() {
            for (matrices, rows) in [(1, 3), (1, 129), (3, 4097), (1, 1 << 24), (500, 1000)] {
                let plan = PanelPlan::new(matrices, rows, limits);
                for width in 1..=plan.width {
                    let (blocks, threads) = plan.spread(rows, width);
                    assert!(
                        blocks == 1
                            || (threads == THREADS && matrices * blocks <= limits.multiprocessors)
                    );
                }
            }
        }
    }
}
