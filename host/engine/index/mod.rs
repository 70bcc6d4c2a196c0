//! Indexing by arrays and masks.
//!
//! An index is first [`parsed`] against the array's layout, and then becomes a [`selection`]: index
//! arrays on the device, broadcast together. Several of them are folded into one array of [`keys`].

mod along_axis;
mod bins;
mod fetch;
mod gather;
mod index_array;
mod keys;
mod lone_mask;
mod mask;
mod means;
mod parsed;
mod pass;
mod pieces;
mod read;
mod reader;
mod scatter;
mod selection;
mod write;

pub(crate) use index_array::check_indices_for;
pub(crate) use mask::positions;
pub(crate) use means::scattered_means;
pub(crate) use pass::Update;
