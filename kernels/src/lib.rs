//! The GPU kernels behind `warpmat`, one algorithm a file. They use only the public API of
//! `warpmat-std`, and run unchanged on the simulator.
//!
//! This crate is internal. Its only API is [`operator_kernels!`]: the rest is public for `warpmat`
//! alone, and any release may change it.
//!
//! The body of an algorithm with many instances is `#[inline(always)]`: the compiler would otherwise
//! optimise all of it again in each caller.
//!
//! # Safety
//! A tuned kernel is unchecked from its first line to its last, so it is an `unsafe fn` as a whole
//! and holds no `unsafe` blocks. Each such function states what it needs. Unless it says otherwise:
//!
//! - What it reads must have been written. What it writes must overlap nothing else that it is given.
//! - A grid is one-dimensional, with the kernel's `threads` in each block.
//! - Where "the block" or "the warp" must call it, all their threads must make the same call.

#![no_std]
#![allow(unsafe_op_in_unsafe_fn, reason = "each function states the contract of its whole body")]
#![allow(clippy::needless_range_loop, reason = "register tiles read best by index")]

#[doc(hidden)]
pub mod algorithms;
mod array;
#[doc(hidden)]
pub mod closure;
#[doc(hidden)]
pub mod custom;
mod element;
#[cfg(feature = "fft")]
#[doc(hidden)]
pub mod fft;
mod indexer;
#[doc(hidden)]
pub mod instances;
#[doc(hidden)]
pub mod linalg;
#[doc(hidden)]
pub mod ops;
#[cfg(feature = "sparse")]
#[doc(hidden)]
pub mod sparse;

#[doc(hidden)]
pub use element::{Complex, Field, Floating, Format, Real, Scalar, Value};
#[doc(hidden)]
pub use indexer::{Indexer, MAX_RANK};
#[doc(hidden)]
pub use warpmat_std as __std;
