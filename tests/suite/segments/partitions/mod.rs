//! Lead, lag and other window operations within partitions.

mod reference;
mod shift;
