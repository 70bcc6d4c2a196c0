//! Partitions and jagged arrays.

mod jagged;
mod partitions;
