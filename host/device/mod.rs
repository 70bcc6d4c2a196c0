//! Devices: memory and launches. Only `cuda` and `sim` know a back end.

mod backend;
mod buffer;
#[cfg(feature = "cuda")]
mod cuda;
mod foreign;
mod launch;
mod limits;
mod open;
mod recording;
mod sharing;
mod sim;
mod stock;
mod tables;
mod tape;
mod watch;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use backend::{Backend, Step};
pub(crate) use buffer::{ArrayMemory, Buffer, Scratch};
pub use launch::Grid;
pub(crate) use limits::Limits;
#[cfg(test)]
pub(crate) use limits::Model;
pub use recording::Recording;
pub use sharing::Stream;
use stock::Stock;
use tables::Tables;
use warpmat_std::GlobalMut;

use crate::{Error, Result};

/// A GPU, or the simulator, with a queue of work and a pool of memory.
///
/// A clone is another handle to the same queue, and so is every array. Work runs in the order in
/// which it was queued, from whichever thread. Opening a GPU twice gives two devices, whose arrays
/// do not mix.
#[derive(Clone)]
pub struct Device(Arc<Open>);

struct Open {
    backend: Box<dyn Backend>,
    limits: Limits,
    /// The address of [`Device::counters`]. The barrier, the stock and the workspace follow them; that comes last, so that the simulator sees an overrun.
    counters: u64,
    stock: Stock,
    tables: Tables,
}

impl Device {
    /// The length of [`counters`](Self::counters).
    pub(crate) const COUNTERS: usize = 4096;
    /// The size of [`workspace`](Self::workspace).
    pub(crate) const WORKSPACE_BYTES: usize = 256 << 10;
    /// Of the counters and the barrier, which has a line of the cache to itself.
    const ZEROED_BYTES: usize = Self::COUNTERS * size_of::<u32>() + 128;

    fn new(backend: impl Backend + 'static) -> Result<Self> {
        let counters =
            backend.allocate(Self::ZEROED_BYTES + stock::BYTES + Self::WORKSPACE_BYTES)?;
        // SAFETY: those bytes last as long as the device, which each lease's buffer keeps alive.
        let stock = unsafe { Stock::new(counters + Self::ZEROED_BYTES as u64) };
        let (limits, tables) = (backend.limits(), Tables::default());
        let open = Open { limits, backend: Box::new(backend), counters, stock, tables };
        open.zero_counters().map(|()| Self(Arc::new(open)))
    }

    /// Whether this is the simulator.
    pub fn is_simulator(&self) -> bool {
        self.0.backend.is_simulator()
    }

    /// Waits until all queued work is done.
    ///
    /// # Errors
    /// If a kernel faulted.
    pub fn synchronize(&self) -> Result<()> {
        self.backend_to_wait("`synchronize`")?.synchronize()
    }

    /// The time that the device takes over what `work` queues, between two device events. Waits.
    ///
    /// # Errors
    /// Those of `work` and of [`synchronize`](Self::synchronize).
    pub fn time<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<Duration> {
        let (mut work, mut result) = (Some(work), None);
        // The result is dropped only after the clock stops.
        self.backend_to_wait("`time`")?.time(&mut || {
            work.take().map_or(Ok(()), |work| work().map(|value| result = Some(value)))
        })
    }

    /// Waits, and gives the memory that no array uses back to the system.
    ///
    /// Dropped arrays return to a pool, which makes the next ones cheap. The pool empties by itself
    /// when this device runs short, so only other users of the GPU need this call.
    ///
    /// # Errors
    /// As [`synchronize`](Self::synchronize).
    pub fn empty_pool(&self) -> Result<()> {
        let backend = self.backend_to_wait("`empty_pool`")?;
        self.0.tables.clear(backend);
        backend.empty_pool()
    }

    /// How much memory is in use.
    ///
    /// # Errors
    /// If the device has failed.
    pub fn memory(&self) -> Result<MemoryUse> {
        self.backend().memory()
    }

    /// Starts [`MemoryUse::peak`] again from what is in use now.
    ///
    /// # Errors
    /// If the device has failed.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// dev.reset_peak()?;
    /// drop(dev.zeros::<f32, _>([1000])?);
    /// assert!(dev.memory()?.peak >= 4000);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn reset_peak(&self) -> Result<()> {
        self.backend().reset_peak()
    }

    fn backend(&self) -> &dyn Backend {
        &*self.0.backend
    }

    pub(crate) fn limits(&self) -> Limits {
        self.0.limits
    }

    /// Counters that are zero at every launch, and that every kernel must leave so.
    pub(crate) fn counters(&self) -> GlobalMut<u32> {
        GlobalMut::from_address(self.0.counters)
    }

    /// The counter for [`warpmat_std::grid::sync`].
    pub(crate) fn barrier(&self) -> GlobalMut<u32> {
        self.counters().at(Self::COUNTERS)
    }

    /// Scratch that spares a launch an allocation. Nothing in it outlasts the launch.
    pub(crate) fn workspace(&self) -> GlobalMut<u8> {
        self.counters().cast::<u8>().at(Self::ZEROED_BYTES + stock::BYTES)
    }

    pub(crate) fn require_same(&self, op: &'static str, other: &Self) -> Result<()> {
        if self == other {
            Ok(())
        } else {
            Err(Error::MixedDevices { op, first: self.to_string(), second: other.to_string() })
        }
    }
}

/// Bytes of a device's memory, from [`Device::memory`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryUse {
    /// Held by arrays, by the scratch of calls, and by the twiddles that are kept for Fourier transforms.
    pub in_use: usize,
    /// The most that was in use since the device was opened, or since [`Device::reset_peak`].
    pub peak: usize,
    /// In use, or kept in the pool.
    pub reserved: usize,
    /// All that the GPU has. The simulator has no limit of its own.
    pub total: Option<usize>,
}

impl Open {
    fn zero_counters(&self) -> Result<()> {
        let bytes = Device::ZEROED_BYTES;
        // SAFETY: they last as long as `self`.
        unsafe { self.backend.run(Step::Fill { address: self.counters, bytes, value: 0 }) }
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        self.tables.clear(&*self.backend);
        // SAFETY: nothing can launch any more.
        unsafe { self.backend.free(self.counters) }
    }
}

/// Handles are equal if they share a queue.
impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Device {}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.backend().fmt(f)
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.backend().fmt(f)
    }
}
