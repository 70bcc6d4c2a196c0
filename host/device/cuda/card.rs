//! Finds a GPU, and reads what it can do.

use cust::context::Context;
use cust::device::{Device, DeviceAttribute};
use cust::sys::CUlimit::CU_LIMIT_MAX_L2_FETCH_GRANULARITY;

use super::driver;
use crate::device::Limits;
use crate::{Error, Result};

/// The least that the L2 cache can fetch. By default it fetches more, which scattered reads waste.
const SECTOR_BYTES: usize = 32;

pub fn count() -> Result<u32> {
    // SAFETY: these may be called at any time.
    match unsafe {
        driver::init(0).and_then(|()| driver::output(|count| driver::count_gpus(count)))
    } {
        Err(Error::Driver { code: driver::NO_GPU, .. }) => Ok(0),
        other => other,
    }
}

pub(super) struct Card {
    pub ordinal: u32,
    pub name: String,
    pub total_bytes: usize,
    pub limits: Limits,
    pub context: Context,
}

impl Card {
    pub fn open(ordinal: u32, forced_arch: Option<u32>) -> Result<Self> {
        Self::find(ordinal, forced_arch).map_err(|problem| Error::NoDevice {
            device: format!("cuda:{ordinal}"),
            problem: problem.to_string(),
        })
    }

    fn find(ordinal: u32, forced_arch: Option<u32>) -> Result<Self, Box<dyn std::error::Error>> {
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
        let device = Device::get_device(ordinal)?;
        let attribute = |attribute| device.get_attribute(attribute).map(|value| value as usize);
        let (major, minor) = (
            attribute(DeviceAttribute::ComputeCapabilityMajor)?,
            attribute(DeviceAttribute::ComputeCapabilityMinor)?,
        );
        let capability = (10 * major + minor) as u32;
        let arch = forced_arch.unwrap_or(if capability >= 90 { 90 } else { 75 });
        if capability < arch {
            return Err(format!("its compute capability is {major}.{minor}, and these kernels need sm_{arch}; use a newer card, or the simulator").into());
        }
        // Kernels for old cards get no more than those have, so that a new card tests them truly.
        let shared_bytes = match arch {
            75 => Limits::SM_75_SHARED_BYTES,
            // The driver keeps 1 KiB of each multiprocessor's for every block.
            _ => attribute(DeviceAttribute::MaxSharedMemoryPerMultiprocessor)? - 1024,
        };
        let limits = Limits {
            arch,
            multiprocessors: attribute(DeviceAttribute::MultiprocessorCount)?,
            shared_bytes,
            f64_tensor_cores: arch == 90 && matches!(capability, 90 | 100),
            warp_groups: arch == 90
                && capability == 90
                && cust::CudaApiVersion::get()?.major() >= 12,
        };
        let context = Context::new(device)?;
        // SAFETY: the context is now current. It is only a hint, which a driver may refuse.
        let _ = unsafe { driver::set_limit(CU_LIMIT_MAX_L2_FETCH_GRANULARITY, SECTOR_BYTES) };
        Ok(Self {
            ordinal,
            name: device.name()?,
            total_bytes: device.total_memory()?,
            limits,
            context,
        })
    }

    /// Makes the card's context this thread's, as every driver call needs.
    pub fn enter(&self) -> Result<()> {
        // SAFETY: the context lives as long as `self`.
        unsafe { driver::set_context(self.context.as_raw()) }
    }
}
