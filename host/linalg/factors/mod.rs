//! Cholesky and LU, and the solutions, inverses and determinants that follow from them.
//!
//! Each routine takes a matrix or a batch of them: its last two axes are the rows and columns.

mod cholesky;
mod cholesky_solve;
mod determinant;
mod elimination;
mod lu;
mod solve;
mod square;
mod tuning;

pub use lu::Lu;
