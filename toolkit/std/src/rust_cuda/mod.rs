//! The names that rust-cuda's `cuda_std` has, so that its kernels compile unchanged. The module of
//! the same name re-exports each.

pub mod atomic;
mod reduction;
pub mod reference;
pub mod shared;
pub mod thread;
pub mod warp;
