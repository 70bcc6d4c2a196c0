//! Working beside CUDA code from elsewhere.

use std::ffi::c_void;

use warpmat_std::launcher::Parameters;

use super::backend::Code;
use super::{Device, Grid};
use crate::Result;

impl Device {
    /// Launches the kernel `entry` of any PTX module, such as one from rust-cuda. Does not wait.
    ///
    /// `arguments` is a tuple with a value for each parameter in the PTX: for an array, its
    /// [`data`](crate::ArrayRef::data) or [`data_mut`](crate::ArrayRef::data_mut), and for a slice,
    /// that and its length. The module is compiled on first use and stays loaded, so its text must
    /// stay too: take it from `include_str!` or `String::leak`.
    ///
    /// # Errors
    /// On the simulator, if the PTX does not load or lacks `entry`, or if `grid` names no threads.
    ///
    /// # Safety
    /// The arguments must have the sizes of the kernel's parameters, and keep its contract as for
    /// [`run_grid`](Self::run_grid).
    pub unsafe fn run_ptx(
        &self,
        ptx: &'static str,
        entry: &'static str,
        grid: Grid,
        arguments: impl Parameters,
    ) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { self.launch_code(Code::Foreign { name: entry, ptx }, grid, &arguments) }
    }

    /// The `CUstream` that holds this device's queue, or `None` on the simulator.
    ///
    /// Work that you put on it runs in order with ours, and may use the pointers of arrays that
    /// live until it is queued; a recording does not see it. The stream lives as long as the device,
    /// and belongs to the GPU's primary context, which this call, and no other, leaves current on this
    /// thread. Opening the device has set that context's L2 fetch granularity to 32 bytes.
    pub fn raw_stream(&self) -> Option<*mut c_void> {
        self.backend().raw_stream()
    }
}
