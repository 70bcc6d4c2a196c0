//! What a simulated thread can do. `warpmat-std` calls these where a GPU has instructions.
//!
//! All of them panic outside a launch. A fault unwinds the thread and ends the launch.

use std::mem::MaybeUninit;
use std::panic::Location;
use std::sync::atomic::{self, AtomicU32, AtomicU64, Ordering::SeqCst};

use crate::block::{self, find, with_block};
use crate::fault::{Line, raise};
use crate::launch::coordinates;
pub use crate::order::Kind;
pub use crate::region::Address;
use crate::sync;
pub use crate::sync::Lanes;
use crate::wait::Wait;
use crate::{Launch, Problem, WARP_SIZE};

/// The shape of the running launch.
pub fn launch() -> Launch {
    with_block(|block| block.job.launch)
}

/// The device's compute capability, as in 90.
pub fn arch() -> u32 {
    with_block(|block| block.job.arch)
}

/// The thread's x, y and z in its block.
pub fn thread_index() -> [u32; 3] {
    with_block(|block| match block.job.launch.block {
        [_, 1, 1] => [block.current as u32, 0, 0],
        sides => coordinates(block.current as u64, sides),
    })
}

/// The block's x, y and z in the grid.
pub fn block_index() -> [u32; 3] {
    with_block(|block| coordinates(block.index, block.job.launch.grid))
}

/// The thread's place in its warp.
pub fn lane() -> u32 {
    with_block(|block| (block.current % WARP_SIZE) as u32)
}

/// The address of the block's shared array of `bytes` bytes that was declared under `key`.
/// Key 0, with the launch's size, is dynamic shared memory.
#[track_caller]
pub fn shared_array(key: u32, bytes: usize) -> u32 {
    let at = Location::caller();
    with_block(|block| block.shared_array(key, bytes)).unwrap_or_else(|problem| raise(problem, at))
}

/// Whether a kernel is running, and `host` points outside its shared memory. It may be called anywhere.
pub fn is_global(host: *const u8) -> bool {
    block::in_kernel() && with_block(|block| !block.shared.iter().any(|(_, it)| it.holds(host)))
}

/// Checks an access of `bytes` bytes, and returns where on the host to make it at once.
#[track_caller]
#[inline]
pub fn access(address: Address, bytes: usize, align: usize, kind: Kind) -> *mut u8 {
    access_at(address, bytes, align, kind, Location::caller())
}

/// Where on the host `address` lies, if in any memory. Accesses through it are not checked.
pub fn host_pointer(address: Address) -> Option<*mut u8> {
    with_block(|block| {
        let (_, region, offset) = find(&block.shared, address);
        region?.locate(offset, 0, 1).ok()
    })
}

fn access_at(address: Address, bytes: usize, align: usize, kind: Kind, at: Line) -> *mut u8 {
    with_block(|block| block.access(address, bytes, align, kind, at))
        .unwrap_or_else(|problem| raise(problem, at))
}

/// Atomically replaces the 4 or 8 `bytes` at `address` by `update` of them; returns the old bits.
#[track_caller]
pub fn atomic(address: Address, bytes: usize, kind: Kind, update: &dyn Fn(u64) -> u64) -> u64 {
    assert!(bytes == 4 || bytes == 8, "an atomic access has 4 or 8 bytes, not {bytes}");
    // The thread may be polling, so others get their turn first.
    if matches!(address, Address::Global(_)) && with_block(|block| block.checks.is_some()) {
        pause();
    }
    let word = access(address, bytes, bytes, kind);
    // SAFETY: `access` found the word in bounds and aligned.
    unsafe { atomic_at(word, bytes, update) }
}

/// The same for a word of the host, with no check. It may be called anywhere.
///
/// # Safety
/// The word must be valid and aligned, and reached only by atomics meanwhile.
pub unsafe fn atomic_at(word: *mut u8, bytes: usize, update: &dyn Fn(u64) -> u64) -> u64 {
    // SAFETY: as the caller promises.
    let old = unsafe {
        match bytes {
            4 => AtomicU32::from_ptr(word.cast())
                .update(SeqCst, SeqCst, |old| update(old.into()) as u32)
                .into(),
            _ => AtomicU64::from_ptr(word.cast()).update(SeqCst, SeqCst, update),
        }
    };
    if block::in_kernel() && update(old) != old {
        with_block(|block| block.note_progress());
    }
    old
}

