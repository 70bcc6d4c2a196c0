//! Why a thread is suspended.

use std::any::TypeId;

use crate::WARP_SIZE;
use crate::fault::Line;

#[derive(Clone, Copy, Default)]
pub(crate) enum Wait {
    #[default]
    None,
    Barrier(Line),
    Warp(Meeting),
    Paused(Line),
    Exited,
}

/// One lane's part in a warp operation.
#[derive(Clone, Copy)]
pub(crate) struct Meeting {
    pub mask: u32,
    pub operation: TypeId,
    /// The lane's `Seat`, on its own stack.
    pub seat: *mut (),
    pub serve: unsafe fn(&[*mut (); WARP_SIZE]),
    pub orders_memory: bool,
    pub at: Line,
}
