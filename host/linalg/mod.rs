//! Dense linear algebra.

pub(crate) mod factors;
pub(crate) mod products;
mod square;
mod verdict;

pub use factors::{Cholesky, Lu};
pub use products::{ProductRank, Side, Triangular};
