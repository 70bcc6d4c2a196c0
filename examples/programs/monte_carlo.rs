//! The price of an option by simulation. No path is ever stored.

use warpmat::{Device, Random, Result, gpu};

/// The mean payoff of `paths` new draws, rounded up to a multiple of four.
pub fn mean_payoff(dev: &Device, paths: usize, random: &mut Random) -> Result<f64> {
    gpu!(
        (dev.positions([paths.div_ceil(4)]), random)
            .map(|_: usize, rng: &mut Generator| {
                let payoff = |z: &f32| (100.0 * (0.2 * z - 0.02).exp() - 105.0).max(0.0);
                rng.normals::<f32>().iter().map(payoff).sum::<f32>() / 4.0
            })
            .mean()
    )
}
