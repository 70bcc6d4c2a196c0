//! Partitions and jagged arrays.
