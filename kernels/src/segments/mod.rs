//! Partitions and jagged arrays.

pub mod balance;
pub mod cumsum;
mod moments;
pub mod moves;
pub mod offsets;
pub mod partitions;
pub mod reductions;
pub mod sort;
