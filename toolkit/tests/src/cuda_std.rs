//! Kernels that use what only `warpmat-cuda-std` has.

use warpmat_cuda_std::glam::{Mat4, Vec3};
use warpmat_cuda_std::prelude::*;
use warpmat_cuda_std::{FloatExt, vek};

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
