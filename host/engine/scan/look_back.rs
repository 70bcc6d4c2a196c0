//! The memory through which the blocks of a single-pass scan talk.

use warpmat_kernels::algorithms::scan::LookBack;

use crate::device::Scratch;
use crate::{Device, Result};

/// A fresh tree for one launch. It must live until that launch is queued.
pub(crate) struct LookBackMemory<S> {
    _cells: Scratch<u64>,
    tree: LookBack<S>,
}

impl<S: Copy> LookBackMemory<S> {
    pub fn new(device: &Device, tiles: usize) -> Result<Self> {
        Self::for_states_of(device, tiles, size_of::<S>())
    }

    /// For a kernel that knows their type better.
    pub fn for_states_of(device: &Device, tiles: usize, bytes: usize) -> Result<Self> {
        // More tiles than this are more blocks than a launch accepts.
        let tiles = u32::try_from(tiles).unwrap_or(u32::MAX);
        let cells = Scratch::filled(device, LookBack::<S>::cells_for(tiles, bytes), 0)?;
        Ok(Self { tree: LookBack::new(cells.ptr_mut(), tiles), _cells: cells })
    }

    /// What the kernel takes.
    pub fn tree(&self) -> LookBack<S> {
        self.tree
    }
}
