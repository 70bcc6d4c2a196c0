//! Indexing by arrays and masks.

mod along_axis;
mod checked;
mod gather;
mod nonzero;
mod scatter;

pub use checked::CheckedIndices;
