//! Matrix products and triangular solves.

mod contract;
mod covariance;
mod matmul;
mod triangular;

pub use matmul::ProductRank;
pub use triangular::{Side, Triangular};
