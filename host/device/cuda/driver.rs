//! The driver's calls, on the types of `cust`.
//!
//! `cust` folds many result codes into one, and its enum cannot hold those newer than CUDA 11.4.
//! So these are declared again with a plain number as their result, and return a [`Result`].

use std::ffi::{CStr, c_char, c_void};

use cust::sys::*;

use crate::{Error, Result};

pub const INVALID_VALUE: u32 = 1;
pub const OUT_OF_MEMORY: u32 = 2;
pub const BUSY: u32 = 46;
pub const NO_GPU: u32 = 100;

/// A handle that the driver lets any thread use.
#[derive(Clone, Copy)]
pub struct Handle<T>(pub T);

// SAFETY: the driver API is thread-safe.
unsafe impl<T> Send for Handle<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Handle<T> {}

/// `CUlaunchAttribute`, which is newer than `cust`.
#[repr(C)]
pub struct LaunchAttribute {
    id: u32,
    value: [u64; 8],
}

impl LaunchAttribute {
    pub const COOPERATIVE: Self = Self::on(2);
    /// The driver's name for it is programmatic stream serialization.
    pub const EARLY_START: Self = Self::on(6);

    const fn on(id: u32) -> Self {
        Self { id, value: [1, 0, 0, 0, 0, 0, 0, 0] }
    }
}

/// `CUlaunchConfig`, likewise.
#[repr(C)]
pub struct LaunchConfig {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
    pub stream: CUstream,
    pub attributes: *const LaunchAttribute,
    pub attribute_count: u32,
}

/// Makes a call that writes its result through a pointer.
pub fn output<T>(call: impl FnOnce(*mut T) -> Result<()>) -> Result<T> {
    let mut value = std::mem::MaybeUninit::uninit();
    // SAFETY: the driver writes the value whenever the call succeeds.
    call(value.as_mut_ptr()).map(|()| unsafe { value.assume_init() })
}

fn check(call: &'static str, code: u32) -> Result<()> {
    unsafe extern "C" {
        fn cuGetErrorString(code: u32, text: *mut *const c_char) -> u32;
    }
    if code == 0 {
        return Ok(());
    }
    let mut text = std::ptr::null();
    // SAFETY: the driver leaves the pointer null, or points it at a static string.
    let known = unsafe {
        (cuGetErrorString(code, &raw mut text) == 0 && !text.is_null())
            .then(|| CStr::from_ptr(text))
    };
    Err(Error::Driver {
        call,
        code,
        message: known.unwrap_or(c"no description").to_string_lossy().into_owned(),
    })
}

macro_rules! calls {
    ($($name:ident = $symbol:ident($($argument:ident: $type:ty),*);)*) => {$(
        /// # Safety
        /// The arguments must keep the driver's rules for this call.
        #[allow(clippy::too_many_arguments)]
        pub unsafe fn $name($($argument: $type),*) -> Result<()> {
            unsafe extern "C" {
                fn $symbol($($argument: $type),*) -> u32;
            }
            // SAFETY: the caller keeps the driver's rules for this call.
            check(stringify!($symbol), unsafe { $symbol($($argument),*) })
        }
    )*};
}

