//! The state of one running block, and its threads' way to memory.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ptr;

use corosensei::Yielder;

use crate::fault::Line;
use crate::launch::Job;
use crate::order::{Access, BlockOrder, History, Kind, Word};
use crate::region::{Address, Region};
use crate::wait::Wait;
use crate::{Problem, allocation};

/// A shared address holds its array's number above this many bits.
const SHARED_OFFSET_BITS: u32 = 22;

/// What the blocks of a checked launch have in common.
pub(crate) struct Checker {
    pub launched: u64,
    pub clock: Cell<u64>,
    /// Grows while the launch gets anywhere.
    pub progress: Cell<u64>,
    pub atomics: RefCell<HashMap<Word, History>>,
}

/// An asynchronous copy on its way to shared memory.
pub(crate) struct Copy {
    pub group: u64,
    pub target: u32,
    pub bytes: usize,
    pub data: [u8; 16],
    pub at: Line,
}

#[derive(Default)]
pub(crate) struct Thread {
    pub yielder: *const Yielder<(), ()>,
    pub wait: Wait,
    pub copies: Vec<Copy>,
    pub copy_groups: u64,
}

/// The key and size of a declaration, and its memory.
type SharedArray = ((u32, usize), Region);

pub(crate) struct Block<'a> {
    pub job: &'a Job<'a>,
    pub index: u64,
    pub threads: Vec<Thread>,
    pub current: usize,
    pub unstarted: Vec<usize>,
    pub ready: Vec<usize>,
    /// Threads that let all others run first.
    pub paused: Vec<usize>,
    pub at_barrier: usize,
    /// For each warp, the lanes that have not exited and those that wait in a warp operation.
    pub warps: Vec<(u32, u32)>,
    /// The first is the dynamic one.
    pub shared: Vec<SharedArray>,
    pub checks: Option<(&'a Checker, BlockOrder)>,
}

thread_local! {
    static RUNNING: Cell<*mut Block<'static>> = const { Cell::new(ptr::null_mut()) };
}

pub(crate) fn in_kernel() -> bool {
    !RUNNING.get().is_null()
}

/// Makes `block` the one that kernel code on this host thread belongs to.
pub(crate) fn set_running(block: *mut Block<'_>) {
    RUNNING.set(block.cast());
}

/// Lends out the running block. `visit` must not suspend, nor call this again.
#[inline]
pub(crate) fn with_block<R>(visit: impl FnOnce(&mut Block<'_>) -> R) -> R {
    // SAFETY: the scheduler points this at a live block, and holds no reference to it, for just as
    // long as one of its threads runs.
    let block = unsafe { RUNNING.get().as_mut() };
    visit(block.expect("kernel code was called outside a launch"))
}

/// The memory space of `address`, the region that it points into or near, and its offset there.
#[inline]
pub(crate) fn find(
    shared: &[SharedArray],
    address: Address,
) -> (&'static str, Option<&Region>, i64) {
    match address {
        Address::Global(address) => {
            // SAFETY: whoever launched the kernel keeps its allocations alive.
            let (region, offset) = unsafe { allocation::find(address) };
            ("global", region, offset)
        }
        Address::Shared(address) => {
            let (number, offset) = allocation::split(address.into(), SHARED_OFFSET_BITS);
            ("shared", shared.get(number.wrapping_sub(1)).map(|(_, region)| region), offset)
        }
    }
}

impl<'a> Block<'a> {
    pub fn new(job: &'a Job<'a>, index: u64, checker: Option<&'a Checker>) -> Self {
        let threads = job.launch.threads();
        let lanes = |first: usize| u32::MAX >> crate::WARP_SIZE.saturating_sub(threads - first);
        let mut block = Self {
            job,
            index,
            threads: (0..threads).map(|_| Thread::default()).collect(),
            current: 0,
            unstarted: (0..threads).rev().collect(),
            ready: Vec::new(),
            paused: Vec::new(),
            at_barrier: 0,
            warps: (0..threads).step_by(crate::WARP_SIZE).map(|first| (lanes(first), 0)).collect(),
            shared: Vec::new(),
            checks: checker.map(|checker| (checker, BlockOrder::new(index as u32, threads))),
        };
        block.declare(0, job.launch.shared_bytes as usize);
        block
    }

    fn declare(&mut self, key: u32, bytes: usize) -> usize {
        let region = Region::new("shared", bytes).expect("no host memory for a shared array");
        self.shared.push(((key, bytes), region));
        self.shared.len() - 1
    }

    /// The address of the shared array with this key and size, which is made on first use.
    pub fn shared_array(&mut self, key: u32, bytes: usize) -> Result<u32, Problem> {
        let number = match self.shared.iter().position(|(known, _)| *known == (key, bytes)) {
            Some(number) => number,
            None => {
                let in_all = bytes + self.shared.iter().map(|((_, bytes), _)| bytes).sum::<usize>();
                let limit = self.job.launch.shared_limit;
                if in_all > limit {
                    return Err(Problem::TooMuchShared { bytes: in_all, limit });
                }
                self.declare(key, bytes)
            }
        };
        Ok((number as u32 + 1) << SHARED_OFFSET_BITS)
    }

    /// Checks an access by the current thread, and returns where its bytes lie on the host.
    #[inline]
    pub fn access(
        &mut self,
        address: Address,
        bytes: usize,
        align: usize,
        kind: Kind,
        at: Line,
    ) -> Result<*mut u8, Problem> {
        let (space, region, offset) = find(&self.shared, address);
        let Some(region) = region else {
            return Err(Problem::OutOfBounds { space, offset, bytes, len: 0 });
        };
        let host = region.locate(offset, bytes, align)?;
        if let Some((checker, order)) = &mut self.checks {
            let (thread, time) = (self.current, checker.clock.get() + 1);
            checker.clock.set(time);
            checker.progress.update(|progress| progress + u64::from(kind == Kind::Write));
            let access = Access { time, at, block: self.index as u32, thread: thread as u16, kind };
            let precedes = |earlier: &Access| order.precedes(earlier, thread);
            // SAFETY: a checked launch has one host thread.
            unsafe {
                region.with_shadow(|shadow| {
                    shadow.record(offset as usize, bytes, access, checker.launched, precedes)
                })
            }?;
            if kind.is_atomic() {
                order.exchange(
                    thread,
                    kind,
                    host,
                    checker.atomics.borrow_mut().entry(host).or_default(),
                );
            }
        }
        Ok(host)
    }

    pub fn note_progress(&self) {
        if let Some((checker, _)) = &self.checks {
            checker.progress.update(|progress| progress + 1);
        }
    }
}
