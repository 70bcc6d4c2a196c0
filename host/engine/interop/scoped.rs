//! Borrows another library's memory for as long as a closure runs.
//!
//! A guard would not do: one that is forgotten ends the borrow while our work is still queued.

use bytemuck::Pod;

use super::foreign::Foreign;
use crate::layout::Layout;
use crate::{ArrayRef, Device, Rank, Result};

/// Ends the borrow, even if the closure panics.
struct Borrow(Foreign);

impl Drop for Borrow {
    fn drop(&mut self) {
        self.0.header.buffer().revoke();
    }
}

impl Device {
    /// Shows `work` the `len` elements at `first` as a vector, with no copy. That is a pointer of this GPU, or on the
    /// simulator of the host.
    ///
    /// It waits for all streams of the GPU before `work`, and for this device's queue after it. A
    /// [`Recording`](crate::Recording) that uses the vector cannot be replayed once this has returned.
    ///
    /// # Errors
    /// Those of `work` and of [`synchronize`](Self::synchronize); or if the memory is not of this GPU's primary
    /// context, or not aligned to the largest power of two, up to 256, that divides the size of `T`.
    ///
    /// # Safety
    /// The elements must be valid until this returns, and nothing else may be queued to write them meanwhile. If
    /// `work` writes them, nothing else may read them either.
    pub unsafe fn borrow_raw<T: Pod + Send + Sync, U>(
        &self,
        first: *mut T,
        len: usize,
        work: impl FnOnce(&mut ArrayRef<T, Rank<1>>) -> Result<U>,
    ) -> Result<U> {
        // SAFETY: as the caller promises.
        unsafe { self.borrow_for("borrow_raw", first, len, work) }
    }

    /// # Safety
    /// As for [`borrow_raw`](Self::borrow_raw).
    pub(super) unsafe fn borrow_for<T: Pod + Send + Sync, U>(
        &self,
        op: &'static str,
        first: *mut T,
        len: usize,
        work: impl FnOnce(&mut ArrayRef<T, Rank<1>>) -> Result<U>,
    ) -> Result<U> {
        self.require_no_recording(op)?;
        let layout = Layout::row_major(op, &[len])?;
        // SAFETY: the memory is valid until the borrow is dropped, which revokes it.
        let mut borrow =
            Borrow(unsafe { Foreign::new(op, self, first.cast(), layout, size_of::<T>(), ()) }?);
        self.finish_all_streams()?;
        let value = work(borrow.0.header.as_array_mut())?;
        self.synchronize().map(|()| value)
    }
}
