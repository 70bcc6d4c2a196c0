//! Cholesky, LU, inverses and determinants.

mod batches;
mod cholesky;
mod dense;
mod determinant;
mod large;
mod lu;
mod ratios;
mod with_faer;
