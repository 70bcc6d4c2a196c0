//! The card's memory, which is taken and given back in the order of the queue.

mod plain;
mod pool;

use plain::Plain;
use pool::Pool;

use super::card::Card;
use super::driver;
use super::stream::Stream;
use crate::{Error, MemoryUse, Result};

/// The card's context must be current, and `stream` always the same.
pub(super) trait Allocator: Send + Sync {
    fn try_allocate(&self, bytes: usize, stream: &Stream) -> Result<u64>;
    /// # Safety
    /// `address` must start a live allocation, and no work that is queued later may use it.
    unsafe fn free(&self, address: u64, stream: &Stream) -> Result<()>;
    /// Waits, and gives what has been freed back to the system.
    fn empty(&self, stream: &Stream) -> Result<()>;
    /// All but the total.
    fn memory(&self) -> Result<MemoryUse>;
    fn reset_peak(&self) -> Result<()>;

    /// The address of `bytes` bytes, or `None` if the card has no room even after emptying.
    fn allocate(&self, bytes: usize, stream: &Stream) -> Result<Option<u64>> {
        for _ in 0..2 {
            match self.try_allocate(bytes, stream) {
                // Also after the second try, which may have reserved all that the card had.
                Err(Error::Driver { code: driver::OUT_OF_MEMORY, .. }) => self.empty(stream)?,
                other => return other.map(Some),
            }
        }
        Ok(None)
    }
}

pub(super) fn allocator(card: &Card) -> Result<Box<dyn Allocator>> {
    Ok(if card.has_pools { Box::new(Pool::new(card.ordinal)?) } else { Box::<Plain>::default() })
}
