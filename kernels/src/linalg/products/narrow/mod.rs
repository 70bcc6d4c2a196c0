//! `c = alpha a b + beta c` for floats of 16 bits, on tensor cores, with sums of `f32`.
//!
//! A block takes a tile of `c`. Slices of both factors stream through a ring of stages in shared memory,
//! and each warp keeps the sums of its own part of the tile in registers.

mod large;
mod small;
mod swizzled;

use core::array::from_fn;

pub use large::LargeTile;
pub use small::SmallTile;
use swizzled::{DEPTH, Feed, PACK, QUAD};
use warpmat_std::mma::Narrow;
use warpmat_std::prelude::*;

use super::{MAX_DEPTH, Submatrix, TileOrder, Window};
use crate::{Floating, Scalar};

pub const RUN: usize = PACK as usize;

pub trait NarrowTile: 'static {
    const SHAPE: [u32; 2];
    const THREADS: u32;
    const MIN_BLOCKS: u32;
    const SHARED_BYTES: usize;
    const STAGE_LEN: u32 = (Self::SHAPE[0] + Self::SHAPE[1]) * DEPTH;

    /// Gives `store` each strip of `a b^T` that this warp has summed, after the place where it starts.
    /// A strip is 16 rows, in blocks of 8 columns that are spread as [`warpmat_std::mma`] spreads `c`.
    ///
    /// # Safety
    /// The block must call it, with factors as for [`multiply_narrow()`].
    unsafe fn multiply<T: Narrow, const IS_ROW_MAJOR: bool>(
        a: Submatrix<T>,
        b: Submatrix<T>,
        store: impl Fn([u32; 2], &[[f32; 4]]),
    );
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct NarrowProduct<T> {
    pub a: Window<T>,
    pub b: Window<T>,
    pub c: Window<T>,
    pub alpha: f32,
    pub beta: f32,
    pub order: TileOrder,
    pub tiles_per_matrix: Divisor,
}

/// `IS_ROW_MAJOR` is said of `b`. `a` always is.
///
/// # Safety
/// The windows must describe matrices of matching shapes, and the factors be made of whole, aligned
/// runs of [`RUN`]. There must be a block for each tile of `E`, with its `SHARED_BYTES`.
#[kernel(unlisted, threads = E::THREADS, min_blocks = E::MIN_BLOCKS)]
pub unsafe fn multiply_narrow<T: Narrow + Floating, E: NarrowTile, const IS_ROW_MAJOR: bool>(
    product: NarrowProduct<T>,
) {
    let (matrix, tile) = product.tiles_per_matrix.div_rem_u32(block::index());
    let (place, shape) = (product.order.place(tile), E::SHAPE.map(i64::from));
    let [row, column] = from_fn(|axis| i64::from(place[axis]) * shape[axis]);
    let [a, b, c] = [product.a, product.b.t(), product.c].map(|all| all.of_batch(matrix.into()));
    let a = Submatrix::new(a, [row, 0], [shape[0], MAX_DEPTH]);
    let b = Submatrix::new(b, [column, 0], [shape[1], MAX_DEPTH]);
    let c = Submatrix::new(c, [row, column], shape);
    let store = |corner, sums: &[_]| store(sums, c, corner, [product.alpha, product.beta]);
    // The rows of this `b` are the columns of the factor.
    match IS_ROW_MAJOR {
        true => E::multiply::<T, false>(a, b, store),
        false => E::multiply::<T, true>(a, b, store),
    }
}

/// Stores the strip that starts at `row` and `column`.
///
/// # Safety
/// `c` must describe its matrix, and be this block's own. With `beta` zero it is not read.
#[inline(always)]
unsafe fn store<T: Floating>(
    sums: &[[f32; 4]],
    c: Submatrix<T>,
    [row, column]: [u32; 2],
    [alpha, beta]: [f32; 2],
) {
    let (row, column) = (row + warp::lane_id() / 4, column + warp::lane_id() % 4 * 2);
    let has_pairs = (c.column_stride == 1) & c.has_runs_of(2) & (beta == 0.0);
    for half in 0..2 {
        let row = row + half as u32 * PACK;
        let (first, stored) = (c.at(row, column), c.stored_columns(row));
        for n in 0..sums.len() {
            let pair: [f32; 2] = from_fn(|e| alpha * sums[n][2 * half + e]);
            let further = n as u32 * PACK;
            if has_pairs & stored.contains(column + further) {
                first.store_array(further, pair.map(Scalar::cast));
            }
            for e in 0..2 {
                if !has_pairs & stored.contains(column + further + e) {
                    let place = first.at(i64::from(further + e) * c.column_stride);
                    let old = if beta == 0.0 { 0.0 } else { place.load(0).cast() };
                    place.store(0, GpuFloat::mul_add(beta, old, pair[e as usize]).cast());
                }
            }
        }
    }
}
