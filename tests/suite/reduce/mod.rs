//! Reductions.

mod accuracy;
mod against_loops;
mod arguments;
mod size;
mod special_values;
