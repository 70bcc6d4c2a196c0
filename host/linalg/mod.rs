//! Dense linear algebra.

mod decompositions;
mod factors;
mod products;

pub use decompositions::{Eigh, Lstsq, MatrixNorm, Qr, Svd};
pub use factors::{Cholesky, Lu};
pub use products::{ProductRank, Side, Triangular};
