//! What GPU kernels are written with. The same code compiles to PTX and runs on the simulator.
//!
//! Most kernels can be [`safe`]. The rest are written in layers that build on each other:
//! [`thread`], [`warp`], [`block`], [`grid`]. They reach memory through the typed pointers of
//! [`memory`], which become explicit global and shared accesses on a GPU and are what the simulator
//! checks. `warpmat::custom` has the calls that launch either kind.
//!
//! ```
//! use warpmat_std::prelude::*;
//!
//! /// # Safety
//! /// `sums` must have an element for each block.
//! #[kernel(threads = 128)]
//! pub unsafe fn block_sums(x: &[u32], sums: GlobalMut<u32>) {
//!     let value = x.get(grid::thread_index() as usize).copied().unwrap_or(0);
//!     // SAFETY: all threads reduce, and one of them writes the block's own element.
//!     unsafe {
//!         let sum = block::reduce(value, 0, |a, b| a + b);
//!         if thread::thread_idx_x() == 0 {
//!             sums.store(block::index(), sum);
//!         }
//!     }
//! }
//! ```
//!
//! Outside a launch, a call that needs a running thread panics.
//!
//! `warpmat-builder` inlines every call and unrolls every loop of a constant, small length, so
//! kernels need no attributes or macros for either.

#![no_std]
#![cfg_attr(target_os = "cuda", feature(link_llvm_intrinsics), allow(internal_features))]
#![cfg_attr(all(target_os = "cuda", not(warpmat_llvm_intrinsic_abi)), feature(abi_unadjusted))]

#[cfg(not(target_os = "cuda"))]
extern crate std;

pub mod atomic;
pub mod block;
mod digest;
mod divisor;
mod float;
pub mod grid;
mod instance;
pub mod memory;
pub mod mma;
mod operator;
mod pack;
mod parameter;
pub mod random;
mod rust_cuda;
pub mod safe;
pub mod shared;
mod target;
pub mod thread;
pub mod warp;
pub mod wgmma;

// Being `std`'s own, they are not ambiguous in a file that sees those too.
#[cfg(not(target_os = "cuda"))]
pub use std::{print, println};

pub use divisor::Divisor;
pub use float::{GpuFloat, approx};
pub use memory::{Global, GlobalMut, Shared};
pub use operator::Operator;
pub use pack::Pack;
#[cfg(not(target_os = "cuda"))]
pub use target::launcher;
pub use target::{bf16, f16};
pub use warpmat_macros::{address_space, externally_visible, gpu_only, kernel};

/// The names that most kernels use.
pub mod prelude {
    pub use crate::warp::WARP_SIZE;
    pub use crate::{Divisor, Global, GlobalMut, GpuFloat, Pack, Shared};
    pub use crate::{block, grid, kernel, print, println, shared, thread, warp};
}

/// Plumbing for this crate's macros and for `warpmat`. It is no API, and may change at any time.
#[doc(hidden)]
pub mod __private {
    pub use warpmat_macros::{gpu_entries, host_entries, ordinal, with_joined_names};

    pub use crate::digest::digest;
    pub use crate::instance::{Family, Instance, Nth, Padded, Returning, Unlisted};
    pub use crate::parameter::*;
    pub use crate::rust_cuda::reference::{Lent, Travels, Unknown};
    pub use crate::rust_cuda::shared::raw_pointer;
    pub use crate::safe::output::{DEFAULT_THREADS, Output, threads_of_tile};
    pub use crate::target::macros::*;
    pub use crate::target::{known, opaque_address};

    /// What a `#[kernel]` sees that is compiled alone.
    pub mod lone {
        pub use core::sync::atomic::Ordering;

        pub use crate::{approx, atomic, block, grid, random, safe, shared, thread, warp};
        pub use crate::{prelude::*, safe::*};
    }
}
