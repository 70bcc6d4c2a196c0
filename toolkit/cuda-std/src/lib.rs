//! Stands in for rust-cuda's `cuda_std`: depend on it under that name.
//!
//! It is [`warpmat_std`], with the parts of `cuda_std` that need other crates or have hundreds of names.
//! Those take longer to build than all the rest, which is why they stand here.
//!
//! | Feature, on by default | Gives |
//! |---|---|
//! | `glam` | That crate, and coordinates as its vectors |
//! | `vek` | That crate. Without `glam`, coordinates are its vectors, as in `cuda_std` 0.2 |
//! | `half` | That crate, and its `f16` and `bf16` on a GPU too, with all their methods |

#![no_std]

/// Reads one, in order with the accesses around it.
#[cfg(target_os = "cuda")]
macro_rules! special_register {
    ($instruction:literal, $class:ident) => {{
        let value;
        // SAFETY: it only reads a register.
        unsafe { core::arch::asm!($instruction, out($class) value, options(nostack)) };
        value
    }};
}

pub mod atomic;
pub mod cfg;
mod float_ext;
pub mod intrinsics;
pub mod mem;
pub mod misc;
pub mod ptr;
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

/// Where `cuda_std` declares [`GpuFloat`].
pub mod float {
    pub use warpmat_std::GpuFloat;
}

/// The names in the prelude of `cuda_std` that need no heap. More could clash with a crate's own, as the
/// methods of [`GpuFloat`] do with those of `num_traits::Float`.
pub mod prelude {
    pub use crate::{assert_eq, assert_ne, f16, kernel, print, println, thread};
}
