//! Standard scores. Each row is read once, though the program goes over it three times.

use warpmat::{Matrix, Result, gpu};

/// Gives each row a mean of 0 and a standard deviation of 1.
pub fn standardise(x: &Matrix<f32>) -> Result<Matrix<f32>> {
    gpu!(x.rows(|x: Row<f32>| {
        let centred = x - x.mean();
        centred * (centred * centred).mean().rsqrt()
    }))
}
