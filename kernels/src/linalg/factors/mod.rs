//! Cholesky and LU: the parts that are not matrix products.

mod access;
pub mod checks;
pub mod cholesky_panel;
pub mod cholesky_small;
pub mod condition;
pub mod determinant;
mod exchange;
pub mod lu_medium;
pub mod lu_panel;
pub mod lu_small;
pub mod permute;
pub(super) mod pivot;
pub(super) mod root;
pub mod scaling;
mod status;
mod strip;

pub use exchange::Exchange;
pub use status::Status;
