//! DLPack in Python: a tensor travels in a capsule, which whoever takes the tensor renames.

use std::ffi::CStr;
use std::ptr::NonNull;

use pyo3::exceptions::PyBufferError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict};
use warpmat::Array;
use warpmat::interop::{DLDevice, DLPackVersion, Imported, Stream, Tensor};

use crate::{OrRaise, devices};

const FULL: &CStr = c"dltensor_versioned";
const TAKEN: &CStr = c"used_dltensor_versioned";
const VERSION: DLPackVersion = DLPackVersion::SUPPORTED;

/// The elements of any object that has `__dlpack__`.
pub fn import(object: &Bound<PyAny>) -> PyResult<Imported<f32>> {
    let device = devices::of(object)?;
    let options = PyDict::new(object.py());
    options.set_item("stream", (!device.is_simulator()).then(|| device.stream_number()))?;
    options.set_item("max_version", (VERSION.major, VERSION.minor))?;
    options.set_item("copy", false)?; // What is written to a copy would be lost.
    let capsule = object.call_method("__dlpack__", (), Some(&options))?.cast_into::<PyCapsule>()?;
    let raw = capsule.pointer_checked(Some(FULL))?.cast();
    // SAFETY: once the capsule is renamed the tensor is ours. Its producer has made our stream wait for it, and
    // our callers hold the interpreter's lock until the import is dropped.
    unsafe {
        if ffi::PyCapsule_SetName(capsule.as_ptr(), TAKEN.as_ptr()) != 0 {
            return Err(PyErr::fetch(object.py()));
        }
        Tensor::from_raw(raw).and_then(|tensor| device.from_dlpack(tensor, Stream::NONE)).or_raise()
    }
}

/// An array that one call of `from_dlpack` can take.
#[pyclass]
pub struct Output {
    array: Option<Array<f32>>,
    device: DLDevice,
    /// That of the first element.
    #[pyo3(get)]
    address: u64,
}

impl From<Array<f32>> for Output {
    fn from(array: Array<f32>) -> Self {
        Self { device: array.device().into(), address: array.data().address(), array: Some(array) }
    }
}

#[pymethods]
impl Output {
    fn __dlpack_device__(&self) -> (i32, i32) {
        (self.device.device_type, self.device.device_id)
    }

    #[pyo3(signature = (*, stream=None, max_version=None, dl_device=None, copy=None))]
    fn __dlpack__<'py>(
        &mut self,
        py: Python<'py>,
        stream: Option<isize>,
        max_version: Option<(u32, u32)>,
        dl_device: Option<(i32, i32)>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        if max_version.is_none_or(|(major, _)| major < VERSION.major) {
            return Err(PyBufferError::new_err("the consumer must take DLPack 1"));
        }
        if copy == Some(true) || dl_device.is_some_and(|it| it != self.__dlpack_device__()) {
            return Err(PyBufferError::new_err("take the array where it is, and copy it then"));
        }
        // SAFETY: the consumer keeps its stream alive during this call.
        let stream = stream
            .map_or(Ok(Stream::LEGACY), |it| unsafe { Stream::from_number(it) })
            .or_raise()?;
        let array =
            self.array.take().ok_or_else(|| PyBufferError::new_err("it was taken already"))?;
        let raw = array.into_dlpack(stream).or_raise()?.into_raw();
        // SAFETY: the tensor lives until the consumer, or else the destructor, calls its deleter.
        unsafe {
            PyCapsule::new_with_pointer_and_destructor(
                py,
                raw.cast(),
                FULL,
                Some(delete_unless_taken),
            )
            .inspect_err(|_| drop(Tensor::from_raw(raw)))
        }
    }
}

/// # Safety
/// Only as the destructor of a capsule of `__dlpack__`.
unsafe extern "C" fn delete_unless_taken(capsule: *mut ffi::PyObject) {
    // SAFETY: under its first name, the capsule still owns the tensor.
    unsafe {
        if ffi::PyCapsule_IsValid(capsule, FULL.as_ptr()) != 0 {
            let raw = ffi::PyCapsule_GetPointer(capsule, FULL.as_ptr());
            drop(Tensor::from_raw(NonNull::new_unchecked(raw).cast()));
        }
    }
}
