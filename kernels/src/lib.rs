//! The GPU kernels behind `warpmat`, one algorithm a file. They use only the public API of
//! `warpmat-std`, and run unchanged on the simulator.
//!
//! But for [`operator_kernels!`], this crate is an implementation detail of `warpmat`.
//!
//! # Safety
//! A tuned kernel is unchecked from its first line to its last, so it is an `unsafe fn` as a whole.
//! Unless one says more, its pointers must cover what its plan describes, what it writes must not
//! overlap anything else it is given, and its grid must be the one that its plan asks for.

#![no_std]
#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc, reason = "stated once, above")]
#![allow(clippy::needless_range_loop, reason = "register tiles read best by index")]
#![allow(missing_docs, reason = "public only for the host crate")]

pub mod copy;
pub mod custom;
pub mod elementwise;
pub mod index;
mod indexer;
pub mod linalg;
pub mod random;
pub mod reduce;
mod scalar;
pub mod scan;
pub mod segments;
pub mod sort;

pub use indexer::{Indexer, MAX_RANK};
pub use scalar::{Real, Scalar};
