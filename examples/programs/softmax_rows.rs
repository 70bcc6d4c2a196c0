//! Softmax as a row program. Arrays have it as a method too.

use warpmat::{Matrix, Result, gpu};

/// Each row's exponentials, scaled to add up to 1.
pub fn softmax(x: &Matrix<f32>) -> Result<Matrix<f32>> {
    gpu!(x.rows(|x: Row<f32>| {
        let weights = (x - x.max()).map(f32::exp);
        weights * (1.0 / weights.sum())
    }))
}
