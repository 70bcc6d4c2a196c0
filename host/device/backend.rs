//! What a back end must do.

use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use warpmat_kernels::closure::Report;
use warpmat_std::launcher::{Entry, Simulate};

use super::sharing::Sharing;
use super::{Limits, MemoryUse};
use crate::{Error, Result};

/// How many blocks and threads run a kernel, within the limits of every device.
#[derive(Clone, Copy)]
pub(super) struct Launch {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
    pub cooperative: bool,
    /// The number that the kernel is compiled for, if it has variants.
    #[cfg_attr(not(feature = "cuda"), expect(dead_code))]
    pub variant: Option<u64>,
}

/// What a launch runs.
#[derive(Clone, Copy)]
pub(super) enum Code {
    /// One instance of a `#[kernel]`.
    Rust(&'static Entry, Simulate),
    /// An entry of a PTX module from elsewhere.
    #[cfg_attr(not(feature = "cuda"), expect(dead_code))]
    Foreign { name: &'static str, ptx: &'static str },
}

impl Code {
    pub fn entry(self) -> Option<&'static Entry> {
        match self {
            Self::Rust(entry, _) => Some(entry),
            Self::Foreign { .. } => None,
        }
    }

    pub fn refusal(self, problem: impl Into<String>) -> Error {
        let (Self::Rust(&Entry { name, .. }, _) | Self::Foreign { name, .. }) = self;
        Error::Launch { kernel: name.to_owned(), problem: problem.into() }
    }
}

/// A kernel's arguments.
pub(super) trait Arguments: Send + Sync {
    /// The tuple of them all.
    fn tuple(&self) -> *const ();
    fn to_shared(&self) -> Arc<dyn Arguments>;
    /// Shows `visit` where each one lies.
    #[cfg_attr(not(feature = "cuda"), expect(dead_code))]
    fn for_each(&self, slices: u32, visit: &mut dyn FnMut(*const ()));
}

/// A piece of work that can be queued, and so recorded. `A` holds a kernel's arguments.
#[derive(Clone, Copy)]
pub(super) enum Step<A> {
    Launch { code: Code, launch: Launch, arguments: A },
    Fill { address: u64, bytes: usize, value: u8 },
    Copy { to: u64, from: u64, bytes: usize },
}

pub(super) type StepRef<'a> = Step<&'a dyn Arguments>;

impl<A> Step<A> {
    pub fn map<'a, B>(&'a self, hold: impl FnOnce(&'a A) -> B) -> Step<B> {
        match *self {
            Self::Launch { code, launch, ref arguments } => {
                Step::Launch { code, launch, arguments: hold(arguments) }
            }
            Self::Fill { address, bytes, value } => Step::Fill { address, bytes, value },
            Self::Copy { to, from, bytes } => Step::Copy { to, from, bytes },
        }
    }
}

/// Queues a sequence of steps at once. Their memory must still be allocated.
pub(super) trait Graph: Send + Sync {
    /// # Safety
    /// The memory that its steps use must still be allocated, and their contracts still hold.
    unsafe fn launch(&self) -> Result<()>;
}

/// Calls are carried out in order. Those that take an address are unsafe: the bytes that they name
/// must lie in one live allocation of this back end.
pub(super) trait Backend: Sharing + fmt::Display + Send + Sync {
    fn is_simulator(&self) -> bool;
    fn limits(&self) -> Limits;
    fn raw_stream(&self) -> Option<*mut c_void>;

    /// Returns the address of `bytes` unwritten bytes, aligned to 256. `bytes` is not zero.
    fn allocate(&self, bytes: usize) -> Result<u64>;
    /// Work that is already queued may still use the memory.
    ///
    /// # Safety
    /// `address` must start a live allocation, and no later call may name it.
    unsafe fn free(&self, address: u64);
    fn empty_pool(&self) -> Result<()>;
    fn memory(&self) -> Result<MemoryUse>;
    fn reset_peak(&self) -> Result<()>;

    /// Has read `bytes` by the time it returns.
    ///
    /// # Safety
    /// The bytes must lie in one live allocation.
    unsafe fn upload(&self, address: u64, bytes: &[u8]) -> Result<()>;
    /// Waits.
    ///
    /// # Safety
    /// The bytes must lie in one live allocation, and have been written.
    unsafe fn download(&self, address: u64, bytes: &mut [u8]) -> Result<()>;

    /// # Safety
    /// What it names must be allocated. A kernel's arguments must be of its types, and keep its
    /// contract.
    unsafe fn run(&self, step: StepRef<'_>) -> Result<()>;
    /// The steps as one graph, if that is quicker than running each.
    ///
    /// # Safety
    /// As for [`run`](Self::run) at each launch of the graph, which must not outlive `self`.
    unsafe fn graph(&self, steps: &[StepRef<'_>]) -> Result<Option<Box<dyn Graph>>>;
    fn report_for(&self, entry: &'static Entry) -> Result<Report>;
    /// How many such blocks run at once.
    fn resident_blocks(&self, code: Code, launch: Launch) -> Result<usize>;

    fn synchronize(&self) -> Result<()>;
    fn time(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<Duration>;
}
