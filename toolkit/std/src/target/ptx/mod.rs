//! The GPU's side: PTX instructions, by `asm!` or by LLVM's NVVM intrinsics.

/// Declares LLVM intrinsics, under the name that this compiler has for their ABI. The builder finds
/// out which that is.
macro_rules! llvm_intrinsics {
    ($($declarations:tt)*) => {
        #[cfg(warpmat_llvm_intrinsic_abi)]
        #[allow(improper_ctypes, reason = "LLVM's i1 is Rust's bool")]
        unsafe extern "llvm-intrinsic" { $($declarations)* }
        #[cfg(not(warpmat_llvm_intrinsic_abi))]
        #[allow(improper_ctypes, reason = "as above")]
        unsafe extern "unadjusted" { $($declarations)* }
    };
}

mod atomic;
pub mod macros;
mod maths;
mod memory;
mod narrow;
mod place;
mod print;
mod sync;
mod wgmma;

pub use atomic::*;
pub use maths::*;
pub use memory::*;
pub use narrow::{bf16, f16};
pub use place::*;
pub use sync::*;
pub use wgmma::*;
