//! Partitions and jagged arrays.

mod boxes;
mod jagged;
pub(crate) mod partitions;

pub use boxes::Boxes;
pub use jagged::Jagged;
#[cfg(feature = "arrow")]
pub use jagged::ListValidity;
pub use partitions::{Column, Keys, Nullable, Partitions};
