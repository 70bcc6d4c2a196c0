//! Matrix products, triangular solves and covariance.

mod gemm;
mod large;
mod reference;
mod triangular;
