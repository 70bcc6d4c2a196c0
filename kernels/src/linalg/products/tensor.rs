//! Tile products on the FP64 tensor cores. `f32` is widened on its way into them.
//!
//! Slices of both factors stream through a ring of stages in shared memory. The main loop has no
//! branch: the copies of a later slice, and the loads for the next products, go between products.

use core::array::from_fn;

use warpmat_std::mma;
use warpmat_std::prelude::*;

use super::depth_slice::{self, Cursor, Feed};
use super::{Submatrix, Tile};
use crate::Real;

/// One `mma` multiplies 16 x 8 by 8 x 8.
const MMA_ROWS: u32 = 16;
const MMA_SIDE: u32 = 8;
const STEPS: usize = (depth_slice::DEPTH / MMA_SIDE) as usize;

// Tuned on an H100.
pub type Tensor128 = TensorTile<2, 4, 4, 4, 4>;
pub type Tensor64 = TensorTile<2, 2, 2, 4, 3>;
pub type Tensor32 = TensorTile<2, 2, 1, 2, 4>;

/// A tile of `DOWN` x `ACROSS` warps, each with `M` x `N` results of an `mma`.
#[derive(Clone, Copy)]
pub struct TensorTile<
    const DOWN: u32,
    const ACROSS: u32,
    const M: usize,
    const N: usize,
    const STAGES: u32,
>([[[f64; 4]; N]; M]);

/// A lane's values for one turn: a row of products.
#[derive(Clone, Copy)]
struct Fragments<T, const N: usize> {
    a: [T; 4],
    b: [[T; 2]; N],
}

impl<const DOWN: u32, const ACROSS: u32, const M: usize, const N: usize, const STAGES: u32>
    TensorTile<DOWN, ACROSS, M, N, STAGES>
{
    const SIDE: u32 = DOWN * M as u32 * MMA_ROWS;
    const THREADS: u32 = DOWN * ACROSS * WARP_SIZE;
    /// A block that has a multiprocessor to itself must hide its own waits. It loads across the
    /// barrier, for which slices have to land one early, and spreads out its copies.
    const IS_ALONE: bool = Self::SIDE > 64;
    const TURNS: usize = STEPS * M;
    /// Such a block runs so many turns into the next slice before the barrier, which thus stays clear
    /// of the many loads that start a step. The slice after the last holds zeros.
    const LEAD: usize = Self::IS_ALONE as usize;

    fn warp_row() -> u32 {
        block::warp_index() / ACROSS * M as u32 * MMA_ROWS
    }

    fn warp_column() -> u32 {
        block::warp_index() % ACROSS * N as u32 * MMA_SIDE
    }

    /// The lane's values of the first factor, for the `m`th row of results.
    ///
    /// # Safety
    /// `start` must be the lane's place in a slice that has landed.
    unsafe fn load_a<T: Real>(start: Cursor<T>, step: usize, m: usize) -> [T; 4] {
        let (row, column) = (m as u32 * MMA_ROWS, step as u32 * MMA_SIDE);
        from_fn(|i| start.moved(row + i as u32 % 2 * 8, column + i as u32 / 2 * 4).place.load(0))
    }

    /// Those of the second, for all columns of results.
    ///
    /// # Safety
    /// As for [`load_a`](Self::load_a).
    unsafe fn load_b<T: Real>(start: Cursor<T>, step: usize) -> [[T; 2]; N] {
        let column = step as u32 * MMA_SIDE;
        from_fn(|n| {
            from_fn(|i| start.moved(n as u32 * MMA_SIDE, column + i as u32 * 4).place.load(0))
        })
    }

    /// The values for `turn` of a slice. Within a step, those of the second factor stay.
    ///
    /// # Safety
    /// As for [`load_a`](Self::load_a), in both slices.
    unsafe fn load_turn<T: Real>(
        [a, b]: [Cursor<T>; 2],
        turn: usize,
        last: Fragments<T, N>,
    ) -> Fragments<T, N> {
        let (step, m) = (turn / M, turn % M);
        let b = if m == 0 { Self::load_b(b, step) } else { last.b };
        Fragments { b, a: Self::load_a(a, step, m) }
    }

    /// Adds the products of one turn.
    ///
    /// # Safety
    /// The whole warp must call it.
    unsafe fn multiply<T: Real>(&mut self, turn: usize, Fragments { a, b }: Fragments<T, N>) {
        let sums = &mut self.0[turn % M];
        for n in 0..N {
            sums[n] = mma::m16n8(a.map(T::cast), b[n].map(T::cast), sums[n]);
        }
    }

    /// # Safety
    /// The block must call it.
    unsafe fn wait_for_slice() {
        match STAGES - 2 - u32::from(Self::IS_ALONE) {
            0 => shared::wait_for_copies::<0>(),
            1 => shared::wait_for_copies::<1>(),
            2 => shared::wait_for_copies::<2>(),
            _ => shared::wait_for_copies::<3>(),
        }
        block::sync();
    }

    /// Adds the product, copying a `Unit` at a time.
    ///
    /// # Safety
    /// As for [`Tile::accumulate`], and both submatrices must be made of aligned units.
    unsafe fn stream<T: Real, Unit: Copy>(
        &mut self,
        shared: Shared<T>,
        a: Submatrix<T>,
        b: Submatrix<T>,
    ) {
        let slice_len = depth_slice::len::<T>(Self::SIDE);
        let stage_len = 2 * slice_len;
        let (a_slice, b_slice) = (Cursor::new(shared, a), Cursor::new(shared.at(slice_len), b));
        let mut feeds = [
            Feed::<T, Unit>::new(a, a_slice, Self::SIDE, Self::THREADS),
            Feed::new(b, b_slice, Self::SIDE, Self::THREADS),
        ];
        for stage in 0..thread::opaque(STAGES - 1) {
            feeds.iter_mut().for_each(|feed| feed.copy(stage * stage_len, 0, 1));
            shared::commit_copies();
        }
        let (row, column) = (warp::lane_id() / 4, warp::lane_id() % 4);
        let a_start = a_slice.moved(Self::warp_row() + row, column);
        let b_start = b_slice.moved(Self::warp_column() + row, column);
        let starts = |stage: u32| [a_start.in_stage(stage), b_start.in_stage(stage)];
        let copy_turns = if Self::IS_ALONE { Self::TURNS as u32 } else { 1 };

        Self::wait_for_slice();
        let none = Fragments { a: [T::ZERO; 4], b: [[T::ZERO; 2]; N] };
        let mut next = Self::load_turn(starts(0), 0, none);
        for turn in 0..Self::LEAD {
            let now = next;
            next = Self::load_turn(starts(0), turn + 1, now);
            self.multiply(turn, now);
        }
        let (mut free_stage, mut stage) = ((STAGES - 1) * stage_len, 0);
        for _ in 0..(a.columns as u32).div_ceil(depth_slice::DEPTH) {
            let next_stage = if stage == (STAGES - 1) * stage_len { 0 } else { stage + stage_len };
            for part in 0..Self::TURNS {
                let (turn, now) = (Self::LEAD + part, next);
                if turn + 1 < Self::TURNS {
                    next = Self::load_turn(starts(stage), turn + 1, now);
                } else if Self::IS_ALONE {
                    next = Self::load_turn(starts(next_stage), turn + 1 - Self::TURNS, now);
                }
                feeds.iter_mut().for_each(|feed| feed.copy(free_stage, part as u32, copy_turns));
                self.multiply(turn, now);
            }
            shared::commit_copies();
            Self::wait_for_slice();
            (free_stage, stage) = (stage, next_stage);
            if !Self::IS_ALONE {
                next = Self::load_turn(starts(stage), 0, none);
            }
        }
        // The last copies are only zeros, but must land before the memory is used again.
        shared::wait_for_copies::<0>();
    }
}

