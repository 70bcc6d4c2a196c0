//! Element-wise operations. The operation is a run-time argument, so one kernel serves many.

pub mod arithmetic;
pub mod bits;
pub mod compare;
pub mod convert;
pub mod divide;
pub mod map;
pub mod maths;
mod remainder;
pub mod sequence;
