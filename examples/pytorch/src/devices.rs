//! Opens each device once.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyBufferError;
use pyo3::prelude::*;
use warpmat::Device;
use warpmat::interop::DLDevice;

use crate::OrRaise;

static OPEN: Mutex<BTreeMap<(i32, u32), Device>> = Mutex::new(BTreeMap::new());

/// The GPU that holds `tensor`, or the simulator if the CPU does.
pub fn of(tensor: &Bound<PyAny>) -> PyResult<Device> {
    let place = tensor.call_method0("__dlpack_device__")?.extract()?;
    match OPEN.lock().unwrap_or_else(PoisonError::into_inner).entry(place) {
        Entry::Occupied(known) => Ok(known.get().clone()),
        Entry::Vacant(new) => Ok(new.insert(open(place)?).clone()),
    }
}

fn open(place: (i32, u32)) -> PyResult<Device> {
    match place {
        (DLDevice::CPU, _) => Ok(Device::simulator()),
        (DLDevice::CUDA | DLDevice::CUDA_MANAGED, ordinal) => Device::cuda(ordinal).or_raise(),
        _ => Err(PyBufferError::new_err(format!("device {place:?} is neither the CPU nor CUDA"))),
    }
}
