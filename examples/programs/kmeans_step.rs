//! One step of Lloyd's algorithm, for points of 32 coordinates.

use warpmat::{Axis, Matrix, NewAxis, Result, gpu, ix};

/// Moves each centre to the mean of the points that are nearest to it.
pub fn step(points: &Matrix<f32>, centres: &Matrix<f32>) -> Result<Matrix<f32>> {
    let (dev, k) = (points.device(), centres.shape()[0]);
    let norms = centres.dot_axis(centres, Axis(1))?;
    let nearest = gpu!(
        (points.slice(ix![.., NewAxis])?, centres, &norms)
            .map(|p: [f32; 32], c: [f32; 32], norm: f32| {
                norm - 2.0 * (0..32).fold(0.0, |dot, i| p[i].mul_add(c[i], dot))
            })
            .argmin_axis(Axis(1))
    )?;
    let (mut sums, mut counts) = (dev.zeros([k, 32])?, dev.zeros([k, 1])?);
    sums.scatter_add(ix![&nearest], points)?;
    counts.scatter_add(ix![&nearest], 1.0)?;
    sums.div(&counts)
}
