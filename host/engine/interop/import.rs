//! DLPack in.

use std::marker::PhantomData;
use std::ops::Deref;
use std::{fmt, slice};

use super::Tensor;
use super::abi::{DLDevice, DLTensor};
use super::foreign::Foreign;
use crate::device::Stream;
use crate::error::ensure;
use crate::layout::Layout;
use crate::{
    AnyRank, ArrayRef, ArrayViewMut, Device, Dtype, MAX_RANK, Primitive, RankMarker, Result,
    Storable,
};

const OP: &str = "from_dlpack";

/// The elements of another library's tensor, from [`Device::from_dlpack`]. Its methods are those of [`ArrayRef`].
/// As an operand, or an argument of [`gpu!`](crate::gpu), write `&*imported`.
///
/// Dropping it waits for the device's queue, and then calls the tensor's deleter. A [`Recording`](crate::Recording)
/// that uses it puts that off until its own drop.
pub struct Imported<T, R = AnyRank> {
    foreign: Foreign,
    is_read_only: bool,
    types: PhantomData<fn() -> (T, R)>,
}

impl<T: Storable, R> Imported<T, R> {
    /// A view of the whole, to write through. The producer sees what was written once this is dropped, or
    /// after any other wait, unless it handed over a copy.
    ///
    /// # Errors
    /// If the tensor is read-only, or its strides may put two elements in one place, as those of a broadcast do.
    pub fn view_mut(&mut self) -> Result<ArrayViewMut<'_, T, R>> {
        const OP: &str = "view_mut";
        ensure!(
            !self.is_read_only,
            Argument,
            OP,
            "the tensor is read-only; write to a `try_clone` of it"
        );
        ensure!(
            !self.layout().may_overlap(),
            Argument,
            OP,
            "with shape {:?} and strides {:?}, elements may overlap; write to a `try_clone` of the tensor",
            self.shape(),
            self.strides()
        );
        Ok(self.foreign.header.as_array_mut().view_mut())
    }
}

impl<T, R> Deref for Imported<T, R> {
    type Target = ArrayRef<T, R>;

    fn deref(&self) -> &ArrayRef<T, R> {
        self.foreign.header.as_array()
    }
}

impl<T: Storable, R> fmt::Debug for Imported<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}

impl Device {
    /// The elements of a DLPack tensor, where they lie. Our later work follows what is queued on `producer`. Does not wait.
    ///
    /// A GPU takes tensors on that GPU, and the simulator those on the CPU.
    ///
    /// # Errors
    /// If the tensor is on another device, has another type than `T` or another rank than `R`, is past the limits of
    /// arrays, or is not aligned to the size of `T`; or while recording. Its deleter has then been called.
    ///
    /// # Safety
    /// The tensor must describe live memory. Once the work on `producer` is done, that must hold valid elements: a
    /// `bool` is 0 or 1. Nothing else may write them while our work uses them, or read them while it writes them.
    /// That holds for another import of the same memory too, and for the array that an export came from.
    pub unsafe fn from_dlpack<T: Primitive, R: RankMarker>(
        &self,
        tensor: Tensor,
        producer: Stream,
    ) -> Result<Imported<T, R>> {
        let is_read_only = tensor.is_read_only();
        // SAFETY: as the caller promises.
        let foreign = unsafe { self.import(tensor, T::TYPE, producer) }?;
        foreign.header.layout.require_rank::<R>(OP)?;
        Ok(Imported { foreign, is_read_only, types: PhantomData })
    }

    /// # Safety
    /// As for [`from_dlpack`](Self::from_dlpack).
    unsafe fn import(&self, tensor: Tensor, wanted: Dtype, producer: Stream) -> Result<Foreign> {
        self.require_no_recording(OP)?;
        let DLTensor { data, device, dtype, byte_offset, .. } = *tensor.dl_tensor();
        self.require_to_hold(device)?;
        ensure!(dtype == wanted.into(), Argument, OP, "the tensor holds {dtype}, not {wanted}");
        let layout = layout_of(&tensor, wanted.size())?;
        ensure!(
            !data.is_null() || layout.size() == 0,
            Argument,
            OP,
            "the tensor has shape {:?}, but its data pointer is null",
            layout.shape()
        );
        self.follow(producer)?;
        let first = data.cast::<u8>().wrapping_add(byte_offset as usize);
        // SAFETY: the memory is valid until the tensor is dropped.
        unsafe { Foreign::new(OP, self, first, layout, wanted.size(), tensor) }
    }

    fn require_to_hold(&self, theirs: DLDevice) -> Result<()> {
        let ours = DLDevice::from(self);
        let (is_ours, place) = match theirs.device_type {
            DLDevice::CPU => (self.is_simulator(), "the CPU".to_owned()),
            DLDevice::CUDA => (theirs == ours, format!("cuda:{}", theirs.device_id)),
            // Its number need not be that of its GPU, which the driver is asked for.
            DLDevice::CUDA_MANAGED => (!self.is_simulator(), "a GPU".to_owned()),
            other => (false, format!("a device of DLPack's type {other}")),
        };
        ensure!(
            is_ours,
            Argument,
            OP,
            "the tensor is on {place}, not on {self}; move it there first"
        );
        Ok(())
    }
}

fn layout_of(tensor: &Tensor, element_bytes: usize) -> Result<Layout> {
    let DLTensor { ndim, shape, strides, .. } = *tensor.dl_tensor();
    let rank = ndim as usize;
    ensure!(
        rank <= MAX_RANK,
        Shape,
        OP,
        "the tensor has {ndim} axes, and an array from 0 to {MAX_RANK}"
    );
    if rank == 0 {
        return Ok(Layout::SCALAR);
    }
    // SAFETY: each has a number for each axis, as long as the tensor lives.
    let read =
        |list: *mut i64| (!list.is_null()).then(|| unsafe { slice::from_raw_parts(list, rank) });
    let shape = read(shape).unwrap_or_default();
    ensure!(
        shape.len() == rank,
        Shape,
        OP,
        "the tensor has {rank} axes, but its shape pointer is null"
    );
    ensure!(shape.iter().all(|&len| len >= 0), Shape, OP, "shape {shape:?} has a negative length");
    let shape = Vec::from_iter(shape.iter().map(|&len| len as usize));
    let Some(strides) = read(strides) else { return Layout::row_major(OP, &shape) };
    let strides = Vec::from_iter(strides.iter().map(|&stride| signed(stride, element_bytes)));
    Layout::strided(OP, &shape, &strides)
}

/// Some releases of CuPy divide a negative step in bytes as if it had no sign. No true stride is so large.
fn signed(stride: i64, element_bytes: usize) -> i64 {
    let bytes = (stride as u64).checked_mul(element_bytes as u64);
    bytes.map_or(stride, |bytes| bytes as i64 / element_bytes as i64)
}
