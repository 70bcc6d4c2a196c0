//! Logistic regression, in one pass over the data.

use warpmat::{Matrix, Result, Vector, gpu};

/// The gradient of the loss in the weights `w`, for samples in the rows of `x` with labels `y`.
pub fn gradient(x: &Matrix<f32>, y: &Vector<f32>, w: &Vector<f32>) -> Result<Vector<f32>> {
    gpu!((x, y, w).rows(|x: Row<f32>, y: f32, w: Row<f32>| x * (x.dot(w).sigmoid() - y)).sum())
}
