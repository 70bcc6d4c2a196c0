//! Running kernels of your own, which are written with [`warpmat_std`]. `docs/kernels.md` is the
//! tutorial.
//!
//! | To run | Call |
//! |---|---|
//! | a safe kernel, once for each position of a shape | [`Device::run`], [`Device::run_into`] |
//! | an `unsafe` kernel, on a [`Grid`] | [`Device::run_grid`] |
//! | a reduction or scan with a `warpmat_std::Operator` | [`ArrayRef::reduce`], [`ArrayRef::scan`], [`Jagged::reduce`] |
//! | PTX from elsewhere | [`Device::run_ptx`] |
//! | your own `cust` code, in order with ours | [`interop`](crate::interop), [`Device::raw_stream`] |
//!
//! [`Argument`] lists what each kind of parameter takes.

pub(crate) mod argument;
pub(crate) mod arrays;
mod operators;
mod segments;

pub use argument::{Argument, Arguments};
#[doc(inline)]
pub use warpmat_kernels::custom::CompiledOperator;

pub use crate::device::Grid;
pub use crate::engine::custom::Returned;
#[cfg(doc)]
use crate::{ArrayRef, Device, Jagged};
