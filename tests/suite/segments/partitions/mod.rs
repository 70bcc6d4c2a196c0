//! Lead, lag and other window operations within partitions.

#[cfg(feature = "arrow")]
mod arrow;
mod duckdb;
mod groups;
mod reference;
mod shift;
mod windows;
