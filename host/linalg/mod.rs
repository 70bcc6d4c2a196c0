//! Dense linear algebra.

pub(crate) mod factors;
pub(crate) mod products;

pub use factors::*;
pub use products::*;
