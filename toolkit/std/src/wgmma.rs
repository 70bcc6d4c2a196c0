//! Matrix products by a group of four warps, from shared memory, while their threads go on.
//!
//! Only cards of compute capability 9.0 have them, with driver 525 or later. On older cards each
//! function here panics. On newer ones a kernel that holds one does not load, whatever
//! [`arch`](crate::thread::arch) it tests for: launching it is an error, so give it a twin without them.
//! The simulator multiplies at once, so it does not notice an operand that is overwritten too early.
//!
//! An operand is a stack of squares of 64 x 64 floats of 16 bits, aligned to [`ALIGNMENT`]. A square is
//! 64 lines, and a line eight packs of eight elements. Pack `p` of line `i` lies in place `p ^ (i % 8)`.

use crate::mma::Narrow;
use crate::{Shared, target};

/// The threads of a group, which starts at a multiple of this number.
pub const THREADS: u32 = 128;
/// The side of a square.
pub const SIDE: u32 = 64;
/// The columns of a product.
pub const COLUMNS: u32 = 256;
/// In bytes.
pub const ALIGNMENT: u32 = 1024;

/// A thread's part of 64 x 256 sums. The `w`th warp of the group has the 16 rows from `16 * w` on, in
/// blocks of 8 columns that are spread as [`mma`](crate::mma) spreads `c`.
pub type Sums = [[f32; 4]; COLUMNS as usize / 8];

/// Lets products read what this thread has written to shared memory. A barrier must follow.
#[inline(always)]
#[track_caller]
pub fn publish_writes() {
    require_warp_groups();
    target::publish_to_warp_groups();
}

/// Starts to add `a * b^T` to `sums`. `a` is one square and `b` four, one below the other. Their lines
/// are rows, or in `b` columns unless it `IS_ROW_MAJOR`.
///
/// # Safety
/// The whole group must make the same call, on [published](publish_writes) operands that stay as they
/// are until the product is done. Nothing else may use `sums` before [`finish`].
#[inline(always)]
#[track_caller]
pub unsafe fn start<T: Narrow, const IS_ROW_MAJOR: bool>(
    a: Shared<T>,
    b: Shared<T>,
    sums: &mut Sums,
) {
    require_warp_groups();
    // SAFETY: as the caller promises.
    unsafe {
        target::start_group_product::<T, IS_ROW_MAJOR>(a.address() as u32, b.address() as u32, sums)
    }
}

/// Waits until all of this warp's products are done but the latest.
///
/// # Safety
/// The whole group must make the same call, after [`start`].
#[inline(always)]
#[track_caller]
pub unsafe fn wait_for_earlier() {
    require_warp_groups();
    // SAFETY: as the caller promises.
    unsafe { target::wait_for_group_products::<1>(&mut []) }
}

/// Waits until the products are done, and `sums` may be read.
///
/// # Safety
/// The whole group must make the same call, after [`start`].
#[inline(always)]
#[track_caller]
pub unsafe fn finish(sums: &mut Sums) {
    require_warp_groups();
    // SAFETY: as the caller promises.
    unsafe { target::wait_for_group_products::<0>(sums.as_flattened_mut()) }
}

/// It also keeps the instructions out of the PTX of older cards.
#[inline(always)]
#[track_caller]
fn require_warp_groups() {
    assert!(target::arch() >= 90, "warp groups need sm_90");
}
