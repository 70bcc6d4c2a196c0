//! A crate with the habits of those from rust-cuda. The builder's tests read its PTX, and never run it.

// The builder adds this one too, and must still add `feature(abi_ptx)`.
#![cfg_attr(target_os = "cuda", no_std, feature(core_intrinsics, asm_experimental_arch))]

extern crate alloc;

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use cuda_std::atomic::intrinsics::atomic_fetch_xor_acqrel_i64_system;
use cuda_std::prelude::*;
use cuda_std::ptr::{self, AddressSpace};
use cuda_std::{externally_visible, intrinsics, mem, misc};

/// No kernel that is built calls it.
pub fn zeros(len: usize) -> alloc::vec::Vec<u32> {
    alloc::vec![0; len]
}

#[cfg(feature = "allocating")]
#[kernel]
pub unsafe fn allocating(out: *mut *mut u32, len: usize) {
    *out = zeros(len).leak().as_mut_ptr();
}

#[no_mangle]
pub static SET_BY_THE_HOST: AtomicU32 = AtomicU32::new(0);

#[externally_visible]
#[no_mangle]
pub extern "C" fn kept(x: u32) -> u32 {
    x ^ 1
}

#[no_mangle]
pub extern "C" fn dropped(x: u32) -> u32 {
    x ^ 2
}

#[kernel(grid_dim = "1d", block_dim = "2d")]
#[no_mangle]
pub unsafe fn r#loop(count: &AtomicU32, step: &u32) {
    debug_assert!(*step > 0);
    count.fetch_add(*step * 3, Relaxed);
}

/// Its method has the name of one of `GpuFloat`, which the prelude must therefore leave out.
trait Root {
    fn cbrt(self) -> Self;
}

impl Root for f32 {
    fn cbrt(self) -> Self {
        self
    }
}

#[kernel]
pub unsafe fn rounded(x: *mut f32, wide: i64) {
    let sum = intrinsics::fadd_rd((*x).cbrt(), intrinsics::ull2float_ru(wide));
    *x = intrinsics::fmul_rn(sum, intrinsics::double2float_rz(intrinsics::dsqrt_ru(sum.into())));
}

#[kernel]
pub unsafe fn inspecting(out: *mut i64) {
    let tile = cuda_std::shared_array![u32; 4];
    let address = ptr::convert_generic_to_specific_address_space(tile, AddressSpace::Shared);
    let same = ptr::convert_specific_address_space_to_generic(address, AddressSpace::Shared);
    misc::profiler_counter(3);
    if !ptr::is_in_address_space(same, AddressSpace::Shared) {
        misc::breakpoint();
    }
    let bytes = mem::total_smem_size() - mem::dynamic_smem_size();
    atomic_fetch_xor_acqrel_i64_system(out, misc::clock() as i64 + i64::from(bytes));
}
