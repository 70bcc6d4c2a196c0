//! Runs this crate's kernels as a user would, on the checked simulator or a GPU.

#[allow(unused_macros)]
#[path = "../../../../tests/suite/common/mod.rs"]
mod common;
#[cfg(feature = "cuda-std")]
mod cuda_std;
mod faults;
mod foreign;
mod layers;
mod maths;
mod operators;
mod rust_cuda;
mod safe;
mod tallies;
