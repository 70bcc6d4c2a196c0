//! The names that a closure sees, beside those of `core`'s prelude.

pub use warpmat_std::atomic::{AtomicF32, AtomicF64};
pub use warpmat_std::random::Generator;
pub use warpmat_std::safe::{Segments, View};
pub use warpmat_std::{GpuFloat, bf16, f16};

pub use core::sync::atomic::Ordering::Relaxed;
pub use core::sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64};

pub use super::rows::{Elements, Row};
pub use crate::Complex;
pub use crate::instances::catalogue::Ddof;

/// For a module that has no prelude of its own. `std` is `core` there.
pub mod prelude {
    pub use ::core;
    pub use ::core as std;
    pub use ::core::prelude::rust_2024::*;
    pub use ::core::{assert, assert_eq, assert_ne, debug_assert, matches, panic, unreachable};
}
