//! Stands in for rust-cuda's `cuda_std`: depend on it under that name.
//!
//! It is [`warpmat_std`], with the parts of `cuda_std` that need other crates. Those take longer to build
//! than all the rest, which is why they stand here.
//!
//! | Feature, on by default | Gives |
//! |---|---|
//! | `glam` | That crate, and coordinates as its vectors |
//! | `vek` | That crate. Without `glam`, coordinates are its vectors, as in `cuda_std` 0.2 |
//! | `half` | That crate, and its `f16` and `bf16` on a GPU too, with all their methods |

#![no_std]

mod float_ext;
#[cfg(any(feature = "glam", feature = "vek"))]
pub mod thread;

pub use core::{assert_eq, assert_ne};

pub use float_ext::FloatExt;
#[cfg(feature = "glam")]
pub use glam;
#[cfg(feature = "half")]
pub use half::{self, bf16, f16};
#[cfg(feature = "vek")]
pub use vek;
pub use warpmat_std::*;

/// The names that most kernels use.
pub mod prelude {
    pub use warpmat_std::prelude::*;

    pub use crate::{f16, thread};
}
