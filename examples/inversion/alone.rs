//! A team of one, which stands in for `together.rs` without the feature `mpi`.

use std::ops::Range;

use warpmat::{Array, Device, Result};

pub struct Team;

impl Team {
    pub fn start() -> Self {
        Self
    }

    pub fn device(&self) -> Result<Device> {
        Device::from_env()
    }

    pub fn rank(&self) -> usize {
        0
    }

    pub fn share(&self, rows: usize) -> Range<usize> {
        0..rows
    }

    pub fn join<R>(&self, own: Array<f64, R>) -> Result<Array<f64, R>> {
        Ok(own)
    }
}
