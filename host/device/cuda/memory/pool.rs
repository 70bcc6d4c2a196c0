//! The driver's stream-ordered pool.

use cust::sys::CUmemPool_attribute::{
    CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT,
};
use cust::sys::{
    CUmemAllocationHandleType, CUmemAllocationType, CUmemLocation, CUmemLocationType,
    CUmemPoolProps, CUmemoryPool,
};

use crate::Result;
use crate::device::cuda::driver::{self, Handle, output};
use crate::device::cuda::stream::Stream;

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

    pub fn allocate(&self, bytes: usize, stream: &Stream) -> Result<u64> {
        // SAFETY: the pool and the stream are live.
        output(|address| unsafe { driver::allocate(address, bytes, self.0.0, stream.raw()) })
    }

    /// Waits, and gives what has been freed back to the system.
    pub fn trim(&self, stream: &Stream) -> Result<()> {
        stream.wait()?;
        // SAFETY: the pool is live.
        unsafe { driver::trim_pool(self.0.0, 0) }
    }

    pub fn reserved(&self) -> Result<usize> {
        // SAFETY: the pool is live, and this attribute is a `u64`.
        let read = |bytes| unsafe {
            driver::get_pool_attribute(self.0.0, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, bytes)
        };
        output(read).map(|bytes| bytes as usize)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // SAFETY: the pool is live, and not used again.
        let _ = unsafe { driver::destroy_pool(self.0.0) };
    }
}
