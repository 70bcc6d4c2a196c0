//! Softmax of the lines that do not suit a [row program](crate::closure::rows).

pub mod passes;
pub mod short;
