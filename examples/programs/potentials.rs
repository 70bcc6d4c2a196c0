//! Gravity between all pairs of points. No pair is ever stored.

use warpmat::{Axis, NewAxis, Result, Vector, gpu, ix};

/// At each point, the sum over all points of their mass divided by their softened distance.
pub fn potentials([x, y, z]: [&Vector<f32>; 3], mass: &Vector<f32>) -> Result<Vector<f32>> {
    let [x0, y0, z0] = [x, y, z].map(|along| along.slice(ix![.., NewAxis]));
    gpu!(
        (x0?, y0?, z0?, x, y, z, mass)
            .map(|x0: f32, y0: f32, z0: f32, x: f32, y: f32, z: f32, mass: f32| {
                let gaps = [x - x0, y - y0, z - z0];
                mass * gaps.iter().fold(1e-4, |square, gap| gap.mul_add(*gap, square)).rsqrt()
            })
            .sum_axis(Axis(1))
    )
}
