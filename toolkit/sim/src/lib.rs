//! Runs GPU kernels on the CPU, to test and debug them without a card.
//!
//! Each GPU thread is a coroutine that runs until it meets a barrier or a warp operation; threads
//! that meet none run one after another as a plain loop. Bounds are always checked. The checked
//! mode also shuffles the schedule by a seed and reports reads of unwritten memory and races.
//!
//! The simulator runs a kernel's Rust code, never its PTX, and says nothing about speed.
//!
//! This crate is internal: nothing in it is API, and any release may change it. Kernels reach it
//! through `warpmat-std`, and hosts through `warpmat`.

mod allocation;
mod block;
mod fault;
pub mod intrinsics;
mod launch;
mod order;
#[cfg(unix)]
mod overflow;
mod region;
mod schedule;
mod shadow;
mod sync;
mod wait;

use std::sync::{Mutex, PoisonError};

pub use allocation::Allocation;
pub use fault::{Fault, Problem, Site};
pub use launch::Launch;

/// Lanes in a warp.
pub const WARP_SIZE: usize = 32;

/// A simulated device. Like a stream, it runs one launch at a time.
#[derive(Debug)]
pub struct Simulator {
    arch: u32,
    seed: Option<u64>,
    /// Counts memory accesses over all launches, which gives each its place in time.
    clock: Mutex<u64>,
}

impl Simulator {
    /// A device of compute capability `arch` (75, 80, 90) that spreads blocks over the cores.
    pub fn new(arch: u32) -> Self {
        Self { arch, seed: None, clock: Mutex::new(1) }
    }

    /// A device that checks every access, on a schedule that `seed` decides.
    pub fn checked(arch: u32, seed: u64) -> Self {
        Self { seed: Some(seed), ..Self::new(arch) }
    }

    /// Whether this device looks for races and unwritten reads.
    pub fn is_checked(&self) -> bool {
        self.seed.is_some()
    }

    /// Runs `kernel` once for each thread of `launch`.
    ///
    /// # Errors
    /// The first fault of any thread. Memory keeps what was written until then.
    ///
    /// # Safety
    /// Every allocation that the kernel reaches must belong to this device and outlive the call.
    /// Unless the device is checked, the kernel must be free of races.
    pub unsafe fn launch(
        &self,
        name: &str,
        launch: Launch,
        kernel: &(dyn Fn() + Sync),
    ) -> Result<(), Box<Fault>> {
        let mut clock = self.clock.lock().unwrap_or_else(PoisonError::into_inner);
        let job = launch::Job { name, launch, kernel, arch: self.arch };
        match self.seed {
            Some(seed) => schedule::run_checked(&job, seed, &mut clock),
            None => schedule::run_parallel(&job),
        }
    }

    /// Copies `bytes` from the host into `allocation`, starting `offset` bytes in.
    ///
    /// # Errors
    /// If the range is out of bounds.
    ///
    /// # Safety
    /// No other device may use the allocation.
    pub unsafe fn write(
        &self,
        allocation: &Allocation,
        offset: usize,
        bytes: &[u8],
    ) -> Result<(), Problem> {
        let _idle = self.clock.lock();
        // SAFETY: only this device uses it, and that runs no kernel while its clock is locked.
        unsafe { allocation.region().host_write(offset, bytes, self.is_checked()) }
    }

    /// Fills `bytes` from `allocation`, starting `offset` bytes in.
    ///
    /// # Errors
    /// If the range is out of bounds or, on a checked device, holds a byte that nothing wrote.
    ///
    /// # Safety
    /// No other device may use the allocation.
    pub unsafe fn read(
        &self,
        allocation: &Allocation,
        offset: usize,
        bytes: &mut [u8],
    ) -> Result<(), Problem> {
        let _idle = self.clock.lock();
        // SAFETY: only this device uses it, and that runs no kernel while its clock is locked.
        unsafe { allocation.region().host_read(offset, bytes, self.is_checked()) }
    }
}