/// Orders what this thread does next after the releases that its atomic reads have seen: those of one word,
/// or for a fence those of all.
pub fn acquire(only: Option<Address>) {
    atomic::fence(SeqCst);
    let only = only.map(|word| host_pointer(word).unwrap_or_default());
    with_block(|block| {
        if let Some((_, order)) = &mut block.checks {
            order.acquire(block.current, only);
        }
    });
}

/// Lets this thread's later atomic writes pass on all that happened before now: those to one word, or for a
/// fence those to all.
pub fn release(only: Option<Address>) {
    atomic::fence(SeqCst);
    let only = only.map(|word| host_pointer(word).unwrap_or_default());
    with_block(|block| {
        if let Some((checker, order)) = &mut block.checks {
            order.release(block.current, only, checker.clock.get());
        }
    });
}

/// Lets every other thread run before this one goes on.
#[track_caller]
pub fn pause() {
    sync::wait(Wait::Paused(Location::caller()), Location::caller());
}

/// Pauses a thread that may be about to wait for another. It may be called anywhere.
#[track_caller]
pub fn before_polling() {
    if block::in_kernel() {
        pause();
    }
}

/// Waits for every thread of the block.
#[track_caller]
pub fn barrier() {
    sync::wait(Wait::Barrier(Location::caller()), Location::caller());
}

/// Waits for the lanes of `mask`, and orders their memory accesses.
#[track_caller]
pub fn sync_warp(mask: u32) {
    sync::meet(mask, (), |_| (), true, Location::caller());
}

/// Waits for the lanes of `mask`, and returns what `answer` makes of their inputs. It does not
/// order memory. `answer` runs on another lane's turn, and must call nothing in this module.
#[track_caller]
pub fn warp_collective<I: Copy + 'static, O: 'static>(
    mask: u32,
    input: I,
    answer: impl Fn(&Lanes<I>) -> O + 'static,
) -> O {
    sync::meet(mask, input, answer, false, Location::caller())
}

/// Replaces `bytes` by those that lane `source` passes.
#[track_caller]
pub fn shuffle(mask: u32, bytes: &mut [MaybeUninit<u8>], source: u32) {
    /// Most values cross in one meeting.
    const CHUNK: usize = 32;
    for bytes in bytes.chunks_mut(CHUNK) {
        let mut chunk = [MaybeUninit::uninit(); CHUNK];
        chunk[..bytes.len()].copy_from_slice(bytes);
        let Some(chunk) = warp_collective(mask, chunk, move |chunks| chunks[source as usize])
        else {
            let why = format!("the shuffle reads lane {source}, which takes no part");
            raise(Problem::WrongMask { mask, why }, Location::caller())
        };
        bytes.copy_from_slice(&chunk[..bytes.len()]);
    }
}

/// Starts a copy of `bytes` (at most 16) to shared memory: `valid` from `source`, then zeros.
#[track_caller]
pub fn copy_async(target: u32, source: u64, bytes: usize, valid: usize) {
    let mut data = [0; 16];
    if valid > 0 {
        let source = access(Address::Global(source), valid, bytes, Kind::Read);
        // SAFETY: `access` found these bytes in bounds.
        data[..valid].copy_from_slice(unsafe { std::slice::from_raw_parts(source, valid) });
    }
    access(Address::Shared(target), bytes, bytes, Kind::PendingWrite);
    let at = Location::caller();
    with_block(|block| {
        let thread = &mut block.threads[block.current];
        thread.copies.push(block::Copy { group: thread.copy_groups, target, bytes, data, at });
    });
}

/// Closes this thread's current group of asynchronous copies.
pub fn commit_copies() {
    with_block(|block| block.threads[block.current].copy_groups += 1);
}

/// Lands all of this thread's groups of copies but the latest `pending`.
pub fn wait_for_copies(pending: u32) {
    let landing: Vec<_> = with_block(|block| {
        let thread = &mut block.threads[block.current];
        let groups = thread.copy_groups.saturating_sub(pending.into());
        thread.copies.extract_if(.., |copy| copy.group < groups).collect()
    });
    for block::Copy { target, bytes, data, at, .. } in landing {
        let target = access_at(Address::Shared(target), bytes, bytes, Kind::Write, at);
        // SAFETY: `access_at` found these bytes in bounds.
        unsafe { target.copy_from_nonoverlapping(data.as_ptr(), bytes) };
    }
}
