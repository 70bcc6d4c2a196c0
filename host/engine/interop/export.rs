//! DLPack out.

use std::ptr::{self, NonNull};
use std::sync::Arc;

use super::Tensor;
use super::abi::{DLManagedTensorVersioned, DLPackVersion, DLTensor};
use crate::device::Stream;
use crate::engine::Erased;
use crate::error::ensure;
use crate::{Array, ArrayRef, Device, Dtype, MAX_RANK, Primitive, RankMarker, Result};

impl<T: Primitive, R: RankMarker> Array<T, R> {
    /// Hands the array to another library, to read and write. Later work on `consumer` follows what we have queued.
    /// Does not wait.
    ///
    /// The tensor keeps the array and its device alive. Its deleter waits for all streams of the GPU, as `cudaFree`
    /// does, since the consumer may still have work queued on any of them. A [`Recording`](crate::Recording) that uses
    /// the array still does so at each replay, which nothing orders with the consumer's work.
    ///
    /// # Errors
    /// While recording, or if the driver refuses the stream. The array is then dropped.
    pub fn into_dlpack(self, consumer: Stream) -> Result<Tensor> {
        let owner = Arc::new(self);
        owner.export("into_dlpack", &owner, 0, consumer)
    }

    /// As [`into_dlpack`](Self::into_dlpack), but the tensor is read-only and holds the elements of `view`, with its
    /// strides. The array stays yours to read, and can be written again once the deleters have run.
    ///
    /// # Errors
    /// The same, or if `view` is neither this array nor a view of it.
    pub fn share_dlpack<Q>(
        self: &Arc<Self>,
        view: &ArrayRef<T, Q>,
        consumer: Stream,
    ) -> Result<Tensor> {
        const OP: &str = "share_dlpack";
        ensure!(
            ptr::eq(self.buffer(), view.buffer()),
            Argument,
            OP,
            "the view, of shape {:?}, is of another array than the one that would be kept alive",
            view.shape()
        );
        self.export(OP, view, DLManagedTensorVersioned::READ_ONLY, consumer)
    }

    fn export<Q>(
        self: &Arc<Self>,
        op: &'static str,
        view: &ArrayRef<T, Q>,
        flags: u64,
        consumer: Stream,
    ) -> Result<Tensor> {
        let device = self.device();
        device.require_no_recording(op)?;
        let elements = Erased::of(view);
        device.precede(consumer)?;
        Ok(Export::tensor(device, elements, T::TYPE, flags, self.clone()))
    }
}

/// All that an exported tensor points to.
#[repr(C)]
struct Export {
    /// First, so that the pointer to it is one to the whole.
    managed: DLManagedTensorVersioned,
    shape: [i64; MAX_RANK],
    strides: [i64; MAX_RANK],
    device: Device,
    owner: Arc<dyn Send + Sync>,
}

impl Export {
    fn tensor(
        device: &Device,
        elements: Erased,
        dtype: Dtype,
        flags: u64,
        owner: Arc<dyn Send + Sync>,
    ) -> Tensor {
        let layout = elements.layout;
        let (mut shape, mut strides) = ([0; MAX_RANK], [0; MAX_RANK]);
        for (axis, (len, stride)) in layout.axes().enumerate() {
            (shape[axis], strides[axis]) = (len as i64, stride as i64);
        }
        let first = (layout.size() > 0).then(|| device.pointer_to(elements.address()));
        let dl_tensor = DLTensor {
            data: first.unwrap_or_default().cast(),
            device: device.into(),
            ndim: layout.rank() as i32,
            dtype: dtype.into(),
            shape: ptr::null_mut(),
            strides: ptr::null_mut(),
            // The offset is in `data`, as other libraries put it, since some consumers ignore this one.
            byte_offset: 0,
        };
        let managed = DLManagedTensorVersioned {
            version: DLPackVersion::SUPPORTED,
            manager_ctx: ptr::null_mut(),
            deleter: Some(Self::delete),
            flags,
            dl_tensor,
        };
        let export = Box::into_raw(Box::new(Self {
            managed,
            shape,
            strides,
            device: device.clone(),
            owner,
        }));
        // SAFETY: the box stays where it is until the deleter frees it, from any thread.
        unsafe {
            (*export).managed.dl_tensor.shape = (&raw mut (*export).shape).cast();
            (*export).managed.dl_tensor.strides = (&raw mut (*export).strides).cast();
            Tensor::from_raw(NonNull::new_unchecked(export).cast()).expect("the version is ours")
        }
    }

    /// # Safety
    /// It must be called once, with what [`tensor`](Self::tensor) made.
    unsafe extern "C" fn delete(managed: *mut DLManagedTensorVersioned) {
        // SAFETY: as the caller promises.
        let Self { device, owner, .. } = *unsafe { Box::from_raw(managed.cast::<Self>()) };
        if device.finish_all_streams().is_err() {
            // A deleter can report nothing, and our next array must not get memory that may be in use.
            std::mem::forget(owner);
        }
    }
}
