//! The memory of new arrays, and of host values, before it is written.

use std::any::TypeId;
use std::sync::Arc;

use super::Header;
use crate::device::{ArrayMemory, Buffer};
use crate::error::ensure;
use crate::layout::Layout;
use crate::{Array, ArrayRef, Device, Result, Storable};

impl<T: Storable, R> Array<T, R> {
    /// # Safety
    /// Every element must be written before the array reaches a user, and `R` must fit `shape`.
    pub(super) unsafe fn uninit(
        op: &'static str,
        device: &Device,
        shape: &[usize],
    ) -> Result<Self> {
        ensure!(size_of::<T>() > 0, Argument, op, "the elements of an array must have a size");
        let layout = Layout::row_major(op, shape)?;
        let bytes = layout.size().saturating_mul(size_of::<T>());
        let buffer = Arc::new(ArrayMemory(Buffer::new(device, bytes)?));
        // SAFETY: the array keeps the buffer, and its views borrow the array.
        Ok(Self::from_parts(unsafe { Header::new(&buffer.0, layout) }, buffer))
    }

    /// As [`uninit`](Self::uninit), or if some elements `may_stay_unwritten`, with valid ones throughout.
    ///
    /// # Safety
    /// The same, but for those elements.
    pub(super) unsafe fn uninit_unless(
        may_stay_unwritten: bool,
        op: &'static str,
        device: &Device,
        shape: &[usize],
    ) -> Result<Self> {
        // SAFETY: as the caller promises, and a type that is its own `Bits` has no invalid values.
        let array = unsafe { Self::uninit(op, device, shape) }?;
        if may_stay_unwritten && TypeId::of::<T::Bits>() != TypeId::of::<T>() {
            array.buffer().fill(0, array.nbytes(), 0)?;
        }
        Ok(array)
    }

    /// A new array. `write` is a call that overwrites its whole output if it succeeds, as each `_into`
    /// form does. The checked simulator reports any element that it leaves out, when that is read.
    pub(crate) fn written_by(
        op: &'static str,
        device: &Device,
        shape: &[usize],
        write: impl FnOnce(&mut ArrayRef<T, R>) -> Result<()>,
    ) -> Result<Self> {
        // SAFETY: the array is dropped unless `write` succeeds.
        let mut array = unsafe { Self::uninit(op, device, shape) }?;
        write(&mut array).map(|()| array)
    }
}

impl<T: Storable, R> ArrayRef<T, R> {
    /// Copies as many elements as `values` has, from the first on. Waits.
    pub(crate) fn download(&self, values: &mut [T]) -> Result<()> {
        // SAFETY: elements have no padding, and every array holds valid ones.
        let bytes = unsafe {
            std::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), size_of_val(values))
        };
        self.buffer().download(self.byte_offset(), bytes)
    }

    /// The other way.
    pub(crate) fn upload(&mut self, values: &[T]) -> Result<()> {
        self.buffer().upload(self.byte_offset(), bytemuck::cast_slice(values))
    }

    fn byte_offset(&self) -> usize {
        (self.layout().offset() as usize).wrapping_mul(size_of::<T>())
    }
}
