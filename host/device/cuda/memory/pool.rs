//! The driver's stream-ordered pool.

use cust::sys::CUmemPool_attribute::{
    CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT,
    CU_MEMPOOL_ATTR_USED_MEM_CURRENT, CU_MEMPOOL_ATTR_USED_MEM_HIGH,
};
use cust::sys::{
    CUmemAllocationHandleType, CUmemAllocationType, CUmemLocation, CUmemLocationType,
    CUmemPoolProps, CUmemoryPool,
};

use super::Allocator;
use crate::device::cuda::driver::{self, Handle, output};
use crate::device::cuda::stream::Stream;
use crate::{MemoryUse, Result};

/// A pool of our own, so that its settings do not change the program's other CUDA code.
pub(super) struct Pool(Handle<CUmemoryPool>);

impl Pool {
    pub fn new(ordinal: u32) -> Result<Self> {
        let properties = CUmemPoolProps {
            allocType: CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED,
            handleTypes: CUmemAllocationHandleType::CU_MEM_HANDLE_TYPE_NONE,
            location: CUmemLocation {
                type_: CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE,
                id: ordinal as i32,
            },
            win32SecurityAttributes: std::ptr::null_mut(),
            reserved: [0; 64],
        };
        // SAFETY: the properties and the threshold outlive the calls.
        unsafe {
            let pool =
                Self(Handle(output(|pool| driver::create_pool(pool, &raw const properties))?));
            // By default it would give its memory back at every wait.
            driver::set_pool_attribute(pool.0.0, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &u64::MAX)?;
            Ok(pool)
        }
    }
}

impl Allocator for Pool {
    fn try_allocate(&self, bytes: usize, stream: &Stream) -> Result<u64> {
        // SAFETY: the pool and the stream are live.
        output(|address| unsafe { driver::allocate(address, bytes, self.0.0, stream.raw()) })
    }

    unsafe fn free(&self, address: u64, stream: &Stream) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { driver::free(address, stream.raw()) }
    }

    fn empty(&self, stream: &Stream) -> Result<()> {
        stream.wait()?;
        // SAFETY: the pool is live.
        unsafe { driver::trim_pool(self.0.0, 0) }
    }

    fn memory(&self) -> Result<MemoryUse> {
        // SAFETY: the pool is live, and each of these attributes is a `u64`.
        unsafe {
            let read = |attribute| {
                output(|value| driver::get_pool_attribute(self.0.0, attribute, value))
                    .map(|bytes| bytes as usize)
            };
            let in_use = read(CU_MEMPOOL_ATTR_USED_MEM_CURRENT)?;
            let peak = read(CU_MEMPOOL_ATTR_USED_MEM_HIGH)?.max(in_use);
            Ok(MemoryUse {
                in_use,
                peak,
                reserved: read(CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT)?,
                total: None,
            })
        }
    }

    fn reset_peak(&self) -> Result<()> {
        // SAFETY: the pool is live, and this attribute is a `u64`.
        unsafe { driver::set_pool_attribute(self.0.0, CU_MEMPOOL_ATTR_USED_MEM_HIGH, &0) }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // SAFETY: the pool is live, and not used again.
        let _ = unsafe { driver::destroy_pool(self.0.0) };
    }
}
