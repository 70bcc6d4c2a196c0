//! Running kernels of your own. `docs/kernels.md` is the tutorial.
//!
//! | To run | Call |
//! |---|---|
//! | a safe kernel, once for each position of a shape | [`Device::run`], [`Device::run_into`] |
//! | an `unsafe` kernel, on a [`Grid`] | [`Device::run_grid`] |
//! | PTX from elsewhere | [`Device::run_ptx`] |
//! | your own `cust` code, in order with ours | [`Device::raw_stream`] |
//!
//! [`Argument`] lists what each kind of parameter takes.

mod argument;
mod arrays;
mod returned;
mod run;

pub use argument::{Argument, Arguments};
pub use returned::Returned;

#[cfg(doc)]
use crate::Device;
pub use crate::device::Grid;
