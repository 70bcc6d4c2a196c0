//! Partitions and jagged arrays.

pub mod balance;
pub mod cumsum;
pub mod moves;
pub mod offsets;
pub mod partitions;
pub mod reductions;
