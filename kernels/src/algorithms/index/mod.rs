//! Indexing by arrays and masks.

pub mod binned;
pub mod combine;
pub mod gather;
pub mod gather_rows;
pub mod gather_staged;
mod lookup;
pub mod mask;
pub mod moves;
pub mod scatter;
pub mod scatter_add;
mod tile;
mod verdict;

pub use lookup::{Indices, Lookup};
pub use tile::THREADS;
pub use verdict::{Offender, Verdict};
