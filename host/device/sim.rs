//! The simulator as a back end. It does each call at once, so a fault is the launch's own error.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::fmt;
use std::ptr::NonNull;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use warpmat_kernels::closure::Report;
use warpmat_sim::{Allocation, Fault, Problem, Simulator};
use warpmat_std::launcher::Entry;

use super::backend::{Backend, Code, Graph, Launch, Step, StepRef};
use super::sharing::{Sharing, Stream};
use super::{Limits, MemoryUse};
use crate::{Error, Result};

const BLOCKS_PER_MULTIPROCESSOR: usize = 2;
/// A fill or a copy goes in pieces, since the host may have no room for a second array.
const PIECE_BYTES: usize = 1 << 20;

pub(super) struct Sim {
    simulator: Simulator,
    limits: Limits,
    /// The size of its memory, unless that is the host's.
    total: Option<usize>,
    heap: Mutex<Heap>,
}

#[derive(Default)]
struct Heap {
    /// Each allocation and its size, by address.
    allocations: BTreeMap<u64, (Arc<Allocation>, usize)>,
    in_use: usize,
    peak: usize,
}

impl Sim {
    pub fn new(limits: Limits, seed: Option<u64>, total: Option<usize>) -> Self {
        let arch = limits.arch;
        let simulator =
            seed.map_or_else(|| Simulator::new(arch), |seed| Simulator::checked(arch, seed));
        Self { simulator, limits, total, heap: Mutex::default() }
    }

    fn heap(&self) -> MutexGuard<'_, Heap> {
        self.heap.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The allocation that holds `address`, and the offset into it.
    fn locate(&self, address: u64) -> (Arc<Allocation>, usize) {
        let holder = self
            .heap()
            .allocations
            .range(..=address)
            .next_back()
            .map(|(_, (holder, _))| Arc::clone(holder));
        let holder = holder.expect("the address lies in an allocation");
        let offset = (address - holder.address()) as usize;
        (holder, offset)
    }

    /// Calls `copy` with those.
    fn copy(
        &self,
        address: u64,
        copy: impl FnOnce(&Allocation, usize) -> Result<(), Problem>,
    ) -> Result<()> {
        let (holder, offset) = self.locate(address);
        let fault = |problem: Problem| Error::Argument {
            op: "a copy to or from the host",
            problem: problem.to_string(),
        };
        copy(&holder, offset).map_err(fault)
    }
}

/// Calls `visit` with where each piece of `bytes` starts, and a buffer of its size that began as
/// all `value`.
fn in_pieces(
    bytes: usize,
    value: u8,
    mut visit: impl FnMut(u64, &mut [u8]) -> Result<()>,
) -> Result<()> {
    let mut buffer = vec![value; bytes.min(PIECE_BYTES)];
    let mut starts = (0..bytes).step_by(PIECE_BYTES);
    starts.try_for_each(|start| visit(start as u64, &mut buffer[..PIECE_BYTES.min(bytes - start)]))
}

fn reported(Fault { kernel, site, problem, .. }: Fault) -> Error {
    Error::Simulator { kernel, site: site.to_string(), problem: problem.to_string() }
}

impl fmt::Display for Sim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mode = if self.simulator.is_checked() { "checked " } else { "" };
        write!(f, "{mode}CPU simulator (sm_{} kernels)", self.limits.arch)
    }
}

/// Others see its memory as the host's, and there is never work to wait for.
impl Sharing for Sim {
    fn ordinal(&self) -> Option<u32> {
        None
    }

    fn own_stream(&self) -> Stream {
        Stream::NONE
    }

    unsafe fn adopt(
        &self,
        _: &'static str,
        first: *mut u8,
        lead: usize,
        bytes: usize,
    ) -> Result<u64> {
        // SAFETY: as the caller promises. Kernels access the elements of arrays, and the lead has none.
        let allocation = NonNull::new(first.wrapping_sub(lead))
            .and_then(|start| unsafe { Allocation::borrowed(start, lead + bytes) })
            .ok_or_else(|| Error::OutOfMemory { device: self.to_string(), bytes })?;
        let address = allocation.address();
        // They are not in use as far as this device's count goes.
        self.heap().allocations.insert(address, (Arc::new(allocation), 0));
        Ok(address)
    }

