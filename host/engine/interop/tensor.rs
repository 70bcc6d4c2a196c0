//! Owns a DLPack tensor on its way from one library to another.

use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use super::abi::{DLManagedTensorVersioned, DLPackVersion, DLTensor};
use crate::Result;
use crate::error::ensure;

/// A DLPack tensor of any library. Dropping it calls its deleter.
#[derive(Debug)]
pub struct Tensor(NonNull<DLManagedTensorVersioned>);

// SAFETY: the structure never changes, and any thread may call its deleter.
unsafe impl Send for Tensor {}
// SAFETY: as above.
unsafe impl Sync for Tensor {}

impl Tensor {
    /// Takes over a tensor, such as that in a Python capsule named `dltensor_versioned`.
    ///
    /// # Errors
    /// If its major version is not 1. Its deleter has then been called.
    ///
    /// # Safety
    /// The structure, with its shape and strides, must stay valid and unchanged until the deleter is called.
    /// Any thread must be able to call that, and nothing else may.
    pub unsafe fn from_raw(raw: NonNull<DLManagedTensorVersioned>) -> Result<Self> {
        let tensor = Self(raw);
        // SAFETY: every version begins so.
        let DLPackVersion { major, minor } = unsafe { (*raw.as_ptr()).version };
        let supported = DLPackVersion::SUPPORTED.major;
        ensure!(
            major == supported,
            Argument,
            "from_raw",
            "the tensor is of DLPack {major}.{minor}; ask its producer for version {supported}"
        );
        Ok(tensor)
    }

    /// Hands it over. Whoever takes it must call its deleter once.
    pub fn into_raw(self) -> NonNull<DLManagedTensorVersioned> {
        ManuallyDrop::new(self).0
    }

    /// Its device, type and layout.
    pub fn dl_tensor(&self) -> &DLTensor {
        &self.managed().dl_tensor
    }

    /// Whether its producer forbids writing.
    pub fn is_read_only(&self) -> bool {
        self.managed().flags & DLManagedTensorVersioned::READ_ONLY != 0
    }

    fn managed(&self) -> &DLManagedTensorVersioned {
        // SAFETY: it is valid until the drop, and of our version.
        unsafe { self.0.as_ref() }
    }
}

impl Drop for Tensor {
    fn drop(&mut self) {
        let raw = self.0.as_ptr();
        // SAFETY: every version has its deleter there, and this is the one owner.
        unsafe {
            if let Some(deleter) = (*raw).deleter {
                deleter(raw);
            }
        }
    }
}
