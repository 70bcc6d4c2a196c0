//! The architecture that a kernel runs as.

/// A compute capability. The later compares greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "each name is its number")]
pub enum ComputeCapability {
    Compute35,
    Compute37,
    Compute50,
    Compute52,
    Compute53,
    Compute60,
    Compute61,
    Compute62,
    Compute70,
    Compute72,
    Compute75,
    Compute80,
}

impl ComputeCapability {
    /// The latest that [`thread::arch`](warpmat_std::thread::arch) reaches.
    #[inline(always)]
    pub fn from_cuda_arch_env() -> Self {
        if warpmat_std::thread::arch() >= 80 { Self::Compute80 } else { Self::Compute75 }
    }
}
