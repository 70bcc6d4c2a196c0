//! Cholesky, LU, inverses and determinants.

mod batches;
mod cholesky;
mod cholesky_factor;
mod determinant;
mod kinds;
mod large;
mod lu;
mod ratios;
mod singular;
mod units;
mod with_nalgebra;
