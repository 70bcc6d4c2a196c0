//! Partitions, groups and jagged arrays.

mod arranged;
mod boxes;
mod groups;
mod jagged;
pub(crate) mod partitions;

pub(crate) use arranged::{Arranged, LinedUp};
pub use boxes::Boxes;
pub(crate) use groups::Codes;
pub use groups::{Groups, Unique};
pub use jagged::Jagged;
#[cfg(feature = "arrow")]
pub use jagged::ListValidity;
pub use partitions::{Column, Keys, Nullable, Partitions, argsort_by};
