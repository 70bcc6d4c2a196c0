//! Kernels that use what only `warpmat-cuda-std` has.

use warpmat_cuda_std::glam::{Mat4, Vec3};
use warpmat_cuda_std::intrinsics::{fdiv_rd, fdiv_rn, fdiv_ru, fdiv_rz};
use warpmat_cuda_std::prelude::*;
use warpmat_cuda_std::ptr::{self, AddressSpace};
use warpmat_cuda_std::{FloatExt, mem, shared_array, vek};

/// The host runs it too, for the expected values.
#[kernel]
pub fn borrowed_maths(i: usize, x: &[f32]) -> [f32; 10] {
    let x = x[i];
    let turned = Mat4::from_rotation_z(x).transform_point3(Vec3::X);
    [
        turned.y,
        vek::Vec2::new(x, 2.0).magnitude(),
        f16::from_f64(x.into()).to_f32(),
        x.sinpi(),
        x.scaled_complementary_error_function(),
        FloatExt::gamma(x),
        x.jn(2),
        f64::from(x).y1() as f32,
        x.frexp().0,
        x.ldexp(3),
    ]
}

/// # Safety
/// `out` must have a word for each thread of a flat grid, row after row.
#[kernel]
pub unsafe fn products_of_coordinates(out: *mut u32) {
    let (at, size) = (thread::index_2d(), thread::grid_dim() * thread::block_dim());
    *out.add((at.y * size.x + at.x) as usize) = at.element_product();
}

#[kernel]
pub fn thirds(i: usize, x: &[f32]) -> [f32; 4] {
    // SAFETY: they take no pointer.
    unsafe { [fdiv_rn(x[i], 3.0), fdiv_rd(x[i], 3.0), fdiv_ru(x[i], 3.0), fdiv_rz(x[i], 3.0)] }
}

/// # Safety
/// One thread, and four words.
#[kernel(threads = 1)]
pub unsafe fn spaces(out: *mut u32) {
    let (cell, shared) = (shared_array![u32; 1], AddressSpace::Shared);
    let is_shared = [cell, out].map(|it| u32::from(ptr::is_in_address_space(it, shared)));
    cell.write_volatile(7);
    let address = ptr::convert_generic_to_specific_address_space(cell, shared);
    let read = ptr::convert_specific_address_space_to_generic(address, shared).read_volatile();
    *out.cast() = [is_shared[0], is_shared[1], read, mem::dynamic_smem_size()];
}
