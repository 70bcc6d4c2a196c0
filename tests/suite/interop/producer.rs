//! Stands for another library: memory that no array owns, and DLPack tensors of it.

use std::ptr::{self, NonNull};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use warpmat::interop::{
    DLDataType, DLManagedTensorVersioned, DLPackVersion, DLTensor, Imported, Stream, Tensor,
};
use warpmat::{Device, Result};

#[cfg(feature = "cuda")]
use warpmat::interop::cust::memory::{CopyDestination, DeviceBuffer};

pub const FLOAT32: DLDataType = DLDataType { code: 2, bits: 32, lanes: 1 };

enum Memory {
    Host(NonNull<[f32]>),
    #[cfg(feature = "cuda")]
    Gpu(DeviceBuffer<f32>),
}

pub struct Producer {
    memory: Memory,
    device: Device,
    deletions: Arc<AtomicUsize>,
}

impl Producer {
    /// Holds 0, 1, 2 and so on.
    pub fn counting(device: &Device, len: usize) -> Self {
        let values: Box<[f32]> = (0..len).map(|i| i as f32).collect();
        let memory = match device.raw_stream() {
            #[cfg(feature = "cuda")]
            Some(_) => Memory::Gpu(DeviceBuffer::from_slice(&values).unwrap()),
            _ => Memory::Host(NonNull::from(Box::leak(values))),
        };
        Self { memory, device: device.clone(), deletions: Arc::default() }
    }

    pub fn data(&self) -> *mut f32 {
        match &self.memory {
            Memory::Host(values) => values.as_ptr().cast(),
            #[cfg(feature = "cuda")]
            Memory::Gpu(buffer) => buffer.as_device_ptr().as_mut_ptr(),
        }
    }

    /// What the memory holds now. It does not wait for the device's queue.
    pub fn values(&self) -> Vec<f32> {
        match &self.memory {
            // SAFETY: the simulator is idle between calls.
            Memory::Host(values) => unsafe { values.as_ref() }.to_vec(),
            #[cfg(feature = "cuda")]
            Memory::Gpu(buffer) => {
                let mut values = vec![0.0; buffer.len()];
                buffer.copy_to(&mut values).map(|()| values).unwrap()
            }
        }
    }

    pub fn deletions(&self) -> usize {
        self.deletions.load(SeqCst)
    }

    /// A tensor from element `first` on, as `change` leaves it. No strides make a null pointer.
    pub fn tensor(
        &self,
        first: u64,
        shape: &[i64],
        strides: &[i64],
        change: fn(&mut DLManagedTensorVersioned),
    ) -> Result<Tensor> {
        let deletions = self.deletions.clone();
        let context = Context { shape: shape.to_vec(), strides: strides.to_vec(), deletions };
        let context = Box::leak(Box::new(context));
        let dl_tensor = DLTensor {
            data: self.data().cast(),
            device: (&self.device).into(),
            ndim: shape.len() as i32,
            dtype: FLOAT32,
            shape: context.shape.as_mut_ptr(),
            strides: if strides.is_empty() {
                ptr::null_mut()
            } else {
                context.strides.as_mut_ptr()
            },
            byte_offset: 4 * first,
        };
        let managed = Box::leak(Box::new(DLManagedTensorVersioned {
            version: DLPackVersion { major: 1, minor: 3 },
            manager_ctx: ptr::from_mut(context).cast(),
            deleter: Some(delete),
            flags: 0,
            dl_tensor,
        }));
        change(managed);
        // SAFETY: it lives until `delete`.
        unsafe { Tensor::from_raw(managed.into()) }
    }

    pub fn import(&self, first: u64, shape: &[i64], strides: &[i64]) -> Result<Imported<f32>> {
        import(&self.device, self.tensor(first, shape, strides, |_| ())?)
    }
}

impl Drop for Producer {
    fn drop(&mut self) {
        match self.memory {
            // SAFETY: `counting` leaked it.
            Memory::Host(values) => drop(unsafe { Box::from_raw(values.as_ptr()) }),
            #[cfg(feature = "cuda")]
            Memory::Gpu(_) => {}
        }
    }
}

/// `cust` copies on the legacy stream, and the tests export to it.
pub fn import(device: &Device, tensor: Tensor) -> Result<Imported<f32>> {
    // SAFETY: each test keeps its producer alive, and does not write behind the device's back.
    unsafe { device.from_dlpack(tensor, Stream::LEGACY) }
}

struct Context {
    shape: Vec<i64>,
    strides: Vec<i64>,
    deletions: Arc<AtomicUsize>,
}

/// # Safety
/// Once for each tensor of a [`Producer`].
unsafe extern "C" fn delete(managed: *mut DLManagedTensorVersioned) {
    // SAFETY: `Producer::tensor` leaked both.
    let context = unsafe { Box::from_raw(Box::from_raw(managed).manager_ctx.cast::<Context>()) };
    context.deletions.fetch_add(1, SeqCst);
}
