//! What `#[kernel]` tells the host about each instance of a kernel.

use core::any::TypeId;
use std::sync::OnceLock;

use crate::instance::Instance;

/// Kernels as the builder lists them: name, compute capability and PTX.
#[doc(hidden)]
pub type PtxTable = &'static [(&'static str, u32, &'static str)];

/// Runs one simulated thread. It must be given the kernel's tuple of parameters, which must keep its
/// contract.
#[doc(hidden)]
pub type Simulate = unsafe fn(*const ());

/// One compiled instance of a kernel.
#[doc(hidden)]
pub struct Entry {
    /// Its name in the PTX.
    pub name: &'static str,
    /// The path of the module that holds it.
    pub module: &'static str,
    /// Empty unless its crate's own build script has built it.
    pub ptx: PtxTable,
    /// A bit for each parameter that is a slice.
    pub slices: u32,
    instance: TypeId,
    /// The block size it was compiled for, if it names one.
    pub threads: Option<u32>,
    fingerprint: Option<u32>,
    agrees_with_ptx: OnceLock<bool>,
}

impl Entry {
    pub const fn new<I: Instance + 'static>(
        name: &'static str,
        module: &'static str,
        ptx: PtxTable,
    ) -> Self {
        Self {
            name,
            module,
            ptx,
            slices: I::SLICES,
            instance: TypeId::of::<I>(),
            threads: I::THREADS,
            fingerprint: I::FINGERPRINT,
            agrees_with_ptx: OnceLock::new(),
        }
    }

    pub(super) fn is_of<I: 'static>(&self) -> bool {
        self.instance == TypeId::of::<I>()
    }

    /// Whether all its PTX was built from this very kernel. Only a safe kernel can tell that it was not.
    pub fn agrees_with_ptx(&self) -> bool {
        let is_in_ptx = |fingerprint| {
            let line = std::format!("// fingerprint {fingerprint}\n");
            self.ptx.iter().all(|(.., ptx)| ptx.contains(&line))
        };
        *self.agrees_with_ptx.get_or_init(|| self.fingerprint.is_none_or(is_in_ptx))
    }
}
