//! The sizes of a block's shared memory. Only a GPU runs these.

use warpmat_std::gpu_only;

/// The bytes that the launch asked for.
#[gpu_only]
pub fn dynamic_smem_size() -> u32 {
    special_register!("mov.u32 {}, %dynamic_smem_size;", reg32)
}

/// Those and the declared ones, rounded up to the card's unit.
#[gpu_only]
pub fn total_smem_size() -> u32 {
    special_register!("mov.u32 {}, %total_smem_size;", reg32)
}
