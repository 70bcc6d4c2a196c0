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
    /// What errors call it.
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
    pub on_panic: OnPanic,
    may_panic: OnceLock<bool>,
}

/// What a panic does on a GPU.
#[doc(hidden)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnPanic {
    /// It spoils the device.
    Trap,
    /// It writes to the report that the kernel's parameter starts with, and then spoils the device.
    ReportAndTrap,
    /// It writes there, and ends the thread.
    ReportAndExit,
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
            on_panic: OnPanic::Trap,
            may_panic: OnceLock::new(),
        }
    }

    /// For a program of `gpu!`.
    pub const fn of_closure(name: &'static str, ptx: PtxTable, on_panic: OnPanic) -> Self {
        Self {
            name,
            module: "",
            ptx,
            slices: 0,
            instance: TypeId::of::<()>(),
            threads: None,
            fingerprint: None,
            agrees_with_ptx: OnceLock::new(),
            on_panic,
            may_panic: OnceLock::new(),
        }
    }

    /// Whether a panic is left in its PTX.
    pub fn may_panic(&self) -> bool {
        *self.may_panic.get_or_init(|| self.ptx.iter().any(|(.., ptx)| ptx.contains("\ntrap;")))
    }

    pub(super) fn is_of<I: 'static>(&self) -> bool {
        self.instance == TypeId::of::<I>()
    }

    /// Whether all its PTX was built from this very kernel. Only a safe kernel can tell that it was not.
    pub fn agrees_with_ptx(&self) -> bool {
        self.fingerprint.is_none_or(|fingerprint| self.has_fingerprint(fingerprint))
    }

    /// Whether all its PTX has this fingerprint, which must be the same at every call.
    pub fn has_fingerprint(&self, fingerprint: u32) -> bool {
        *self.agrees_with_ptx.get_or_init(|| {
            let line = std::format!("// fingerprint {fingerprint}\n");
            self.ptx.iter().all(|(.., ptx)| ptx.contains(&line))
        })
    }
}
