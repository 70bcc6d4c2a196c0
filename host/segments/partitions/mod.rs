//! Lead, lag and other window operations within partitions.

mod nullable;

pub use nullable::Nullable;
