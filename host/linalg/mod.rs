//! Dense linear algebra.

pub(crate) mod products;
#[allow(unused_imports)]
pub use products::*;

pub(crate) mod factors;
#[allow(unused_imports)]
pub use factors::*;
