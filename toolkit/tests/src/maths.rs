//! The functions of `GpuFloat` that no array method runs.

use warpmat_std::{GpuFloat, kernel};

#[kernel(for T in [f32, f64])]
pub fn exact_functions<T: GpuFloat + core::ops::Rem<Output = T>>(
    i: usize,
    x: &[T],
    y: &[T],
) -> [T; 5] {
    let (x, y) = (x[i], y[i]);
    [x.round(), x % y, x.rem_euclid(y), x.div_euclid(y), x.powi(5)]
}

#[kernel(for T in [f32, f64])]
pub fn rounded_functions<T: GpuFloat>(i: usize, x: &[T]) -> [T; 2] {
    [x[i].exp2(), x[i].cbrt()]
}
