//! Matrix products, triangular solves and covariance.

mod against_nalgebra;
mod contractions;
mod covariance;
mod extremes;
mod few_sides;
mod gemm;
mod large;
mod reference;
mod triangular;
