//! `c = alpha a b + beta c` for floats of 16 bits, on tensor cores, with sums of `f32`.
//!
//! A block takes a tile of `c`, and each warp a square of that. Slices of both factors stream through
//! a ring of stages in shared memory. A slice takes four steps; in each, a warp loads the operands
//! of the next step, starts some copies of a later slice, and multiplies.

use core::array::from_fn;

use warpmat_std::mma::{self, Narrow, Square};
use warpmat_std::prelude::*;

use super::swizzled::{DEPTH, Feed, Order, PACK, QUAD, load_quad};
use super::{MAX_DEPTH, Submatrix, TileOrder, Window};
use crate::{Floating, Scalar};

pub const RUN: usize = PACK as usize;
const STEPS: u32 = DEPTH / QUAD;
/// The most quads along the side of a warp's square.
const MAX_QUADS: usize = 4;

pub trait NarrowTile: 'static {
    /// The warps down and across.
    const WARPS: [u32; 2];
    /// Along the side of a warp's square.
    const QUADS: usize;
    const STAGES: u32;
    const MIN_BLOCKS: u32;

    const THREADS: u32 = Self::WARPS[0] * Self::WARPS[1] * WARP_SIZE;
    const WARP_SIDE: u32 = Self::QUADS as u32 * QUAD;
    const SHAPE: [u32; 2] = [Self::WARPS[0] * Self::WARP_SIDE, Self::WARPS[1] * Self::WARP_SIDE];
    const STAGE_LEN: u32 = (Self::SHAPE[0] + Self::SHAPE[1]) * DEPTH;
    const SHARED_BYTES: usize = (Self::STAGES * Self::STAGE_LEN) as usize * size_of::<u16>();
}

/// Tuned on an H100.
pub struct LargeTile;

impl NarrowTile for LargeTile {
    const WARPS: [u32; 2] = [2, 4];
    const QUADS: usize = 4;
    const STAGES: u32 = 4;
    const MIN_BLOCKS: u32 = 1;
}

/// It fits every card.
pub struct SmallTile;

impl NarrowTile for SmallTile {
    const WARPS: [u32; 2] = [2, 2];
    const QUADS: usize = 2;
    const STAGES: u32 = 3;
    const MIN_BLOCKS: u32 = 4;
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

/// A lane's operands for one step: the quads of its warp's rows, and those of its columns.
type Operands = [[[Square; 4]; MAX_QUADS]; 2];
/// A lane's sums, for each half of each quad.
type Sums = [[[[f32; 4]; 2]; MAX_QUADS]; MAX_QUADS];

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
    // The rows of this `b` are the columns of the factor.
    let sums = match IS_ROW_MAJOR {
        true => accumulate::<T, E, false>(a, b),
        false => accumulate::<T, E, true>(a, b),
    };
    store::<T, E>(&sums, Submatrix::new(c, [row, column], shape), product.alpha, product.beta);
}

/// Where this warp's square starts in the tile.
fn warp_corner<E: NarrowTile>() -> [u32; 2] {
    let warp = block::warp_index();
    [warp / E::WARPS[1] * E::WARP_SIDE, warp % E::WARPS[1] * E::WARP_SIDE]
}

/// The sums of `a b^T`.
///
/// # Safety
/// The block must call it, with factors as for [`multiply_narrow()`].
unsafe fn accumulate<T: Narrow, E: NarrowTile, const IS_ROW_MAJOR: bool>(
    a: Submatrix<T>,
    b: Submatrix<T>,
) -> Sums {
    let (a_slice, [row, column]) = (shared::dynamic::<T>(), warp_corner::<E>());
    let b_slice = a_slice.at(E::SHAPE[0] * DEPTH);
    let mut feeds = (Feed::<T, true>::new(a, a_slice), Feed::<T, IS_ROW_MAJOR>::new(b, b_slice));
    let mut copy = |stage: u32, part: [u32; 2]| {
        feeds.0.copy(stage, part, E::SHAPE[0], E::THREADS);
        feeds.1.copy(stage, part, E::SHAPE[1], E::THREADS);
    };
    let load = |stage: u32, step: u32| {
        let mut operands: Operands = [[[0; 4]; MAX_QUADS]; 2];
        for quad in 0..E::QUADS {
            let (further, depth) = (quad as u32 * QUAD, step * QUAD);
            operands[0][quad] =
                load_quad::<T, true>(a_slice.at(stage), [row, further], depth, Order::ByColumns);
            operands[1][quad] = load_quad::<T, IS_ROW_MAJOR>(
                b_slice.at(stage),
                [column, further],
                depth,
                Order::ByRows,
            );
        }
        operands
    };

    for stage in 0..thread::opaque(E::STAGES - 1) {
        copy(stage * E::STAGE_LEN, [0, 1]);
        shared::commit_copies();
    }
    wait_for_slice::<E>();
    let (mut sums, mut next) = (Sums::default(), load(0, 0));
    let last_stage = (E::STAGES - 1) * E::STAGE_LEN;
    let (mut free_stage, mut stage) = (last_stage, 0);
    for _ in 0..(a.columns as u32).div_ceil(DEPTH) {
        for step in 0..STEPS {
            let now = next;
            if step + 1 < STEPS {
                next = load(stage, step + 1);
                copy(free_stage, [step, STEPS - 1]);
            } else {
                shared::commit_copies();
                wait_for_slice::<E>();
                free_stage = stage;
                stage = if stage == last_stage { 0 } else { stage + E::STAGE_LEN };
                next = load(stage, 0);
            }
            multiply::<T, E>(&mut sums, now);
        }
    }
    // The last copies are only zeros, but must land before the block ends.
    shared::wait_for_copies::<0>();
    sums
}

/// # Safety
/// The block must call it.
unsafe fn wait_for_slice<E: NarrowTile>() {
    if E::STAGES > 3 {
        shared::wait_for_copies::<2>()
    } else {
        shared::wait_for_copies::<1>()
    }
    block::sync();
}

/// # Safety
/// The warp must call it.
unsafe fn multiply<T: Narrow, E: NarrowTile>(sums: &mut Sums, [a, b]: Operands) {
    for m in 0..E::QUADS {
        mma::m16n16k16::<T>(a[m], &b[..E::QUADS], &mut sums[m]);
    }
}

/// # Safety
/// `c` must describe its matrix, and be this block's own. With `beta` zero it is not read.
unsafe fn store<T: Floating, E: NarrowTile>(sums: &Sums, c: Submatrix<T>, alpha: f32, beta: f32) {
    let ([row, column], lane) = (warp_corner::<E>(), warp::lane_id());
    let (row, column) = (row + lane / 4, column + lane % 4 * 2);
    let has_pairs = (c.column_stride == 1) & c.has_runs_of(2) & (beta == 0.0);
    for i in 0..2 * E::QUADS {
        let row = row + i as u32 * PACK;
        let (first, stored) = (c.at(row, column), c.stored_columns(row));
        for n in 0..2 * E::QUADS {
            let pair: [f32; 2] = from_fn(|e| alpha * sums[i / 2][n / 2][n % 2][i % 2 * 2 + e]);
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
