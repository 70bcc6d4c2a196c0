//! The tile of cards with warp groups, which multiply straight from shared memory.
//!
//! Each of two groups takes half of the rows. While one slice is multiplied, the next waits its turn
//! on the tensor cores, and the threads copy two more.

use warpmat_std::mma::Narrow;
use warpmat_std::prelude::*;
use warpmat_std::wgmma::{self, ALIGNMENT, SIDE};

use super::{DEPTH, Feed, NarrowTile, QUAD, Submatrix};

const GROUPS: u32 = 2;
const STAGES: u32 = 4;
/// Slices on their way. The other two stages are being multiplied.
const AHEAD: u32 = STAGES - 2;

/// Tuned on an H100.
pub struct LargeTile;

impl NarrowTile for LargeTile {
    const SHAPE: [u32; 2] = [GROUPS * SIDE, wgmma::COLUMNS];
    const THREADS: u32 = GROUPS * wgmma::THREADS;
    const MIN_BLOCKS: u32 = 1;
    const SHARED_BYTES: usize =
        (STAGES * Self::STAGE_LEN) as usize * size_of::<u16>() + ALIGNMENT as usize;

    unsafe fn multiply<T: Narrow, const IS_ROW_MAJOR: bool>(
        a: Submatrix<T>,
        b: Submatrix<T>,
        store: impl Fn([u32; 2], &[[f32; 4]]),
    ) {
        let start = shared::dynamic::<T>().address() as u32;
        let a_slice = Shared::<T>::from_address(start.next_multiple_of(ALIGNMENT));
        let b_slice = a_slice.at(Self::SHAPE[0] * DEPTH);
        let own_rows = a_slice.at(thread::thread_idx_x() / wgmma::THREADS * SIDE * DEPTH);
        let stage = |slice: u32| slice % STAGES * Self::STAGE_LEN;
        let mut feeds =
            (Feed::<T, true>::new(a, a_slice), Feed::<T, IS_ROW_MAJOR>::new(b, b_slice));
        let mut copy = |slice: u32| {
            feeds.0.copy(stage(slice), [0, 1], Self::SHAPE[0], Self::THREADS);
            feeds.1.copy(stage(slice), [0, 1], Self::SHAPE[1], Self::THREADS);
            shared::commit_copies();
        };

        for slice in 0..thread::opaque(AHEAD) {
            copy(slice);
        }
        let mut sums = wgmma::Sums::default();
        for slice in 0..(a.columns as u32).div_ceil(DEPTH) {
            shared::wait_for_copies::<{ AHEAD - 1 }>();
            wgmma::publish_writes();
            block::sync();
            wgmma::start::<T, IS_ROW_MAJOR>(
                own_rows.at(stage(slice)),
                b_slice.at(stage(slice)),
                &mut sums,
            );
            copy(slice + AHEAD);
            wgmma::wait_for_earlier();
        }
        wgmma::finish(&mut sums);
        // The last copies are only zeros, but must land before the block ends.
        shared::wait_for_copies::<0>();
        store([block::warp_index() * QUAD, 0], &sums);
    }
}
