//! Borrows the buffers of `cust`, and lends it arrays.
//!
//! A `DeviceSlice` has no lifetime and is `Copy`, so safe code could use one after its memory is freed. None is
//! taken here, and none is handed out.

use bytemuck::Pod;
use cust::memory::{DeviceBuffer, DeviceCopy, DevicePointer};

use crate::device::Stream;
use crate::error::ensure;
use crate::{ArrayRef, Device, Rank, Result};

impl Device {
    /// Shows `work` a buffer of `cust` as a vector, with no copy. Waits as [`borrow_raw`](Self::borrow_raw) does.
    ///
    /// # Errors
    /// On the simulator, or as [`borrow_raw`](Self::borrow_raw).
    pub fn borrow_cust<T: Pod + DeviceCopy + Send + Sync, U>(
        &self,
        buffer: &DeviceBuffer<T>,
        work: impl FnOnce(&ArrayRef<T, Rank<1>>) -> Result<U>,
    ) -> Result<U> {
        const OP: &str = "borrow_cust";
        self.require_gpu(OP)?;
        // SAFETY: the buffer is borrowed meanwhile, and only read.
        unsafe {
            self.borrow_for(OP, buffer.as_device_ptr().as_mut_ptr(), buffer.len(), |it| work(it))
        }
    }

    /// As [`borrow_cust`](Self::borrow_cust), to read and write.
    ///
    /// # Errors
    /// The same.
    pub fn borrow_cust_mut<T: Pod + DeviceCopy + Send + Sync, U>(
        &self,
        buffer: &mut DeviceBuffer<T>,
        work: impl FnOnce(&mut ArrayRef<T, Rank<1>>) -> Result<U>,
    ) -> Result<U> {
        const OP: &str = "borrow_cust_mut";
        self.require_gpu(OP)?;
        // SAFETY: nothing else borrows the buffer meanwhile.
        unsafe { self.borrow_for(OP, buffer.as_device_ptr().as_mut_ptr(), buffer.len(), work) }
    }

    fn require_gpu(&self, op: &'static str) -> Result<()> {
        ensure!(!self.is_simulator(), Argument, op, "`cust` needs a GPU, and this is the {self}");
        Ok(())
    }
}

impl<T: Pod + DeviceCopy + Send + Sync, R> ArrayRef<T, R> {
    /// Gives `work` the pointer to the elements and their number, which `cust::launch!` takes for a slice. Does not wait.
    ///
    /// What `work` queues on `stream` follows our earlier work and precedes our later work, so it may read the
    /// elements even if the array is dropped at once.
    ///
    /// # Errors
    /// On the simulator, while recording, if the array is not contiguous, or if `stream` is not of this GPU's primary
    /// context.
    pub fn lend_to_cust<U>(
        &self,
        stream: &cust::stream::Stream,
        work: impl FnOnce(DevicePointer<T>, usize) -> U,
    ) -> Result<U> {
        self.lend("lend_to_cust", stream, work)
    }

    /// As [`lend_to_cust`](Self::lend_to_cust), for work that writes the elements too.
    ///
    /// # Errors
    /// The same.
    pub fn lend_to_cust_mut<U>(
        &mut self,
        stream: &cust::stream::Stream,
        work: impl FnOnce(DevicePointer<T>, usize) -> U,
    ) -> Result<U> {
        self.lend("lend_to_cust_mut", stream, work)
    }

    fn lend<U>(
        &self,
        op: &'static str,
        stream: &cust::stream::Stream,
        work: impl FnOnce(DevicePointer<T>, usize) -> U,
    ) -> Result<U> {
        let device = self.device();
        device.require_gpu(op)?;
        device.require_no_recording(op)?;
        ensure!(
            self.is_contiguous(),
            Shape,
            op,
            "shape {:?} with strides {:?} is not contiguous; lend a `try_clone` of it",
            self.shape(),
            self.strides()
        );
        let address = if self.is_empty() { 0 } else { self.data().address() };
        // SAFETY: it is borrowed for this call, and not used after.
        let stream = unsafe { Stream::from_raw(stream.as_inner()) };
        // A stream that we cannot follow is refused here, before it has work on the array.
        device.follow(stream)?;
        device.precede(stream)?;
        let _lent = Lent { device, stream };
        Ok(work(DevicePointer::from_raw(address), self.size()))
    }
}

/// Takes an array back, even if the closure panics.
struct Lent<'a> {
    device: &'a Device,
    stream: Stream,
}

impl Drop for Lent<'_> {
    fn drop(&mut self) {
        // If both fail the card is spoilt, which the next wait reports.
        let _ = self.device.follow(self.stream).or_else(|_| self.device.finish_all_streams());
    }
}
