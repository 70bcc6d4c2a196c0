//! Element-wise operations, with NumPy's broadcasting.

mod arithmetic;
mod bits;
mod compare;
mod complex;
mod convert;
mod divide;
mod maths;
mod methods;
mod operand;
mod operators;
mod power;
mod sequence;
mod special;

pub use operand::Operand;
