//! Sparse matrices from files.

mod matrix_market;
mod scipy;

pub use matrix_market::read_matrix_market;
pub use scipy::read_sparse_npz;
