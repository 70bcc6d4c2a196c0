//! Scans, and the look-back that lets any kernel scan across its blocks in one pass.

pub mod lines;
mod look_back;
mod operator;
pub mod strips;

pub use look_back::LookBack;
pub use operator::{Operator, Running, Sum, Summand};
