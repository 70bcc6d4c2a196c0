//! A Gaussian process with a squared-exponential kernel, on points of 8 coordinates.

use warpmat::{Matrix, NewAxis, Result, Side, Triangle, Vector, gpu, ix};

/// The log likelihood of the values `y` at the rows of `x`, but for its constant.
pub fn log_likelihood(x: &Matrix<f64>, y: &Vector<f64>, noise: f64) -> Result<f64> {
    let mut k = gpu!((x.slice(ix![.., NewAxis])?, x).map(|a: [f64; 8], b: [f64; 8]| {
        (-0.5 * (0..8).map(|i| (a[i] - b[i]).powi(2)).sum::<f64>()).exp()
    }))?;
    k.diagonal_mut(0)?.add_in_place(noise)?;
    let factored = k.cholesky_in_place_deferred(Triangle::Lower)?;
    let z = k.triangular(Triangle::Lower)?.solve_deferred(Side::Left, y)?;
    let sum = gpu!((z.value(), k.diagonal(0)?).map(|z: f64, l: f64| -0.5 * z * z - l.ln()).sum())?;
    factored.wait().map(|()| sum)
}
