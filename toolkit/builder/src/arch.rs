//! The GPU architectures to build for.

use std::fmt;

/// A GPU architecture. Its PTX also runs on every later one, unless it uses `warpmat_std::wgmma`. It
/// prints as `sm_75` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Arch {
    /// Turing and later.
    Sm75,
    /// Ampere and later: asynchronous copies, and tensor cores for `bf16` and `f64`.
    Sm80,
    /// Hopper and later: larger products on FP64 tensor cores.
    Sm90,
}

impl Arch {
    /// Oldest first.
    pub(crate) const ALL: [Self; 3] = [Self::Sm75, Self::Sm80, Self::Sm90];

    pub(crate) fn number(self) -> u32 {
        match self {
            Self::Sm75 => 75,
            Self::Sm80 => 80,
            Self::Sm90 => 90,
        }
    }

    /// The most that a load can ask the L2 cache to fetch, as PTX writes it.
    pub(crate) fn widest_fetch(self) -> &'static str {
        match self {
            Self::Sm75 => "128B",
            Self::Sm80 | Self::Sm90 => "256B",
        }
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sm_{}", self.number())
    }
}
