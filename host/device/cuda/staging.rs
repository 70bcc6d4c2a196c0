//! Copies between the host's ordinary memory and the card.
//!
//! The card can only reach pinned memory, and one core cannot fill that as fast as the bus drains
//! it. So several threads take chunks in turn, each through a pinned buffer of its own.

use std::sync::{Mutex, PoisonError};
use std::thread;

use cust::sys::CUevent_flags::CU_EVENT_DISABLE_TIMING;

use super::card::Card;
use super::driver::{self, Handle, output};
use super::stream::{Event, Stream};
use crate::Result;

const CHUNK_BYTES: usize = 2 << 20;
const MAX_THREADS: usize = 8;
/// The driver puts an upload of this size into the queue itself, and does not wait.
const INLINE_BYTES: usize = 64 << 10;

/// A pinned buffer, and the end of the last copy that used it.
struct Slot {
    start: Handle<*mut u8>,
    idle: Event,
}

impl Slot {
    fn new() -> Result<Self> {
        let idle = Event::new(CU_EVENT_DISABLE_TIMING)?;
        // SAFETY: it only writes the pointer.
        let start = output(|start| unsafe { driver::allocate_pinned(start, CHUNK_BYTES, 0) })?;
        Ok(Self { start: Handle(start), idle })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        // SAFETY: no copy uses the buffer any more.
        let _ = self.idle.wait().and_then(|()| unsafe { driver::free_pinned(self.start.0) });
    }
}

/// The slots that no thread is using.
#[derive(Default)]
pub(super) struct Staging(Mutex<Vec<Slot>>);

impl Staging {
    /// # Safety
    /// The bytes at `address` must be allocated.
    pub unsafe fn upload(
        &self,
        card: &Card,
        stream: &Stream,
        address: u64,
        bytes: &[u8],
    ) -> Result<()> {
        if bytes.len() <= INLINE_BYTES {
            // A copy, for the caller's own bytes may be pinned, and those would be read later.
            let bytes = bytes.to_vec();
            // SAFETY: the driver has read ordinary memory by the time it returns.
            return unsafe { driver::upload(address, bytes.as_ptr(), bytes.len(), stream.raw()) };
        }
        self.each_chunk(card, address, bytes.chunks(CHUNK_BYTES), |slot, address, chunk| {
            slot.idle.wait()?;
            // SAFETY: the chunk fits the slot, which is idle.
            unsafe {
                slot.start.0.copy_from_nonoverlapping(chunk.as_ptr(), chunk.len());
                driver::upload(address, slot.start.0, chunk.len(), stream.raw())?;
            }
            slot.idle.record(stream)
        })
    }

    /// # Safety
    /// The bytes at `address` must be allocated.
    pub unsafe fn download(
        &self,
        card: &Card,
        stream: &Stream,
        address: u64,
        bytes: &mut [u8],
    ) -> Result<()> {
        self.each_chunk(card, address, bytes.chunks_mut(CHUNK_BYTES), |slot, address, chunk| {
            // SAFETY: the chunk fits the slot, which the stream fills after its earlier uses.
            unsafe {
                driver::download(slot.start.0, address, chunk.len(), stream.raw())?;
                slot.idle.record(stream)?;
                slot.idle.wait()?;
                slot.start.0.copy_to_nonoverlapping(chunk.as_mut_ptr(), chunk.len());
            }
            Ok(())
        })
    }

    fn each_chunk<C>(
        &self,
        card: &Card,
        address: u64,
        chunks: impl ExactSizeIterator<Item = C> + Send,
        copy: impl Fn(&Slot, u64, C) -> Result<()> + Sync,
    ) -> Result<()> {
        let threads = match chunks.len() {
            1 => 1,
            chunks => {
                thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS).min(chunks)
            }
        };
        let chunks = Mutex::new((address..).step_by(CHUNK_BYTES).zip(chunks));
        let next_chunk = || chunks.lock().unwrap_or_else(PoisonError::into_inner).next();
        let spare_slots = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let work = || {
            let _entered = card.context.enter()?;
            let spare = spare_slots().pop();
            let slot = spare.map_or_else(Slot::new, Ok)?;
            let copied = std::iter::from_fn(next_chunk)
                .try_for_each(|(address, chunk)| copy(&slot, address, chunk));
            spare_slots().push(slot);
            copied
        };
        thread::scope(|scope| {
            let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
            others.into_iter().fold(work(), |result, other| {
                result.and(other.join().expect("a copy does not panic"))
            })
        })
    }
}
