//! Tile products on the FP64 tensor cores. `f32` is widened on its way into them.
//!
//! Slabs of both factors stream through a ring of stages in shared memory. A slab is kept row by
//! row; that of a column-major factor has each 4 x 4 square transposed, so that it too can be copied
//! 16 bytes at a time. Only a lane's first address then depends on the storage order, and one
//! kernel serves all four.

use core::array::from_fn;
use core::ops::Range;

use warpmat_std::mma;
use warpmat_std::prelude::*;

use super::operand::{Operand, Share};
use super::{Tile, Window};
use crate::Real;

const SLAB_DEPTH: u32 = 16;
/// Elements from one row of a slab to the next. The padding spreads a warp's reads over all banks.
const PITCH: u32 = SLAB_DEPTH + 4;
/// One `mma` multiplies 16 x 8 by 8 x 8.
const MMA_ROWS: u32 = 16;
const MMA_SIDE: u32 = 8;
const STEPS: usize = (SLAB_DEPTH / MMA_SIDE) as usize;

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

/// Where an element is in a slab.
const fn place<T>(row: u32, column: u32, is_row_major: bool) -> u32 {
    // More padding, after each 32 bytes of a column, spreads the writes of a column-major factor.
    let square = row / 4 * 4 * PITCH + column / 4 * 4 + row / (32 / size_of::<T>() as u32) * 4;
    square + if is_row_major { row % 4 * PITCH + column % 4 } else { column % 4 * PITCH + row % 4 }
}

/// The distance to the element `rows` down, a multiple of 8, and `columns` along, a multiple of 4.
const fn distance<T>(rows: u32, columns: u32) -> u32 {
    place::<T>(rows, columns, true)
}

/// Copies the slabs of one factor.
struct Feed<T> {
    operand: Operand<T>,
    /// The first stage.
    slab: Shared<T>,
    /// The columns in which a slab can start that is aligned and has nothing missing.
    plain: Range<i32>,
}

impl<T: Real> Feed<T> {
    fn new<E: Tile<T>>(operand: Operand<T>, slab: Shared<T>) -> Self {
        let window = operand.window;
        let in_memory_order = if operand.is_row_major { window } else { window.t() };
        let is_plain =
            window.rows == i64::from(E::SIDE) && in_memory_order.has_aligned_rows(Pack::<T>::LEN);
        let full = window.full_columns();
        let end = if is_plain { full.end as i32 - (SLAB_DEPTH as i32 - 1) } else { 0 };
        Self { operand, slab, plain: full.start as i32..end }
    }

    /// Starts to copy the slab from column `start` on into the stage at offset `stage`.
    unsafe fn fetch<E: Tile<T>>(&self, start: i32, stage: u32) {
        let Self { operand, .. } = self;
        let share = |width| operand.share(E::THREADS, SLAB_DEPTH, width);
        let ends = |Share { row, column, .. }: &Share| {
            let target = self.slab.at(stage + place::<T>(*row, *column, operand.is_row_major));
            (target, operand.window.at((*row).into(), (start as u32 + column).into()))
        };
        if self.plain.contains(&start) {
            let share = share(Pack::<T>::LEN as u32);
            let (target, mut source) = ends(&share);
            for pass in 0..E::SIDE / share.row_step {
                let target = target.at(distance::<T>(pass * share.row_step, 0));
                shared::copy_async(target.packs(), source.packs(), size_of::<Pack<T>>() as u32);
                source = source.at(operand.window.row_stride * i64::from(share.row_step));
            }
        } else {
            let share = share(1);
            let (target, mut source) = ends(&share);
            let column = operand.column(start + share.column as i32);
            for pass in 0..E::SIDE / share.row_step {
                let row = share.row + pass * share.row_step;
                let target = target.at(distance::<T>(pass * share.row_step, 0));
                if column.is_stored(row) {
                    shared::copy_async(target, source, size_of::<T>() as u32);
                } else {
                    target.store(0, column.implied(row));
                }
                source = source.at(operand.window.row_stride * i64::from(share.row_step));
            }
        }
    }

    /// This lane's first element, in a warp whose rows start at `row`.
    fn lane_start(&self, row: u32) -> Shared<T> {
        let lane = warp::lane_id();
        self.slab.at(place::<T>(row + lane / 4, lane % 4, self.operand.is_row_major))
    }
}

