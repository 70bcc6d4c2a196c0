//! A kernel, compiled from its PTX by the driver and ready to launch.

use std::ffi::{CStr, CString, c_void};

use cust::sys::CUfunction_attribute::{
    CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
};
use cust::sys::CUjit_option::{
    CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_OPTIMIZATION_LEVEL,
};
use cust::sys::CUlimit::CU_LIMIT_STACK_SIZE;
use cust::sys::{CUfunction, CUmodule, CUstream};

use super::driver::{self, Handle, LaunchAttribute, LaunchConfig, output};
use crate::device::Limits;
use crate::device::backend::Launch;
use crate::{Error, Result};

const LOG_BYTES: usize = 4096;
const PTX_TOO_NEW: u32 = 222;
/// Enough for each thread to format a float.
const PRINT_STACK_BYTES: usize = 8 << 10;

fn reserve_stack(bytes: usize) -> Result<()> {
    // SAFETY: limits may be read and set at any time.
    unsafe {
        let reserved = output(|value| driver::get_limit(value, CU_LIMIT_STACK_SIZE))?;
        driver::set_limit(CU_LIMIT_STACK_SIZE, reserved.max(bytes))
    }
}

struct Module(Handle<CUmodule>);

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: the module is live, and its function goes with it.
        let _ = unsafe { driver::unload_module(self.0.0) };
    }
}

pub(super) struct Function {
    raw: Handle<CUfunction>,
    module: Module,
    starts_early: bool,
}

impl Function {
    pub fn load(name: &str, ptx: &str, limits: Limits) -> Result<Self> {
        let refuse = |problem| Error::Launch { kernel: name.to_owned(), problem };
        let c_string = |text: &str| CString::new(text).map_err(|error| refuse(error.to_string()));
        // Formatting is much code, which takes the driver's optimiser very long, and it calls through
        // pointers, so the driver cannot tell how much stack it needs.
        let prints = ptx.contains("vprintf");
        if prints {
            reserve_stack(PRINT_STACK_BYTES)?;
        }
        let (entry, ptx, mut log) = (c_string(name)?, c_string(ptx)?, [0u8; LOG_BYTES]);
        let options = [
            CU_JIT_ERROR_LOG_BUFFER,
            CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
            CU_JIT_OPTIMIZATION_LEVEL,
        ];
        let count = if prints { 3 } else { 2 };
        let mut values =
            [log.as_mut_ptr().cast(), (LOG_BYTES - 1) as *mut c_void, std::ptr::null_mut()];
        // SAFETY: the text, the options and the log outlive the call.
        let loaded = output(|module| unsafe {
            driver::load_module(module, ptx.as_ptr(), count, options.as_ptr(), values.as_mut_ptr())
        });
        let log = CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy();
        let module = Module(Handle(loaded.map_err(|error| match error {
            Error::Driver { code: PTX_TOO_NEW, .. } => {
                refuse("its PTX is too new for the NVIDIA driver; install 520 or later".to_owned())
            }
            error if !log.is_empty() => refuse(format!("{error}\n{log}")),
            error => error,
        })?));
        // SAFETY: the module and then its function are live.
        unsafe {
            let raw =
                output(|function| driver::find_function(function, module.0.0, entry.as_ptr()))
                    .map_err(|error| refuse(format!("its PTX has no such entry ({error})")))?;
            // More than 48 KiB of shared memory must be asked for.
            let declared = output(|bytes| {
                driver::get_function_attribute(bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, raw)
            })?;
            driver::set_function_attribute(
                raw,
                CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                limits.shared_bytes as i32 - declared,
            )?;
            Ok(Self { raw: Handle(raw), module, starts_early: false })
        }
    }

    /// For a kernel that [waits](super::overlap) for the one before it.
    pub fn starting_early_if(self, starts_early: bool) -> Self {
        Self { starts_early, ..self }
    }

    pub fn raw(&self) -> CUfunction {
        self.raw.0
    }

    /// The address of one of its module's variables.
    pub fn variable(&self, name: &CStr) -> Result<u64> {
        // SAFETY: the module is live, and the size need not be asked for.
        output(|address| unsafe {
            driver::find_variable(address, std::ptr::null_mut(), self.module.0.0, name.as_ptr())
        })
    }

    pub fn blocks_per_multiprocessor(&self, launch: Launch) -> Result<usize> {
        let (threads, shared_bytes) =
            (launch.block.iter().product::<u32>() as i32, launch.shared_bytes as usize);
        // SAFETY: the function is live.
        output(|blocks| unsafe {
            driver::blocks_per_multiprocessor(blocks, self.raw.0, threads, shared_bytes)
        })
        .map(|blocks| blocks as usize)
    }

    /// # Safety
    /// `arguments` point to one value for each parameter, and keep the kernel's contract.
    pub unsafe fn launch(
        &self,
        launch: Launch,
        stream: CUstream,
        arguments: &[*const ()],
    ) -> Result<()> {
        let Launch { grid, block, shared_bytes, cooperative, .. } = launch;
        let attribute =
            if cooperative { LaunchAttribute::COOPERATIVE } else { LaunchAttribute::EARLY_START };
        let (attributes, attribute_count) =
            (&raw const attribute, (cooperative || self.starts_early).into());
        let config =
            LaunchConfig { grid, block, shared_bytes, stream, attributes, attribute_count };
        // SAFETY: as the caller promises.
        unsafe {
            driver::launch(&raw const config, self.raw.0, arguments.as_ptr(), std::ptr::null())
        }
    }
}
