//! Matrix products and triangular solves.

mod contract;
mod covariance;
mod cross;
mod matmul;
mod power;
mod triangular;

pub use matmul::ProductRank;
pub use triangular::{Side, Triangular};
