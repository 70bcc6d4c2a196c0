//! `gpu!`, against plain loops.

mod arguments;
mod helpers;
mod map;
mod panics;
mod reduce;
mod rows;
mod segments;
mod softmax;
