//! Where a thread runs.

use warpmat_sim::intrinsics as sim;
pub use warpmat_sim::intrinsics::{arch, block_index, lane, thread_index};

pub fn block_size() -> [u32; 3] {
    sim::launch().block
}

pub fn grid_size() -> [u32; 3] {
    sim::launch().grid
}

/// Returns `value`, which a GPU may know when it loads the kernel.
pub fn known(value: u64) -> u64 {
    value
}

pub fn opaque(value: u32) -> u32 {
    value
}

/// Returns `address`. A GPU's compiler does not see through this, so it keeps the sum that made it.
pub fn opaque_address(address: u64) -> u64 {
    address
}
