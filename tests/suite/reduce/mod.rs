//! Reductions.

mod accuracy;
mod against_loops;
mod arguments;
mod keep_dims;
mod range;
mod size;
mod special_values;
