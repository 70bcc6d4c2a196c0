//! The one place that knows whether code runs on a GPU or on the simulator. Both sides define the
//! same functions, in the terms below.

#[cfg(target_os = "cuda")]
mod ptx;
#[cfg(target_os = "cuda")]
pub use ptx::*;

#[cfg(not(target_os = "cuda"))]
pub mod launcher;
#[cfg(not(target_os = "cuda"))]
mod sim;
#[cfg(not(target_os = "cuda"))]
pub use sim::*;

use crate::memory::Hint;

#[derive(Clone, Copy)]
pub enum Load {
    ReadOnly,
    Hinted(Hint),
    Global,
    L2,
    Relaxed,
    Acquire,
    Shared,
}

#[derive(Clone, Copy)]
pub enum Store {
    Global,
    Streaming,
    Relaxed,
    Release,
    Shared,
}

/// The bytes that one instruction moves, which is also the alignment it needs.
#[derive(Clone, Copy)]
pub struct Width(usize);

impl Width {
    const MAX: usize = 16;

    pub const fn of<T>() -> Self {
        Self::dividing(align_of::<T>())
    }

    pub const fn of_array<T, const N: usize>() -> Self {
        Self::dividing(size_of::<[T; N]>())
    }

    const fn dividing(bytes: usize) -> Self {
        Self(1 << (bytes | Self::MAX).trailing_zeros())
    }
}

#[derive(Clone, Copy)]
pub enum Shuffle {
    Index,
    Up,
    Down,
    Xor,
}

#[derive(Clone, Copy)]
pub enum Update {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
    Swap,
    CompareSwap(u64),
}

/// The threads that an access is atomic among.
#[derive(Clone, Copy)]
pub enum Scope {
    Device,
    System,
}

#[derive(Clone, Copy)]
pub enum Number {
    U32,
    I32,
    F32,
    U64,
    I64,
    F64,
}
