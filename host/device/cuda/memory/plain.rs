//! For drivers with no pools, as on many virtual GPUs.
//!
//! The driver's plain `free` does not keep the order of the queue. So a freed block is kept, and goes to the
//! next allocation of its size, whose work is queued behind that of the last.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Allocator;
use crate::device::cuda::driver::{self, output};
use crate::device::cuda::stream::Stream;
use crate::{MemoryUse, Result};

/// Spare blocks are given back when they pass the peak use by this, as they do where sizes keep changing.
const SLACK_BYTES: usize = 256 << 20;

/// Addresses, by the size of their blocks.
#[derive(Default)]
struct Spare(HashMap<usize, Vec<u64>>);

impl Spare {
    fn bytes(&self) -> usize {
        self.0.iter().map(|(bytes, addresses)| bytes * addresses.len()).sum()
    }
}

impl Drop for Spare {
    fn drop(&mut self) {
        for &address in self.0.values().flatten() {
            // SAFETY: `empty`, or the device as it closes, has waited for the work that used it.
            let _ = unsafe { driver::free_at_once(address) };
        }
    }
}

#[derive(Default)]
struct Blocks {
    /// Sizes, by address.
    live: HashMap<u64, usize>,
    spare: Spare,
    in_use: usize,
    peak: usize,
}

impl Blocks {
    fn empty(&mut self, stream: &Stream) -> Result<()> {
        stream.wait()?;
        self.spare = Spare::default();
        Ok(())
    }

    fn take(&mut self, bytes: usize, stream: &Stream) -> Result<u64> {
        if let Some(address) = self.spare.0.get_mut(&bytes).and_then(Vec::pop) {
            return Ok(address);
        }
        if self.spare.bytes() > self.peak + SLACK_BYTES {
            self.empty(stream)?;
        }
        // SAFETY: it only writes the address.
        output(|address| unsafe { driver::allocate_at_once(address, bytes) })
    }
}

#[derive(Default)]
pub(super) struct Plain(Mutex<Blocks>);

impl Plain {
    fn blocks(&self) -> MutexGuard<'_, Blocks> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Allocator for Plain {
    fn try_allocate(&self, bytes: usize, stream: &Stream) -> Result<u64> {
        let mut blocks = self.blocks();
        let address = blocks.take(bytes, stream)?;
        blocks.live.insert(address, bytes);
        blocks.in_use += bytes;
        blocks.peak = blocks.peak.max(blocks.in_use);
        Ok(address)
    }

    unsafe fn free(&self, address: u64, _: &Stream) -> Result<()> {
        let mut blocks = self.blocks();
        let bytes = blocks.live.remove(&address).expect("the allocation is live");
        blocks.in_use -= bytes;
        blocks.spare.0.entry(bytes).or_default().push(address);
        Ok(())
    }

    fn empty(&self, stream: &Stream) -> Result<()> {
        self.blocks().empty(stream)
    }

    fn memory(&self) -> Result<MemoryUse> {
        let Blocks { in_use, peak, ref spare, .. } = *self.blocks();
        Ok(MemoryUse { in_use, peak, reserved: in_use + spare.bytes(), total: None })
    }

    fn reset_peak(&self) -> Result<()> {
        let mut blocks = self.blocks();
        blocks.peak = blocks.in_use;
        Ok(())
    }
}
