//! Memory and streams that a device shares with other libraries.

use std::sync::Arc;

use super::{Buffer, Device};
use crate::error::ensure;
use crate::{Error, Result};

/// That of every buffer. Plans tell from an element's offset how it is aligned.
const ALIGNMENT: usize = 256;

/// A CUDA stream, which says when shared memory is ready. The simulator ignores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stream(isize);

impl Stream {
    /// No stream: nothing waits, as the work is done or is ordered in another way.
    pub const NONE: Self = Self(-1);
    /// The legacy default stream, which PyTorch and CuPy use unless told otherwise.
    pub const LEGACY: Self = Self(1);
    /// The calling thread's default stream.
    pub const PER_THREAD: Self = Self(2);

    /// The stream that Python's `__dlpack__` names by this number: -1, 1, 2, or the address in a `CUstream`.
    ///
    /// # Errors
    /// For 0, which could mean either default stream, and below -1.
    ///
    /// # Safety
    /// A `CUstream` must be live whenever the result is used.
    pub unsafe fn from_number(number: isize) -> Result<Self> {
        ensure!(
            number == -1 || number > 0,
            Argument,
            "from_number",
            "{number} names no stream; give 1 for the legacy default stream, 2 for the thread's, or -1 for none"
        );
        Ok(Self(number))
    }

    /// The number to give to `__dlpack__`.
    pub fn number(self) -> isize {
        self.0
    }

    /// # Safety
    /// The stream must be live whenever the result is used.
    #[cfg(feature = "cuda")]
    pub(crate) unsafe fn from_raw(stream: cust::sys::CUstream) -> Self {
        Self(stream as isize)
    }
}

/// What a back end must do for it. Other libraries know memory by a pointer, and we by an address.
pub(super) trait Sharing {
    /// The GPU's number.
    fn ordinal(&self) -> Option<u32>;
    /// Live as long as `self`.
    fn own_stream(&self) -> Stream;
    /// Makes an allocation of the `bytes` from `first` on, and of `lead` unused ones that align it. Returns its address.
    ///
    /// # Safety
    /// Those `bytes` must be valid whenever work uses them.
    unsafe fn adopt(
        &self,
        op: &'static str,
        first: *mut u8,
        lead: usize,
        bytes: usize,
    ) -> Result<u64>;
    /// Ends such an allocation, and frees nothing.
    fn disown(&self, address: u64);
    /// `address` must lie in a live allocation.
    fn pointer_to(&self, address: u64) -> *mut u8;
    /// Makes later work on `then` follow what `first` holds now. Does not wait.
    fn order(&self, first: Stream, then: Stream) -> Result<()>;
    /// Waits, and leaves it to the next wait to report a fault or a panic.
    fn finish_queue(&self);
    /// Waits for the work of all libraries, and leaves a panic to the next wait.
    fn finish_all_streams(&self) -> Result<()>;
}

/// Keeps another library's memory until our work on it is done.
struct Loan<Owner> {
    device: Device,
    address: u64,
    _owner: Owner,
}

impl<Owner> Drop for Loan<Owner> {
    fn drop(&mut self) {
        self.device.backend().finish_queue();
        self.device.backend().disown(self.address);
    }
}

impl Buffer {
    /// A buffer that ends with the `bytes` from `first` on, and how many elements come before those. `owner` is
    /// dropped after the last clone, and after the work that was queued by then.
    ///
    /// # Safety
    /// The bytes must be valid until then, or until they are [revoked](Self::revoke).
    pub unsafe fn borrowed(
        op: &'static str,
        device: &Device,
        first: *mut u8,
        bytes: usize,
        element_bytes: usize,
        owner: impl Send + Sync + 'static,
    ) -> Result<(Self, usize)> {
        if bytes == 0 {
            return Ok((Self::at(device, 0, 0, Some(Arc::new(owner))), 0));
        }
        let aligned_leads = (first.addr() % ALIGNMENT..).step_by(ALIGNMENT);
        let lead = aligned_leads.take(element_bytes).find(|it| it.is_multiple_of(element_bytes));
        let Some(lead) = lead else {
            let needed = ALIGNMENT.min(1 << element_bytes.trailing_zeros());
            let problem = format!(
                "address {first:p} is not aligned to {needed} bytes, as its elements need; pass a copy"
            );
            return Err(Error::Argument { op, problem });
        };
        // SAFETY: as the caller promises.
        let address = unsafe { device.backend().adopt(op, first, lead, bytes) }?;
        let loan = Arc::new(Loan { device: device.clone(), address, _owner: owner });
        Ok((Self::at(device, address, lead + bytes, Some(loan)), lead / element_bytes))
    }

    /// Stops recordings from using the bytes again, and waits for the work that is queued.
    pub fn revoke(&self) {
        self.watchers().revoke();
        self.device().backend().finish_queue();
    }
}

impl Device {
    /// The [number](Stream::number) of this device's stream, to give to a producer's `__dlpack__`. On the simulator it is -1.
    ///
    /// Unlike [`raw_stream`](Self::raw_stream), it leaves the thread's current context alone.
    pub fn stream_number(&self) -> isize {
        self.backend().own_stream().number()
    }

    pub(crate) fn ordinal(&self) -> Option<u32> {
        self.backend().ordinal()
    }

    pub(crate) fn pointer_to(&self, address: u64) -> *mut u8 {
        self.backend().pointer_to(address)
    }

    /// Makes our later work follow what `other` holds now.
    pub(crate) fn follow(&self, other: Stream) -> Result<()> {
        self.backend().order(other, self.backend().own_stream())
    }

    /// The other way.
    pub(crate) fn precede(&self, other: Stream) -> Result<()> {
        self.backend().order(self.backend().own_stream(), other)
    }

    pub(crate) fn finish_all_streams(&self) -> Result<()> {
        self.backend().finish_all_streams()
    }

    pub(crate) fn require_no_recording(&self, op: &'static str) -> Result<()> {
        if self.is_recording() {
            let problem = format!(
                "`{op}` orders our work with another library's, which no replay would do; call it outside"
            );
            return Err(Error::Recording { problem });
        }
        Ok(())
    }
}
