//! The products of warp groups, which here are done at once.

use core::array::from_fn;

use crate::mma::Narrow;
use crate::warp::{self, WARP_SIZE};
use crate::wgmma::{ALIGNMENT, SIDE, Sums, THREADS};
use crate::{Shared, block};

const PACK: u32 = 8;
const LEN: usize = SIDE as usize;

pub fn publish_to_warp_groups() {}

/// # Safety
/// As for [`crate::wgmma::start`].
#[track_caller]
pub unsafe fn start_group_product<T: Narrow, const IS_ROW_MAJOR: bool>(
    a: u32,
    b: u32,
    sums: &mut Sums,
) {
    assert!((a | b).is_multiple_of(ALIGNMENT), "a warp group's operand is not aligned");
    let (g, t) = (warp::lane_id() / 4, warp::lane_id() % 4);
    let first_row = block::warp_index() % (THREADS / WARP_SIZE) * 16 + g;
    // SAFETY: as the caller promises.
    unsafe {
        let of_a = [first_row, first_row + 8].map(|index| row::<T, true>(a, index));
        for (first_column, sums) in (2 * t..).step_by(8).zip(sums) {
            let of_b =
                [first_column, first_column + 1].map(|index| row::<T, IS_ROW_MAJOR>(b, index));
            for (i, sum) in sums.iter_mut().enumerate() {
                *sum = (0..LEN).fold(*sum, |sum, k| sum + of_a[i / 2][k] * of_b[i % 2][k]);
            }
        }
    }
}

/// # Safety
/// The operand must have that row.
unsafe fn row<T: Narrow, const IS_ROW_MAJOR: bool>(operand: u32, index: u32) -> [f32; LEN] {
    let square = Shared::<u16>::from_address(operand).at(index / SIDE * SIDE * SIDE);
    from_fn(|k| {
        let (line, along) =
            if IS_ROW_MAJOR { (index % SIDE, k as u32) } else { (k as u32, index % SIDE) };
        // SAFETY: as the caller promises.
        T::widened(unsafe { square.load(line * SIDE + (along ^ (line % PACK * PACK))) })
    })
}

/// # Safety
/// Only on a GPU.
pub unsafe fn wait_for_group_products<const PENDING: u32>(_: &mut [f32]) {}
