//! Reductions.

mod accuracy;
mod against_loops;
mod arguments;
mod range;
mod size;
mod special_values;
