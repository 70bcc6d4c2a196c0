//! Lead, lag and other window operations within partitions.

mod groups;
mod reference;
mod shift;
