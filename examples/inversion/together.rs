//! The team of the processes that `mpirun` starts.

use std::ops::Range;

use warpmat::mpi::{Ranks, rsmpi};
use warpmat::{Array, Device, RankMarker, Result};

pub struct Team {
    ranks: Ranks,
    _universe: rsmpi::environment::Universe,
}

impl Team {
    pub fn start() -> Self {
        let universe = rsmpi::initialize().expect("MPI starts only here");
        Self { ranks: Ranks::new(&universe.world()), _universe: universe }
    }

    pub fn device(&self) -> Result<Device> {
        self.ranks.open_device()
    }

    pub fn rank(&self) -> usize {
        self.ranks.rank()
    }

    /// This process's rows.
    pub fn share(&self, rows: usize) -> Range<usize> {
        self.ranks.share(rows, self.rank())
    }

    /// The rows of all processes.
    pub fn join<R: RankMarker>(&self, own: Array<f64, R>) -> Result<Array<f64, R>> {
        self.ranks.all_gather_rows(&own)
    }
}
