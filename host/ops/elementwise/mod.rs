//! Element-wise operations, with NumPy's broadcasting.

mod arithmetic;
mod bits;
mod compare;
mod convert;
mod divide;
pub(crate) mod launch;
mod maths;
mod operand;
mod operators;
mod sequence;

pub(crate) use operand::Argument;
pub use operand::Operand;
