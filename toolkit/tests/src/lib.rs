//! Kernels that test the toolkit. `tests/toolkit` runs them on the simulator or a GPU.

#![no_std]
#![allow(unsafe_op_in_unsafe_fn, reason = "each function states the contract of its whole body")]
#![allow(missing_docs, reason = "the tests say what each kernel does")]

#[cfg(feature = "cuda-std")]
pub mod cuda_std;
pub mod layers;
pub mod maths;
pub mod namesake;
pub mod operators;
#[cfg(doctest)]
mod rules;
pub mod rust_cuda;
pub mod safe;
pub mod tallies;

pub use namesake::namesake;