calls! {
    init = cuInit(flags: u32);
    count_gpus = cuDeviceGetCount(count: *mut u32);
    get_version = cuDriverGetVersion(version: *mut u32);
    get_gpu = cuDeviceGet(device: *mut CUdevice, ordinal: u32);
    get_name = cuDeviceGetName(name: *mut u8, bytes: u32, device: CUdevice);
    get_total_memory = cuDeviceTotalMem_v2(bytes: *mut usize, device: CUdevice);
    get_attribute = cuDeviceGetAttribute(value: *mut u32, attribute: CUdevice_attribute, device: CUdevice);

    retain_context = cuDevicePrimaryCtxRetain(context: *mut CUcontext, device: CUdevice);
    release_context = cuDevicePrimaryCtxRelease_v2(device: CUdevice);
    push_context = cuCtxPushCurrent_v2(context: CUcontext);
    pop_context = cuCtxPopCurrent_v2(context: *mut CUcontext);
    set_context = cuCtxSetCurrent(context: CUcontext);
    wait_for_context = cuCtxSynchronize();
    get_limit = cuCtxGetLimit(value: *mut usize, limit: CUlimit);
    set_limit = cuCtxSetLimit(limit: CUlimit, value: usize);

    create_stream = cuStreamCreate(stream: *mut CUstream, flags: u32);
    wait_for_stream = cuStreamSynchronize(stream: CUstream);
    queue_wait_for_event = cuStreamWaitEvent(stream: CUstream, event: CUevent, flags: u32);
    destroy_stream = cuStreamDestroy_v2(stream: CUstream);

    create_event = cuEventCreate(event: *mut CUevent, flags: u32);
    record_event = cuEventRecord(event: CUevent, stream: CUstream);
    wait_for_event = cuEventSynchronize(event: CUevent);
    time_between = cuEventElapsedTime(milliseconds: *mut f32, start: CUevent, end: CUevent);
    destroy_event = cuEventDestroy_v2(event: CUevent);

    create_pool = cuMemPoolCreate(pool: *mut CUmemoryPool, properties: *const CUmemPoolProps);
    set_pool_attribute = cuMemPoolSetAttribute(pool: CUmemoryPool, attribute: CUmemPool_attribute, value: *const u64);
    get_pool_attribute = cuMemPoolGetAttribute(pool: CUmemoryPool, attribute: CUmemPool_attribute, value: *mut u64);
    trim_pool = cuMemPoolTrimTo(pool: CUmemoryPool, bytes_to_keep: usize);
    destroy_pool = cuMemPoolDestroy(pool: CUmemoryPool);
    allocate = cuMemAllocFromPoolAsync(address: *mut u64, bytes: usize, pool: CUmemoryPool, stream: CUstream);
    free = cuMemFreeAsync(address: u64, stream: CUstream);
    allocate_at_once = cuMemAlloc_v2(address: *mut u64, bytes: usize);
    free_at_once = cuMemFree_v2(address: u64);
    get_pointer_attribute = cuPointerGetAttribute(value: *mut c_void, attribute: CUpointer_attribute, address: u64);
    allocate_pinned = cuMemHostAlloc(start: *mut *mut u8, bytes: usize, flags: u32);
    free_pinned = cuMemFreeHost(start: *mut u8);

    fill = cuMemsetD8Async(address: u64, value: u8, bytes: usize, stream: CUstream);
    copy = cuMemcpyDtoDAsync_v2(to: u64, from: u64, bytes: usize, stream: CUstream);
    upload = cuMemcpyHtoDAsync_v2(address: u64, source: *const u8, bytes: usize, stream: CUstream);
    download = cuMemcpyDtoHAsync_v2(target: *mut u8, address: u64, bytes: usize, stream: CUstream);

    create_graph = cuGraphCreate(graph: *mut CUgraph, flags: u32);
    add_launch = cuGraphAddKernelNode(node: *mut CUgraphNode, graph: CUgraph, after: *const CUgraphNode, count: usize, launch: *const CUDA_KERNEL_NODE_PARAMS);
    set_launch_attribute = cuGraphKernelNodeSetAttribute(node: CUgraphNode, attribute: CUkernelNodeAttrID, value: *const [u64; 8]);
    add_fill = cuGraphAddMemsetNode(node: *mut CUgraphNode, graph: CUgraph, after: *const CUgraphNode, count: usize, fill: *const CUDA_MEMSET_NODE_PARAMS, context: CUcontext);
    add_copy = cuGraphAddMemcpyNode(node: *mut CUgraphNode, graph: CUgraph, after: *const CUgraphNode, count: usize, copy: *const CUDA_MEMCPY3D, context: CUcontext);
    instantiate_graph = cuGraphInstantiateWithFlags(executable: *mut CUgraphExec, graph: CUgraph, flags: u64);
    destroy_graph = cuGraphDestroy(graph: CUgraph);
    launch_graph = cuGraphLaunch(executable: CUgraphExec, stream: CUstream);
    destroy_executable = cuGraphExecDestroy(executable: CUgraphExec);

    load_module = cuModuleLoadDataEx(module: *mut CUmodule, ptx: *const c_char, options: u32, names: *const CUjit_option, values: *mut *mut c_void);
    find_function = cuModuleGetFunction(function: *mut CUfunction, module: CUmodule, name: *const c_char);
    find_variable = cuModuleGetGlobal_v2(address: *mut u64, bytes: *mut usize, module: CUmodule, name: *const c_char);
    unload_module = cuModuleUnload(module: CUmodule);
    get_function_attribute = cuFuncGetAttribute(value: *mut i32, attribute: CUfunction_attribute, function: CUfunction);
    set_function_attribute = cuFuncSetAttribute(function: CUfunction, attribute: CUfunction_attribute, value: i32);
    blocks_per_multiprocessor = cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks: *mut i32, function: CUfunction, threads: i32, shared_bytes: usize);
    launch = cuLaunchKernelEx(config: *const LaunchConfig, function: CUfunction, arguments: *const *const (), extra: *const ());
}