impl<const DOWN: u32, const ACROSS: u32, const M: usize, const N: usize, const STAGES: u32>
    TensorTile<DOWN, ACROSS, M, N, STAGES>
{
    fn warp_row() -> u32 {
        block::warp_index() / ACROSS * M as u32 * MMA_ROWS
    }

    fn warp_column() -> u32 {
        block::warp_index() % ACROSS * N as u32 * MMA_SIDE
    }

    /// The lane's values of the first factor, for the `m`th row of results.
    unsafe fn load_a<T: Real>(start: Shared<T>, step: usize, m: usize) -> [T; 4] {
        let corner = start.at(distance::<T>(m as u32 * MMA_ROWS, step as u32 * MMA_SIDE));
        from_fn(|i| corner.load(distance::<T>(i as u32 % 2 * 8, i as u32 / 2 * 4)))
    }

    /// Those of the second, for all columns of results.
    unsafe fn load_b<T: Real>(start: Shared<T>, step: usize) -> [[T; 2]; N] {
        let corner = start.at(step as u32 * MMA_SIDE);
        from_fn(|n| from_fn(|i| corner.load(distance::<T>(n as u32 * MMA_SIDE, i as u32 * 4))))
    }
}

impl<T: Real, const DOWN: u32, const ACROSS: u32, const M: usize, const N: usize, const STAGES: u32>
    Tile<T> for TensorTile<DOWN, ACROSS, M, N, STAGES>
{
    const SIDE: u32 = {
        assert!(DOWN * M as u32 * MMA_ROWS == ACROSS * N as u32 * MMA_SIDE, "a tile is square");
        DOWN * M as u32 * MMA_ROWS
    };
    const THREADS: u32 = DOWN * ACROSS * WARP_SIZE;
    const MIN_BLOCKS: u32 = match <Self as Tile<T>>::SIDE {
        32 => 4,
        64 => 3,
        _ => 1,
    };
    const SHARED_BYTES: usize =
        (STAGES * 2 * distance::<T>(<Self as Tile<T>>::SIDE, 0)) as usize * size_of::<T>();
    const ROWS: usize = 2 * M;
    const COLUMNS: usize = 2 * N;

    fn zero() -> Self {
        assert!(thread::arch() >= 90, "FP64 tensor cores need sm_90");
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

    unsafe fn accumulate(&mut self, shared: Shared<T>, a: Window<T>, b: Window<T>) {
        let [a, b] = Operand::pair(a, b);
        let (depth, slab_len) = (a.depth, distance::<T>(<Self as Tile<T>>::SIDE, 0));
        if depth == 0 {
            return;
        }
        let (a, b) = (Feed::new::<Self>(a, shared), Feed::new::<Self>(b, shared.at(slab_len)));
        let stage_of = |start: i32| start as u32 / SLAB_DEPTH % STAGES * 2 * slab_len;
        let fetch = |start: i32| {
            if start < depth {
                a.fetch::<Self>(start, stage_of(start));
                b.fetch::<Self>(start, stage_of(start));
            }
            shared::commit_copies();
        };
        let wait_for_next_slab = || {
            match STAGES {
                3 => shared::wait_for_copies::<0>(),
                4 => shared::wait_for_copies::<1>(),
                _ => shared::wait_for_copies::<2>(),
            }
            block::sync();
        };
        for slab in 0..thread::opaque(STAGES - 1) {
            fetch((slab * SLAB_DEPTH) as i32);
        }
        wait_for_next_slab();

        // Warps that share a tensor core fetch at different steps, so that one always feeds it.
        let fetch_step = (block::warp_index() / 4) as usize % STEPS;
        let (a_start, b_start) =
            (a.lane_start(Self::warp_row()), b.lane_start(Self::warp_column()));
        let (mut next_a, mut next_b) = (Self::load_a(a_start, 0, 0), Self::load_b(b_start, 0));
        let mut start = 0;
        while start < depth {
            // Values are loaded a turn ahead. At the very end, any that have been written will do.
            let following = start + SLAB_DEPTH as i32;
            let stages =
                [stage_of(start), stage_of(if following < depth { following } else { start })];
            for step in 0..STEPS {
                if step == fetch_step && (step == 0 || DOWN * ACROSS > 4) {
                    fetch(start + ((STAGES - 1) * SLAB_DEPTH) as i32);
                }
                let of_b: [[f64; 2]; N] = from_fn(|n| from_fn(|i| next_b[n][i].cast()));
                for m in 0..M {
                    let of_a: [f64; 4] = from_fn(|i| next_a[i].cast());
                    if m + 1 < M {
                        next_a = Self::load_a(a_start.at(stages[0]), step, m + 1);
                    } else {
                        let (stage, step) = (stages[(step + 1) / STEPS], (step + 1) % STEPS);
                        next_a = Self::load_a(a_start.at(stage), step, 0);
                        next_b = Self::load_b(b_start.at(stage), step);
                    }
                    for n in 0..N {
                        self.0[m][n] = mma::m16n8(of_a, of_b[n], self.0[m][n]);
                    }
                }
            }
            wait_for_next_slab();
            start = following;
        }
    }
}
