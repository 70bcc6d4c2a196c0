//! Tile products by fused multiply-adds, for cards without fast FP64 tensor cores.
//!
//! While the block multiplies one pair of slices out of shared memory, the next pair is on its way
//! into registers. Slices are kept column by column, so a thread reads its rows 16 bytes at a time.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::reader::Reader;
use super::{Submatrix, Tile};
use crate::Real;

/// The threads form a square of this side.
const THREADS_ACROSS: u32 = 16;
const THREADS: u32 = THREADS_ACROSS * THREADS_ACROSS;
const SLICE_DEPTH: u32 = 8;

pub type Fma128<T> = FmaTile<T, 4, 2>;
pub type Fma64<T> = FmaTile<T, 4, 1>;
pub type Fma32<T> = FmaTile<T, 2, 1>;

/// A tile in which a thread has `RUNS` runs of `RUN` neighbouring rows, and likewise of columns.
#[derive(Clone, Copy)]
pub struct FmaTile<T, const RUN: usize, const RUNS: usize>([[[[T; RUN]; RUNS]; RUN]; RUNS]);

/// Room for a thread's share of a slice.
type Staged<T> = [T; STAGED];
const STAGED: usize = 4;

impl<T: Real, const RUN: usize, const RUNS: usize> FmaTile<T, RUN, RUNS> {
    /// The padding spreads the writes of a row-major factor over all banks.
    const PITCH: u32 = Self::SIDE + 4;
    const SLICE_LEN: u32 = Self::PITCH * SLICE_DEPTH;

    /// The `i`th row or column of the thread at this place in the square.
    fn spread(place: u32, i: usize) -> u32 {
        place * RUN as u32 + ((i / RUN * RUN) as u32 * THREADS_ACROSS + (i % RUN) as u32)
    }

    /// # Safety
    /// The reader's submatrix must describe its matrix, in aligned runs of `WIDTH`.
    unsafe fn fetch<const WIDTH: usize>(reader: &mut Reader<T>) -> Staged<T> {
        let mut staged = Staged::default();
        // Or all that follows from it would get a counter of its own.
        reader.reached = thread::opaque(reader.reached);
        for pass in 0..reader.passes {
            let (source, is_stored) =
                if WIDTH == 1 { reader.next(pass) } else { reader.next_of_full() };
            if is_stored {
                let run = source.load_array::<WIDTH>(0);
                (0..WIDTH).for_each(|i| staged[pass as usize * WIDTH + i] = run[i]);
            }
        }
        staged
    }

    /// # Safety
    /// No thread may be reading `slice`.
    unsafe fn put<const WIDTH: usize>(
        reader: &Reader<T>,
        is_row_major: bool,
        staged: &Staged<T>,
        slice: Shared<T>,
    ) {
        let first = slice.at(reader.column * Self::PITCH + reader.row);
        if WIDTH == 1 {
            (0..reader.passes)
                .for_each(|pass| first.store(pass * reader.row_step, staged[pass as usize]));
        } else if is_row_major {
            (0..WIDTH).for_each(|i| first.store(i as u32 * Self::PITCH, staged[i]));
        } else {
            first.store_array(0, *staged);
        }
    }

    /// # Safety
    /// As for [`Tile::accumulate`], with both factors in aligned runs of `WIDTH`: one element, or a thread's whole share.
    unsafe fn accumulate_in_runs<const WIDTH: usize>(
        &mut self,
        shared: Shared<T>,
        a: Submatrix<T>,
        b: Submatrix<T>,
    ) {
        let (slices, orders) =
            ((a.columns as u32).div_ceil(SLICE_DEPTH), [a.is_row_major(), b.is_row_major()]);
        let reader =
            |submatrix| Reader::new(submatrix, [Self::SIDE, SLICE_DEPTH], THREADS, WIDTH as u32);
        let (mut a, mut b) = (reader(a), reader(b));
        let mut staged = [Self::fetch::<WIDTH>(&mut a), Self::fetch::<WIDTH>(&mut b)];
        for slice in 0..slices {
            let stage = shared.at(slice % 2 * 2 * Self::SLICE_LEN);
            Self::put::<WIDTH>(&a, orders[0], &staged[0], stage);
            Self::put::<WIDTH>(&b, orders[1], &staged[1], stage.at(Self::SLICE_LEN));
            // Before the barrier, or the assembler would put the loads off.
            staged = [Self::fetch::<WIDTH>(&mut a), Self::fetch::<WIDTH>(&mut b)];
            block::sync();
            self.multiply(stage, stage.at(Self::SLICE_LEN));
        }
    }

    /// # Safety
    /// Both slices must be complete, and stay so meanwhile.
    unsafe fn multiply(&mut self, a: Shared<T>, b: Shared<T>) {
        let (a, b) = (a.at(Self::row(0)), b.at(Self::column(0)));
        for k in 0..SLICE_DEPTH {
            let runs = |slice: Shared<T>| -> [[T; RUN]; RUNS] {
                from_fn(|run| slice.load_array(k * Self::PITCH + Self::spread(0, run * RUN)))
            };
            let (of_a, of_b) = (runs(a), runs(b));
            for i in 0..Self::ROWS {
                for j in 0..Self::COLUMNS {
                    let sum = &mut self.0[i / RUN][i % RUN][j / RUN][j % RUN];
                    *sum = of_a[i / RUN][i % RUN].mul_add(of_b[j / RUN][j % RUN], *sum);
                }
            }
        }
    }
}

impl<T: Real, const RUN: usize, const RUNS: usize> Tile<T> for FmaTile<T, RUN, RUNS> {
    const SIDE: u32 = THREADS_ACROSS * (RUN * RUNS) as u32;
    const THREADS: u32 = THREADS;
    const MIN_BLOCKS: u32 = 2;
    const SHARED_BYTES: usize = 4 * Self::SLICE_LEN as usize * size_of::<T>();
    const ROWS: usize = RUN * RUNS;
    const COLUMNS: usize = RUN * RUNS;

    fn zero() -> Self {
        Self([[[[T::ZERO; RUN]; RUNS]; RUN]; RUNS])
    }

    // A warp covers 4 x 8 places. Shared memory serves it in half the time if lanes 1 apart read the same run, or
    // else lanes 2 apart.
    fn row(i: usize) -> u32 {
        let lane = warp::lane_id();
        Self::spread(block::warp_index() / 2 * 4 + lane / 16 * 2 + lane % 2, i)
    }

    fn column(j: usize) -> u32 {
        Self::spread(block::warp_index() % 2 * 8 + warp::lane_id() / 2 % 8, j)
    }

    fn get(&self, i: usize, j: usize) -> T {
        self.0[i / RUN][i % RUN][j / RUN][j % RUN]
    }

    unsafe fn accumulate(&mut self, shared: Shared<T>, a: Submatrix<T>, b: Submatrix<T>) {
        let is_full_share = const { Self::SIDE * SLICE_DEPTH == THREADS * STAGED as u32 };
        if is_full_share && a.has_runs_of(STAGED) & b.has_runs_of(STAGED) {
            self.accumulate_in_runs::<STAGED>(shared, a, b);
        } else {
            self.accumulate_in_runs::<1>(shared, a, b);
        }
    }
}
