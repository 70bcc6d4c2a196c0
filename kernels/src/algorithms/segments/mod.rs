//! Partitions and jagged arrays.

pub mod balance;
pub mod cumsum;
pub mod moves;
pub mod offsets;
pub mod partitions;
mod reductions;

pub use reductions::{Fetching, reduce_and_store, reduce_each};
