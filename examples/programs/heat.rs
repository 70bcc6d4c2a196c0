//! The heat equation on a grid: a stencil is a closure over shifted views.

use warpmat::{Matrix, Result, gpu, ix};

/// One step of the grid's interior.
pub fn step(u: &Matrix<f32>) -> Result<Matrix<f32>> {
    let (north, south) = (u.slice(ix![..-2, 1..-1])?, u.slice(ix![2.., 1..-1])?);
    let (west, east) = (u.slice(ix![1..-1, ..-2])?, u.slice(ix![1..-1, 2..])?);
    gpu!(
        (u.slice(ix![1..-1, 1..-1])?, north, south, west, east)
            .map(|u: f32, n: f32, s: f32, w: f32, e: f32| u + 0.2 * (n + s + w + e - 4.0 * u))
    )
}
