//! Arrays across MPI ranks, with the feature `mpi`.
//!
//! ```no_run
//! use warpmat::mpi::{Combine, Ranks, rsmpi};
//!
//! let universe = rsmpi::initialize().expect("MPI starts once");
//! let ranks = Ranks::new(&universe.world());
//! let mut total = ranks.open_device()?.vector(&[ranks.rank() as f64])?;
//! ranks.all_reduce(&mut total, Combine::Sum)?;
//! # Ok::<(), warpmat::Error>(())
//! ```

mod agreement;
mod collective;
mod rows;
mod statistics;
mod stream;

/// The version of the `mpi` crate that this module is built on.
pub use ::mpi as rsmpi;
use ::mpi::topology::{Communicator, SimpleCommunicator};
pub use collective::Combine;

use crate::{Device, Result};

/// The processes of an MPI communicator.
///
/// Every rank must make the same calls in the same order, and each call waits for all of them. If
/// their arguments disagree, or one rank fails, the call is an error on every rank, and the next
/// one works. Data passes through the host in chunks, so any MPI will do, and any size.
///
/// Drop it before MPI is finalised.
pub struct Ranks {
    /// A copy of the user's, so that our messages never meet theirs.
    communicator: SimpleCommunicator,
    rank_on_host: u32,
}

impl Ranks {
    /// The ranks of `communicator`, all of which must make this call.
    pub fn new(communicator: &impl Communicator) -> Self {
        let rank_on_host = communicator.split_shared(communicator.rank()).rank() as u32;
        Self { communicator: communicator.duplicate(), rank_on_host }
    }

    /// This process's number, from 0.
    pub fn rank(&self) -> usize {
        self.communicator.rank() as usize
    }

    /// The number of processes.
    pub fn size(&self) -> usize {
        self.communicator.size() as usize
    }

    /// Opens this rank's GPU: the ranks on a host take its GPUs in turn. Without the feature `cuda`,
    /// or with `WARPMAT_DEVICE` set, it is [`Device::from_env`].
    ///
    /// # Errors
    /// If any rank cannot open its device.
    pub fn open_device(&self) -> Result<Device> {
        let is_chosen = std::env::var_os("WARPMAT_DEVICE").is_some_and(|name| !name.is_empty());
        let by_rank = || Device::cuda(self.rank_on_host % Device::cuda_count()?.max(1));
        self.unless_any_failed(
            "open_device",
            if is_chosen || !cfg!(feature = "cuda") { Device::from_env() } else { by_rank() },
        )
    }
}

impl std::fmt::Debug for Ranks {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "rank {} of {}", self.rank(), self.size())
    }
}
