//! Small blocks whose bits are all ones, as a verdict starts. One fill readies many, which spares each
//! call that has a verdict a launch.

use std::sync::{Arc, Mutex, PoisonError};

use super::backend::{Backend, Step};
use crate::Result;

pub(super) const BLOCK_BYTES: usize = 64;
const BLOCKS_PER_TRAY: usize = 64;
const TRAY_BYTES: usize = BLOCKS_PER_TRAY * BLOCK_BYTES;
const TRAYS: usize = 8;
pub(super) const BYTES: usize = TRAYS * TRAY_BYTES;

/// Keeps a tray from being filled again, or a table from being freed.
pub(super) type Lease = Arc<()>;

pub(super) struct Stock {
    address: u64,
    trays: Mutex<Trays>,
}

#[derive(Default)]
struct Trays {
    leases: [Lease; TRAYS],
    open: usize,
    /// The blocks that are left in the open one.
    left: usize,
}

impl Stock {
    /// # Safety
    /// It must have [`BYTES`] to itself at `address`, as long as it or any lease lasts.
    pub unsafe fn new(address: u64) -> Self {
        Self { address, trays: Mutex::default() }
    }

    /// The address of a block, unless every tray is still in use.
    pub fn take(&self, backend: &dyn Backend) -> Result<Option<(u64, Lease)>> {
        let mut trays = self.trays.lock().unwrap_or_else(PoisonError::into_inner);
        let start_of = |tray: usize| self.address + (tray * TRAY_BYTES) as u64;
        if trays.left == 0 {
            let Some(unused) = trays.leases.iter_mut().position(|it| Arc::get_mut(it).is_some())
            else {
                return Ok(None);
            };
            // SAFETY: the tray is this stock's, and all work on its blocks has been queued.
            unsafe {
                backend.run(Step::Fill { address: start_of(unused), bytes: TRAY_BYTES, value: !0 })
            }?;
            (trays.open, trays.left) = (unused, BLOCKS_PER_TRAY);
        }
        trays.left -= 1;
        let address = start_of(trays.open) + (trays.left * BLOCK_BYTES) as u64;
        Ok(Some((address, Arc::clone(&trays.leases[trays.open]))))
    }
}