impl<T: Real, const DOWN: u32, const ACROSS: u32, const M: usize, const N: usize, const STAGES: u32>
    Tile<T> for TensorTile<DOWN, ACROSS, M, N, STAGES>
{
    const SIDE: u32 = {
        assert!(Self::SIDE == ACROSS * N as u32 * MMA_SIDE, "a tile is square");
        Self::SIDE
    };
    const THREADS: u32 = Self::THREADS;
    const MIN_BLOCKS: u32 = match Self::SIDE {
        32 => 4,
        64 => 3,
        _ => 1,
    };
    const SHARED_BYTES: usize =
        (STAGES * 2 * depth_slice::len::<T>(Self::SIDE)) as usize * size_of::<T>();
    const ROWS: usize = 2 * M;
    const COLUMNS: usize = 2 * N;

    fn zero() -> Self {
        assert!(thread::arch() >= 80, "FP64 tensor cores need sm_80");
        Self([[[0.0; 4]; N]; M])
    }

    fn row(i: usize) -> u32 {
        Self::warp_row() + warp::lane_id() / 4 + i as u32 * 8
    }

    fn column(j: usize) -> u32 {
        Self::warp_column() + warp::lane_id() % 4 * 2 + (j as u32 / 2 * MMA_SIDE + j as u32 % 2)
    }

    fn get(&self, i: usize, j: usize) -> T {
        T::from_f64(self.0[i / 2][j / 2][i % 2 * 2 + j % 2])
    }

    unsafe fn accumulate(&mut self, shared: Shared<T>, a: Submatrix<T>, b: Submatrix<T>) {
        if a.has_runs_of(Pack::<T>::LEN) & b.has_runs_of(Pack::<T>::LEN) {
            self.stream::<T, Pack<T>>(shared, a, b);
        } else {
            self.stream::<T, T>(shared, a, b);
        }
    }
}
