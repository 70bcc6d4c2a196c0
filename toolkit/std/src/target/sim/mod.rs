//! The simulator's side: each instruction is a call into `warpmat-sim`. The files match the GPU's.

mod atomic;
pub mod macros;
mod maths;
mod memory;
mod place;
mod sync;
mod wgmma;

pub use atomic::*;
pub use half::{bf16, f16};
pub use maths::*;
pub use memory::*;
pub use place::*;
pub use sync::*;
pub use wgmma::*;
