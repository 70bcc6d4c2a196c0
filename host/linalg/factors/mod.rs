//! Cholesky and LU, and the solutions, inverses and determinants that follow from them.
//!
//! Each routine takes a matrix or a batch of them: its last two axes are the rows and columns.

mod cholesky;
mod cholesky_factor;
mod cholesky_inverse;
mod determinant;
mod lu;
mod solve;

pub use cholesky_factor::Cholesky;
pub use lu::Lu;
