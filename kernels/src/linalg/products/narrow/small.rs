//! The tile that fits every card. Each of four warps takes a square of it.
//!
//! A slice takes four steps; in each, a warp loads the operands of the next step, starts some copies of
//! a later slice, and multiplies.

use core::array::from_fn;

use warpmat_std::mma::{self, Narrow, Square};
use warpmat_std::prelude::*;

use super::swizzled::{Order, load_quad};
use super::{DEPTH, Feed, NarrowTile, QUAD, Submatrix};

const STEPS: u32 = DEPTH / QUAD;
const STAGES: u32 = 3;
/// Along the side of the tile.
const WARPS: u32 = 2;
/// Along the side of a warp's square.
const QUADS: usize = 2;
const WARP_SIDE: u32 = QUADS as u32 * QUAD;
const SIDE: u32 = WARPS * WARP_SIDE;
const STAGE_LEN: u32 = SmallTile::STAGE_LEN;

/// A lane's operands for one step: the quads of its warp's rows, and those of its columns.
type Operands = [[[Square; 4]; QUADS]; 2];
/// A lane's sums, for each half of each quad.
type Sums = [[[[f32; 4]; 2]; QUADS]; QUADS];

pub struct SmallTile;

impl NarrowTile for SmallTile {
    const SHAPE: [u32; 2] = [SIDE; 2];
    const THREADS: u32 = WARPS * WARPS * WARP_SIZE;
    const MIN_BLOCKS: u32 = 3;
    const SHARED_BYTES: usize = (STAGES * STAGE_LEN) as usize * size_of::<u16>();

    unsafe fn multiply<T: Narrow, const IS_ROW_MAJOR: bool>(
        a: Submatrix<T>,
        b: Submatrix<T>,
        store: impl Fn([u32; 2], &[[f32; 4]]),
    ) {
        let warp = block::warp_index();
        let [row, column] = [warp / WARPS * WARP_SIDE, warp % WARPS * WARP_SIDE];
        let sums = accumulate::<T, IS_ROW_MAJOR>(a, b, [row, column]);
        for quad in 0..QUADS {
            store([row + quad as u32 * QUAD, column], sums[quad].as_flattened());
        }
    }
}

/// The sums of the square of `a b^T` that starts at `row` and `column`.
///
/// # Safety
/// As for [`NarrowTile::multiply`].
unsafe fn accumulate<T: Narrow, const IS_ROW_MAJOR: bool>(
    a: Submatrix<T>,
    b: Submatrix<T>,
    [row, column]: [u32; 2],
) -> Sums {
    let a_slice = shared::dynamic::<T>();
    let b_slice = a_slice.at(SIDE * DEPTH);
    let mut feeds = (Feed::<T, true>::new(a, a_slice), Feed::<T, IS_ROW_MAJOR>::new(b, b_slice));
    let mut copy = |stage: u32, part: [u32; 2]| {
        feeds.0.copy(stage, part, SIDE, SmallTile::THREADS);
        feeds.1.copy(stage, part, SIDE, SmallTile::THREADS);
    };
    let load = |stage: u32, step: u32| -> Operands {
        let (a, b, depth) = (a_slice.at(stage), b_slice.at(stage), step * QUAD);
        [
            from_fn(|i| load_quad::<T, true>(a, [row, i as u32 * QUAD], depth, Order::ByColumns)),
            from_fn(|i| {
                load_quad::<T, IS_ROW_MAJOR>(b, [column, i as u32 * QUAD], depth, Order::ByRows)
            }),
        ]
    };

    for stage in 0..thread::opaque(STAGES - 1) {
        copy(stage * STAGE_LEN, [0, 1]);
        shared::commit_copies();
    }
    wait_for_slice();
    let (mut sums, mut next) = (Sums::default(), load(0, 0));
    let last_stage = (STAGES - 1) * STAGE_LEN;
    let (mut free_stage, mut stage) = (last_stage, 0);
    for _ in 0..(a.columns as u32).div_ceil(DEPTH) {
        for step in 0..STEPS {
            let [of_a, of_b] = next;
            if step + 1 < STEPS {
                next = load(stage, step + 1);
                copy(free_stage, [step, STEPS - 1]);
            } else {
                shared::commit_copies();
                wait_for_slice();
                free_stage = stage;
                stage = if stage == last_stage { 0 } else { stage + STAGE_LEN };
                next = load(stage, 0);
            }
            for quad in 0..QUADS {
                mma::m16n16k16::<T>(of_a[quad], &of_b, &mut sums[quad]);
            }
        }
    }
    // The last copies are only zeros, but must land before the block ends.
    shared::wait_for_copies::<0>();
    sums
}

/// # Safety
/// The block must call it.
unsafe fn wait_for_slice() {
    shared::wait_for_copies::<{ STAGES - 2 }>();
    block::sync();
}