    fn disown(&self, address: u64) {
        self.heap().allocations.remove(&address);
    }

    fn pointer_to(&self, address: u64) -> *mut u8 {
        let (holder, offset) = self.locate(address);
        holder.host_pointer(offset).expect("the address lies in an allocation")
    }

    fn order(&self, _: Stream, _: Stream) -> Result<()> {
        Ok(())
    }

    fn finish_queue(&self) {}

    fn finish_all_streams(&self) -> Result<()> {
        Ok(())
    }
}

impl Backend for Sim {
    fn is_simulator(&self) -> bool {
        true
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn raw_stream(&self) -> Option<*mut c_void> {
        None
    }

    fn allocate(&self, bytes: usize) -> Result<u64> {
        let mut heap = self.heap();
        let fits = self.total.is_none_or(|total| bytes <= total - heap.in_use);
        let allocation = (fits.then(|| Allocation::new(bytes)).flatten())
            .ok_or_else(|| Error::OutOfMemory { device: self.to_string(), bytes })?;
        let address = allocation.address();
        heap.allocations.insert(address, (Arc::new(allocation), bytes));
        heap.in_use += bytes;
        heap.peak = heap.peak.max(heap.in_use);
        Ok(address)
    }

    unsafe fn free(&self, address: u64) {
        let mut heap = self.heap();
        heap.in_use -= heap.allocations.remove(&address).map_or(0, |(_, bytes)| bytes);
    }

    fn empty_pool(&self) -> Result<()> {
        Ok(())
    }

    fn memory(&self) -> Result<MemoryUse> {
        let Heap { in_use, peak, .. } = *self.heap();
        Ok(MemoryUse { in_use, peak, reserved: in_use, total: self.total })
    }

    fn reset_peak(&self) -> Result<()> {
        let mut heap = self.heap();
        heap.peak = heap.in_use;
        Ok(())
    }

    unsafe fn upload(&self, address: u64, bytes: &[u8]) -> Result<()> {
        // SAFETY: the allocation is from this device's own heap.
        self.copy(address, |holder, offset| unsafe { self.simulator.write(holder, offset, bytes) })
    }

    unsafe fn download(&self, address: u64, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: the allocation is from this device's own heap.
        self.copy(address, |holder, offset| unsafe { self.simulator.read(holder, offset, bytes) })
    }

    unsafe fn run(&self, step: StepRef<'_>) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe {
            match step {
                Step::Launch { code: code @ Code::Foreign { .. }, .. } => {
                    Err(code.refusal("the simulator runs Rust, and cannot run PTX"))
                }
                Step::Launch { code: Code::Rust(entry, simulate), launch, arguments } => {
                    let Launch { grid, block, shared_bytes, cooperative, .. } = launch;
                    let shared_limit = self.limits().shared_bytes;
                    let launch = warpmat_sim::Launch {
                        grid,
                        block,
                        shared_bytes,
                        shared_limit,
                        cooperative,
                    };
                    let kernel = || simulate(arguments.tuple());
                    self.simulator
                        .launch(entry.name, launch, &kernel)
                        .map_err(|fault| reported(*fault))
                }
                Step::Fill { address, bytes, value } => {
                    in_pieces(bytes, value, |start, piece| self.upload(address + start, piece))
                }
                Step::Copy { to, from, bytes } => in_pieces(bytes, 0, |start, piece| {
                    self.download(from + start, piece)?;
                    self.upload(to + start, piece)
                }),
            }
        }
    }

    unsafe fn graph(&self, _: &[StepRef<'_>]) -> Result<Option<Box<dyn Graph>>> {
        Ok(None)
    }

    fn report_for(&self, _: &'static Entry) -> Result<Report> {
        Ok(Report::default())
    }

    fn resident_blocks(&self, _: Code, _: Launch) -> Result<usize> {
        Ok(self.limits.multiprocessors * BLOCKS_PER_MULTIPROCESSOR)
    }

    fn synchronize(&self) -> Result<()> {
        Ok(())
    }

    fn time(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<Duration> {
        let start = Instant::now();
        work().map(|()| start.elapsed())
    }
}
