//! A kernel as it is written for rust-cuda.

use cuda_std::prelude::*;

/// # Safety
/// `c` must be as long as `a`.
#[kernel]
#[allow(improper_ctypes_definitions)]
pub unsafe fn add(a: &[f32], b: &[f32], c: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < a.len() {
        *c.add(i) = a[i] + b[i];
    }
}
