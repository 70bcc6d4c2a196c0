//! Lead, lag and other window operations within partitions.
