//! Partitions and jagged arrays.

mod partitions;
