//! Device memory that frees itself.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use warpmat_std::{Global, GlobalMut};

use super::Device;
use super::backend::Step;
use super::stock;
use super::watch::Watchers;
use crate::Result;

/// Bytes on a device, which it keeps alive. A clone is the same bytes. They are freed, behind the
/// work that uses them, when the last clone is dropped.
#[derive(Clone)]
pub(crate) struct Buffer(Arc<Allocation>);

type AnyLease = Arc<dyn Send + Sync>;

struct Allocation {
    /// If the bytes are the stock's, a table's or another library's. It ends before the device can.
    lease: Option<AnyLease>,
    device: Device,
    /// Zero if there are no bytes.
    address: u64,
    bytes: usize,
    watchers: Watchers,
}

impl Buffer {
    /// The bytes are unwritten. While recording there may be more of them.
    pub fn new(device: &Device, bytes: usize) -> Result<Self> {
        if let Some(spare) = device.with_tape(|tape| tape.spare(bytes)).flatten() {
            return Ok(spare);
        }
        let buffer = Self::allocate(device, bytes)?;
        if bytes > 0 {
            device.with_tape(|tape| tape.keep_as_made(buffer.id(), &buffer));
        }
        Ok(buffer)
    }

    /// Bytes that no step of a recording has written, or will unless it is given them.
    fn allocate(device: &Device, bytes: usize) -> Result<Self> {
        let address = if bytes == 0 { 0 } else { device.allocate(bytes)? };
        Ok(Self::at(device, address, bytes, None))
    }

    pub(super) fn at(device: &Device, address: u64, bytes: usize, lease: Option<AnyLease>) -> Self {
        let (device, watchers) = (device.clone(), Watchers::default());
        Self(Arc::new(Allocation { device, address, bytes, watchers, lease }))
    }

    fn filled(device: &Device, bytes: usize, value: u8) -> Result<Self> {
        // A replay must fill them again.
        let is_stocked =
            value == !0 && (1..=stock::BLOCK_BYTES).contains(&bytes) && !device.is_recording();
        if is_stocked && let Some((address, lease)) = device.0.stock.take(device.backend())? {
            return Ok(Self::at(device, address, bytes, Some(lease)));
        }
        let buffer = Self::new(device, bytes)?;
        buffer.fill(0, bytes, value).map(|()| buffer)
    }

    pub fn device(&self) -> &Device {
        &self.0.device
    }

    /// The same for its clones alone. An address would not do, as memory can be borrowed twice.
    fn id(&self) -> u64 {
        Arc::as_ptr(&self.0).addr() as u64
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.bytes
    }

    pub(super) fn watchers(&self) -> &Watchers {
        &self.0.watchers
    }

    pub fn is_in_finished_recording(&self) -> bool {
        let is_in_tape = self.device().with_tape(|tape| tape.buffers.contains_key(&self.id()));
        self.0.watchers.count() > usize::from(is_in_tape == Some(true))
    }

    /// Whether this thread is recording, and a replay would find here what was last written.
    pub fn is_older_than_recording(&self) -> bool {
        self.device().with_tape(|tape| !tape.has_made(self.id())).unwrap_or(false)
    }

    pub(super) fn is_only_handle(&mut self) -> bool {
        Arc::get_mut(&mut self.0).is_some()
    }

    /// Take it anew for each launch: that is how recordings learn what is used, and by which thread.
    pub fn address(&self) -> u64 {
        if self.0.bytes > 0 {
            self.0.watchers.notify();
            self.device().with_tape(|tape| tape.keep(self.id(), self));
        }
        self.0.address
    }

    /// Calls `access` with the address of `bytes` bytes from `offset` on, unless there are none.
    fn with_range(
        &self,
        offset: usize,
        bytes: usize,
        access: impl FnOnce(u64) -> Result<()>,
    ) -> Result<()> {
        if bytes == 0 {
            return Ok(());
        }
        assert!(offset + bytes <= self.0.bytes, "a copy runs past its buffer");
        access(self.address() + offset as u64)
    }

    pub fn fill(&self, offset: usize, bytes: usize, value: u8) -> Result<()> {
        // SAFETY: the range lies within this buffer.
        self.with_range(offset, bytes, |address| unsafe {
            self.device().queue(Step::Fill { address, bytes, value })
        })
    }

    pub fn upload(&self, offset: usize, bytes: &[u8]) -> Result<()> {
        let device = self.device();
        self.with_range(offset, bytes.len(), |to| {
            // A replay must find the same bytes, so a recording keeps them on the device.
            let kept =
                device.is_recording().then(|| Self::allocate(device, bytes.len())).transpose()?;
            // SAFETY: the range lies within this buffer, and the kept one has its size.
            unsafe {
                let Some(from) = kept.as_ref().map(Self::address) else {
                    return device.backend().upload(to, bytes);
                };
                device.backend().upload(from, bytes)?;
                device.queue(Step::Copy { to, from, bytes: bytes.len() })
            }
        })
    }

    /// Waits.
    pub fn download(&self, offset: usize, bytes: &mut [u8]) -> Result<()> {
        let backend = self.device().backend_to_wait("reading a value or a verdict on the host")?;
        // SAFETY: the range lies within this buffer.
        self.with_range(offset, bytes.len(), |address| unsafe { backend.download(address, bytes) })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if self.bytes > 0 && self.lease.is_none() {
            // SAFETY: this is the memory's one owner.
            unsafe { self.device.backend().free(self.address) }
        }
    }
}

/// The buffer of an array, whose end a recording must hear of.
pub(crate) struct ArrayMemory(pub Buffer);

impl Drop for ArrayMemory {
    fn drop(&mut self) {
        self.0.device().with_tape(|tape| tape.note_dropped_array(self.0.id()));
    }
}

/// A run of any plain values that kernels work in. Unlike an array, it may be unwritten.
pub(crate) struct Scratch<T> {
    buffer: Buffer,
    element: PhantomData<fn() -> T>,
}

impl<T> Scratch<T> {
    /// Unwritten.
    pub fn new(device: &Device, len: usize) -> Result<Self> {
        Ok(Self {
            buffer: Buffer::new(device, len.saturating_mul(size_of::<T>()))?,
            element: PhantomData,
        })
    }

    /// With `byte` in every byte.
    pub fn filled(device: &Device, len: usize, byte: u8) -> Result<Self> {
        let buffer = Buffer::filled(device, len.saturating_mul(size_of::<T>()), byte)?;
        Ok(Self { buffer, element: PhantomData })
    }

    pub fn ptr(&self) -> Global<T> {
        Global::from_address(self.buffer.address())
    }

    pub fn ptr_mut(&self) -> GlobalMut<T> {
        GlobalMut::from_address(self.buffer.address())
    }

    /// Waits, and returns these values, which must have been written.
    pub fn read(&self, range: Range<usize>) -> Result<Vec<T>>
    where
        T: Pod,
    {
        let mut values = vec![T::zeroed(); range.len()];
        self.buffer
            .download(range.start * size_of::<T>(), bytemuck::cast_slice_mut(&mut values))?;
        Ok(values)
    }
}
