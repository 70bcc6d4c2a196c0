//! [`warpmat_std::atomic`], with a function for each ordering.

pub mod intrinsics;

pub use warpmat_std::atomic::*;
