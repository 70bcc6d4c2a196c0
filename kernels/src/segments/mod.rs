//! Partitions and jagged arrays.

pub mod partitions;
