//! Partitions and jagged arrays.

pub(crate) mod partitions;
#[allow(unused_imports)]
pub use partitions::*;
