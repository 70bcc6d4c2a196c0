//! Constant tables, such as a transform's twiddles, that a device keeps for the next call that needs them.
//!
//! They are held by address: a buffer would keep its own device alive.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::backend::{Backend, Step};
use super::stock::Lease;
use super::{Buffer, Device};
use crate::{Error, Result};

/// Past either limit, a new table takes the place of those that were used longest ago. The largest does not count
/// towards the bytes, or a huge one would drive out those that are used with it.
const MOST_BYTES: usize = 256 << 20;
const MOST_TABLES: usize = 256;

/// What a table is, for which length, and the size of its floats.
type Key = (&'static str, usize, usize);

struct Table {
    key: Key,
    address: u64,
    bytes: usize,
    lease: Lease,
}

/// The one that was used last comes last.
#[derive(Default)]
pub(super) struct Tables(Mutex<Vec<Table>>);

impl Tables {
    fn lock(&self) -> MutexGuard<'_, Vec<Table>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Frees the oldest, but for those in use, while there are too many. Returns whether it freed any.
    fn trim(&self, backend: &dyn Backend, are_too_many: fn(&[Table]) -> bool) -> bool {
        let mut tables = self.lock();
        let count = tables.len();
        while are_too_many(&tables)
            && let Some(unused) =
                tables.iter_mut().position(|it| Arc::get_mut(&mut it.lease).is_some())
        {
            // SAFETY: no buffer stands for it, so all work on it has been queued.
            unsafe { backend.free(tables.remove(unused).address) };
        }
        tables.len() < count
    }

    pub fn clear(&self, backend: &dyn Backend) -> bool {
        self.trim(backend, |_| true)
    }
}

fn are_past_limits(tables: &[Table]) -> bool {
    let sizes = || tables.iter().map(|it| it.bytes);
    tables.len() > MOST_TABLES || sizes().sum::<usize>() - sizes().max().unwrap_or(0) > MOST_BYTES
}

impl Device {
    /// Tables give way to anything that would not fit beside them.
    pub(super) fn allocate(&self, bytes: usize) -> Result<u64> {
        match self.backend().allocate(bytes) {
            Err(Error::OutOfMemory { .. }) if self.0.tables.clear(self.backend()) => {
                self.backend().allocate(bytes)
            }
            outcome => outcome,
        }
    }

    /// A table, which must not be written. If it is new, it is a copy of what `make` gives, which no recording repeats.
    #[cfg_attr(not(feature = "fft"), expect(dead_code))]
    pub(crate) fn table(&self, key: Key, make: impl FnOnce() -> Result<Buffer>) -> Result<Buffer> {
        let lend = |tables: &mut Vec<Table>, table: Table| {
            let buffer = Buffer::at(self, table.address, table.bytes, Some(table.lease.clone()));
            tables.push(table);
            buffer
        };
        let mut tables = self.0.tables.lock();
        if let Some(known) = tables.iter().rposition(|it| it.key == key) {
            let table = tables.remove(known);
            return Ok(lend(&mut tables, table));
        }
        drop(tables); // Making one may take others.

        let table = self.unrecorded(|| self.copy_to_keep(key, &make()?))?;
        let buffer = lend(&mut self.0.tables.lock(), table);
        self.0.tables.trim(self.backend(), are_past_limits);
        Ok(buffer)
    }

    fn copy_to_keep(&self, key: Key, contents: &Buffer) -> Result<Table> {
        let bytes = contents.bytes();
        let address = self.allocate(bytes)?;
        // SAFETY: both have those bytes, and nothing else knows of the new ones.
        unsafe {
            self.queue(Step::Copy { to: address, from: contents.address(), bytes })
                .inspect_err(|_| self.backend().free(address))
        }?;
        Ok(Table { key, address, bytes, lease: Lease::default() })
    }
}
