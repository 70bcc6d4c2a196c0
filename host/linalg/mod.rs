//! Dense linear algebra.

mod factors;
mod products;

pub use factors::{Cholesky, Lu};
pub use products::{ProductRank, Side, Triangular};
