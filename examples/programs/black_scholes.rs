//! The prices of European options.

use warpmat::{Result, Vector, gpu};

/// The price of each call, and of each put.
pub fn prices(
    [spot, strike, years]: [&Vector<f32>; 3],
    rate: f32,
    volatility: f32,
) -> Result<(Vector<f32>, Vector<f32>)> {
    gpu!((spot, strike, years, rate, volatility).map(|s: f32, k: f32, t: f32, r: f32, v: f32| {
        let cdf = |x: f32| 0.5 + 0.5 * (x * std::f32::consts::FRAC_1_SQRT_2).erf();
        let (spread, discounted) = (v * t.sqrt(), k * (-r * t).exp());
        let d1 = ((s / k).ln() + (r + v * v / 2.0) * t) / spread;
        let call = s * cdf(d1) - discounted * cdf(d1 - spread);
        (call, call - s + discounted)
    }))
}
