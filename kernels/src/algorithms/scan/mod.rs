//! Scans, and the look-back that lets any kernel scan across its blocks in one pass.
//!
//! A sum of floats depends on the order of its terms, yet a running sum of values that are not
//! negative must never fall, and must stay level at a zero. Two rules see to that:
//!
//! 1. All that precedes a thread is combined in one tree, from the leaf up: a prefix that ends in a
//!    right child is the left child's total, plus that prefix within the right child. Rounding is
//!    monotonic, so at each node such prefixes rise from nothing to exactly the node's total.
//! 2. A thread goes through its own run in turn, which may end a little off the next thread's start.
//!    So it keeps its results from passing that, and ends on it: see [`Landing`].

mod landing;
mod lanes;
pub mod lines;
mod look_back;
mod running;
pub mod strips;

pub use landing::Landing;
pub use look_back::{Bounds, LookBack};
pub use running::Running;

use crate::ops::scanners::{Carry, RunningSum, Scanner, Summand};
