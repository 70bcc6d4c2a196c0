//! Partitions of rows, kept as one bit a row, and shifts within them.

pub mod latest;
pub mod mark;
pub mod scatter;
pub mod shift;
pub mod starts;
