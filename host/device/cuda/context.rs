//! A card's primary context, which is current only while a call of ours lasts.
//!
//! Other CUDA code takes the current context for its own, so each thread gets back the one that it had.

use cust::sys::{CUcontext, CUdevice};

use super::driver::{self, Handle, output};
use crate::Result;

pub(super) struct Context {
    raw: Handle<CUcontext>,
    device: CUdevice,
}

impl Context {
    pub fn retain(device: CUdevice) -> Result<Self> {
        // SAFETY: it only writes the handle.
        let raw = output(|raw| unsafe { driver::retain_context(raw, device) })?;
        Ok(Self { raw: Handle(raw), device })
    }

    pub fn raw(&self) -> CUcontext {
        self.raw.0
    }

    /// Makes it this thread's, as every driver call needs, until the result is dropped.
    pub fn enter(&self) -> Result<Entered> {
        // SAFETY: it is live.
        unsafe { Entered::new(self.raw()) }
    }

    /// Makes it this thread's for good.
    pub fn make_current(&self) -> Result<()> {
        // SAFETY: it is live.
        unsafe { driver::set_context(self.raw()) }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: it was retained, and is not used again.
        let _ = unsafe { driver::release_context(self.device) };
    }
}

/// To be dropped on the thread that made it.
#[must_use]
pub(super) struct Entered(());

impl Entered {
    /// # Safety
    /// The context must be live.
    pub unsafe fn new(context: CUcontext) -> Result<Self> {
        // SAFETY: as the caller promises.
        unsafe { driver::push_context(context) }.map(Self)
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        // SAFETY: it only writes the handle.
        let _ = output(|left| unsafe { driver::pop_context(left) });
    }
}
