//! The manual of [`gpu!`](crate::gpu), and the types that go with it.
//!
#![doc = include_str!("../../docs/closures.md")]

mod argument;
mod arrays;
#[allow(missing_docs, reason = "only `gpu!` names these methods, and its docs have them")]
mod call;
mod positions;
#[allow(missing_docs, reason = "as above")]
mod reductions;
mod segments;

pub use argument::Argument;
pub use positions::Positions;
pub use segments::By;
#[doc(inline)]
pub use warpmat_kernels::closure::rows::{Elements, Row};
#[doc(no_inline)]
pub use warpmat_std::random::Generator;
#[doc(no_inline)]
pub use warpmat_std::{
    GpuFloat,
    safe::{Segments, View},
};

/// Plumbing for the macros. It is no API, and may change at any time.
#[doc(hidden)]
pub mod __private {
    #[cfg(not(feature = "cuda"))]
    pub use crate::__compile as compile_kernel;
    #[cfg(feature = "cuda")]
    pub use warpmat_inline::{compile, compile_kernel};
    pub use warpmat_kernels::closure::*;
    pub use warpmat_std::launcher::{Entry, OnPanic};

    pub use super::call::{Call, Returns};
    pub use crate::engine::closure::{Compiled, Reducing};
}

#[cfg(feature = "cuda")]
include!(concat!(env!("OUT_DIR"), "/compile.rs"));

/// The PTX of some tokens: with no GPU, none.
#[cfg(not(feature = "cuda"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __compile {
    ($($source:tt)*) => {
        &[]
    };
}
