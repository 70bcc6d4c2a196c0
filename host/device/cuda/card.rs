//! Finds a GPU, and reads what it can do.

use std::ffi::CStr;

use cust::sys::CUdevice;
use cust::sys::CUdevice_attribute::{
    self, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
    CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
    CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO,
};
use cust::sys::CUlimit::CU_LIMIT_MAX_L2_FETCH_GRANULARITY;

use super::context::Context;
use super::driver::{self, output};
use crate::device::limits::{BUILDS, Limits, Model};
use crate::device::open::Restrictions;
use crate::{Error, Result};

/// The least that the L2 cache can fetch. By default it fetches more, which scattered reads waste.
const SECTOR_BYTES: usize = 32;
const NAME_BYTES: usize = 256;
/// The first version of the driver that loads PTX with warp groups: CUDA 12.0.
const WARP_GROUPS_SINCE: u32 = 12_000;

pub fn count() -> Result<u32> {
    // SAFETY: these may be called at any time.
    match unsafe { driver::init(0).and_then(|()| output(|count| driver::count_gpus(count))) } {
        Err(Error::Driver { code: driver::NO_GPU, .. }) => Ok(0),
        other => other,
    }
}

fn attribute(device: CUdevice, which: CUdevice_attribute) -> Result<u32> {
    // SAFETY: it only writes the value.
    output(|value| unsafe { driver::get_attribute(value, which, device) })
}

fn model(device: CUdevice) -> Result<Model> {
    let read = |which| attribute(device, which);
    Ok(Model {
        capability: 10 * read(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?
            + read(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
        multiprocessors: read(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as usize,
        shared_bytes: read(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)? as usize,
        f64_slowdown: read(CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO)?,
    })
}

fn name(device: CUdevice) -> Result<String> {
    let mut name = [0u8; NAME_BYTES];
    // SAFETY: the buffer is longer than that.
    unsafe { driver::get_name(name.as_mut_ptr(), NAME_BYTES as u32 - 1, device) }?;
    Ok(CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned())
}

fn too_old(model: Model, forced_arch: Option<u32>) -> String {
    let (major, minor) = (model.capability / 10, model.capability % 10);
    let arch = forced_arch.unwrap_or(BUILDS[0].0);
    format!(
        "its compute capability is {major}.{minor}, and these kernels need sm_{arch}; use a newer card, or the simulator"
    )
}

pub(super) struct Card {
    pub ordinal: u32,
    pub name: String,
    pub total_bytes: usize,
    pub limits: Limits,
    pub has_pools: bool,
    pub context: Context,
}

impl Card {
    pub fn open(ordinal: u32, restrictions: Restrictions) -> Result<Self> {
        Self::find(ordinal, restrictions).map_err(|problem| Error::NoDevice {
            device: format!("cuda:{ordinal}"),
            problem: match problem.downcast_ref() {
                Some(Error::Driver { code: driver::BUSY, .. }) => format!(
                    "it is busy ({problem}); another process may hold it alone, as `nvidia-smi` shows"
                ),
                _ => problem.to_string(),
            },
        })
    }

    fn find(ordinal: u32, restrictions: Restrictions) -> Result<Self, Box<dyn std::error::Error>> {
        // SAFETY: it may be called at any time.
        unsafe { driver::init(0) }.map_err(|error| {
            format!("the NVIDIA driver finds no GPU ({error}); check `nvidia-smi` and CUDA_VISIBLE_DEVICES, or use the simulator")
        })?;
        let count = count()?;
        if ordinal >= count {
            return Err(format!(
                "the NVIDIA driver finds {count} GPU(s); they are numbered from 0"
            )
            .into());
        }
        // SAFETY: each only writes its result.
        let (device, total_bytes, version) = unsafe {
            let device = output(|device| driver::get_gpu(device, ordinal))?;
            let total_bytes = output(|bytes| driver::get_total_memory(bytes, device))?;
            (device, total_bytes, output(|version| driver::get_version(version))?)
        };
        let Restrictions { arch, most_multiprocessors, allows_pools } = restrictions;
        let model = model(device)?;
        let mut limits = model.limits(arch).ok_or_else(|| too_old(model, arch))?;
        limits.multiprocessors = limits.multiprocessors.min(most_multiprocessors);
        limits.warp_groups &= version >= WARP_GROUPS_SINCE;
        let has_pools =
            allows_pools && attribute(device, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED)? != 0;

        let (name, context) = (name(device)?, Context::retain(device)?);
        let _entered = context.enter()?;
        // SAFETY: the context is current. It is only a hint, which a driver may refuse.
        let _ = unsafe { driver::set_limit(CU_LIMIT_MAX_L2_FETCH_GRANULARITY, SECTOR_BYTES) };
        Ok(Self { ordinal, name, total_bytes, limits, has_pools, context })
    }
}
