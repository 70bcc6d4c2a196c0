//! The card's memory, which is taken and given back in the order of the queue.
//!
//! A freed block may be kept as a spare, and go to the next allocation of its size, whose work is queued
//! behind that of the last. With a pool, small blocks are kept, as the driver takes longer over them than their
//! kernels do. With none, as on many virtual GPUs, all are: the driver's plain `free` ignores the queue.

mod pool;

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pool::Pool;

use super::card::Card;
use super::driver::{self, output};
use super::stream::Stream;
use crate::{Error, MemoryUse, Result};

/// The largest block that is kept from a pool.
const SMALL_BYTES: usize = 16 << 20;
/// Spares go back to a pool beyond either of these, as they do where sizes keep changing.
const MOST_SPARE_BYTES: usize = 64 << 20;
const MOST_SPARE_SIZES: usize = 256;
/// With no pool that takes a wait, so they may pass the peak use by this.
const SLACK_BYTES: usize = 256 << 20;

#[derive(Default)]
struct Blocks {
    /// Sizes, by address.
    live: HashMap<u64, usize>,
    /// Addresses, by size.
    spare: HashMap<usize, Vec<u64>>,
    spare_bytes: usize,
    in_use: usize,
    peak: usize,
}

/// The card's context must be current, and `stream` always the same. It must be [emptied](Self::empty) last.
pub(super) struct Allocator {
    blocks: Mutex<Blocks>,
    pool: Option<Pool>,
}

impl Allocator {
    pub fn new(card: &Card) -> Result<Self> {
        let pool = card.has_pools.then(|| Pool::new(card.ordinal)).transpose()?;
        Ok(Self { blocks: Mutex::default(), pool })
    }

    fn blocks(&self) -> MutexGuard<'_, Blocks> {
        self.blocks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The address of `bytes` bytes, or `None` if the card has no room even after emptying.
    pub fn allocate(&self, bytes: usize, stream: &Stream) -> Result<Option<u64>> {
        for _ in 0..2 {
            match self.try_allocate(bytes, stream) {
                // Also after the second try, which may have reserved all that the card had.
                Err(Error::Driver { code: driver::OUT_OF_MEMORY, .. }) => self.empty(stream)?,
                other => return other.map(Some),
            }
        }
        Ok(None)
    }

    fn try_allocate(&self, bytes: usize, stream: &Stream) -> Result<u64> {
        let mut blocks = self.blocks();
        let address = if let Some(address) = blocks.spare.get_mut(&bytes).and_then(Vec::pop) {
            blocks.spare_bytes -= bytes;
            address
        } else {
            if self.has_too_many_spares(&blocks) {
                self.release_spares(&mut blocks, stream)?;
            }
            match &self.pool {
                Some(pool) => pool.allocate(bytes, stream),
                // SAFETY: it only writes the address.
                None => output(|address| unsafe { driver::allocate_at_once(address, bytes) }),
            }?
        };
        blocks.live.insert(address, bytes);
        blocks.in_use += bytes;
        blocks.peak = blocks.peak.max(blocks.in_use);
        Ok(address)
    }

    /// # Safety
    /// `address` must start a live allocation, and no work that is queued later may use it.
    pub unsafe fn free(&self, address: u64, stream: &Stream) -> Result<()> {
        let mut blocks = self.blocks();
        let bytes = blocks.live.remove(&address).expect("the allocation is live");
        blocks.in_use -= bytes;
        if self.pool.is_some() && (bytes > SMALL_BYTES || blocks.spare_bytes > MOST_SPARE_BYTES) {
            // SAFETY: as the caller promises.
            return unsafe { driver::free(address, stream.raw()) };
        }
        blocks.spare.entry(bytes).or_default().push(address);
        blocks.spare_bytes += bytes;
        Ok(())
    }

    fn has_too_many_spares(&self, blocks: &Blocks) -> bool {
        match self.pool {
            Some(_) => {
                blocks.spare_bytes > MOST_SPARE_BYTES || blocks.spare.len() > MOST_SPARE_SIZES
            }
            None => blocks.spare_bytes > blocks.peak + SLACK_BYTES,
        }
    }

    fn release_spares(&self, blocks: &mut Blocks, stream: &Stream) -> Result<()> {
        if self.pool.is_none() {
            stream.wait()?;
        }
        blocks.spare_bytes = 0;
        // SAFETY: no later work uses a spare, and the earlier is queued before the release, or done.
        blocks.spare.drain().flat_map(|(_, addresses)| addresses).try_for_each(|address| unsafe {
            match self.pool {
                Some(_) => driver::free(address, stream.raw()),
                None => driver::free_at_once(address),
            }
        })
    }

    /// Waits, and gives what has been freed back to the system.
    pub fn empty(&self, stream: &Stream) -> Result<()> {
        self.release_spares(&mut self.blocks(), stream)?;
        self.pool.as_ref().map_or(Ok(()), |pool| pool.trim(stream))
    }

    /// All but the total.
    pub fn memory(&self) -> Result<MemoryUse> {
        let Blocks { in_use, peak, spare_bytes, .. } = *self.blocks();
        let reserved = self.pool.as_ref().map_or(Ok(in_use + spare_bytes), Pool::reserved)?;
        Ok(MemoryUse { in_use, peak, reserved, total: None })
    }

    pub fn reset_peak(&self) {
        let mut blocks = self.blocks();
        blocks.peak = blocks.in_use;
    }
}
