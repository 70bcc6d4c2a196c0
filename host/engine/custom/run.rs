//! The calls that run a user's kernel.

use warpmat_std::__private::Output;
use warpmat_std::GlobalMut;
use warpmat_std::launcher::{Entry, Kernel, Parameters, SafeKernel, SafeParameters};

use super::Returned;
use crate::custom::argument::{Arguments, Call};
use crate::device::Grid;
use crate::error::ensure;
use crate::layout::Layout;
use crate::{Array, ArrayRef, Device, Error, Result, Shape, Storable};

/// Enough blocks on each multiprocessor to keep it busy.
const BUSY_BLOCKS: usize = 8;

impl Device {
    /// Calls a safe kernel once for each position of `shape`, and returns the array of what the
    /// calls return. Does not wait.
    ///
    /// # Errors
    /// If the kernel's position has another rank than `shape`, or a `&mut` argument has not one part
    /// for each position. If this instance is not in the kernel's `for` list or, on a GPU, the
    /// kernel's crate has not built it.
    ///
    /// If the kernel panics or indexes out of bounds, the simulator says where, and a `&mut` argument
    /// may be partly written. A GPU names the kernel at the next wait, and is of no use until the
    /// process restarts.
    ///
    /// ```
    /// #[warpmat_std::kernel]
    /// fn scale(i: usize, factor: f32, x: &[f32]) -> f32 {
    ///     factor * x[i]
    /// }
    ///
    /// let dev = warpmat::Device::simulator();
    /// let x = dev.vector(&[1.0, 2.0])?;
    /// assert_eq!(dev.run(scale::kernel(), [2], (3.0, &x))?.to_vec()?, [3.0, 6.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn run<T: Returned, P: SafeParameters<T>, S: Shape>(
        &self,
        kernel: SafeKernel<T, P>,
        shape: S,
        arguments: impl Arguments<P>,
    ) -> Result<T::All<S::Rank>> {
        let shape = shape.as_ref();
        // SAFETY: the memory has room for the result at each position, and the kernel writes them all.
        unsafe { T::collect(self, shape, |all| self.run_at("run", kernel, shape, arguments, all)) }
    }

    /// As [`run`](Self::run), over the shape of `output` and into it. Does not wait.
    ///
    /// # Errors
    /// As [`run`](Self::run).
    pub fn run_into<T: Storable, P: SafeParameters<T>, R>(
        &self,
        kernel: SafeKernel<T, P>,
        arguments: impl Arguments<P>,
        output: &mut ArrayRef<T, R>,
    ) -> Result<()> {
        const OP: &str = "run_into";
        self.require_same(OP, output.device())?;
        let (first, shape) = (output.data_mut(), output.shape());
        // SAFETY: either memory has room for the result at each position, and is no argument's.
        unsafe {
            if output.is_contiguous() {
                return self.run_at(OP, kernel, shape, arguments, first);
            }
            let mut staged: Array<T> = Array::uninit(OP, self, shape)?;
            self.run_at(OP, kernel, shape, arguments, staged.data_mut())?;
            output.any_rank_mut().copy_from(&staged)
        }
    }

    /// # Safety
    /// `results` must have room for one `T` a position, apart from every argument.
    unsafe fn run_at<T: Copy, P: SafeParameters<T>>(
        &self,
        op: &'static str,
        kernel: SafeKernel<T, P>,
        shape: &[usize],
        arguments: impl Arguments<P>,
        results: GlobalMut<T>,
    ) -> Result<()> {
        let (positions, entry) = (Layout::row_major(op, shape)?.size(), self.safe_entry(kernel)?);
        let (kernel, rank, tile) = kernel.parts();
        let shape = if rank.is_some() { shape } else { &[positions] };
        let rank = rank.unwrap_or(1);
        ensure!(
            rank == shape.len(),
            Shape,
            op,
            "kernel `{}` takes positions on {rank} axes, which shape {shape:?} does not have",
            entry.name
        );
        let threads = entry.threads.unwrap_or(0).max(1) as usize;
        let busy_blocks = BUSY_BLOCKS * self.limits().multiprocessors;
        let (output, blocks) = Output::plan(results, shape, tile, threads, busy_blocks);
        // SAFETY: the kernel is safe, and its launch is the planned one.
        Call::make(op, self, positions, arguments, |parameters| unsafe {
            self.launch(kernel, blocks, parameters.prepend(output))
        })
    }

    /// The kernel's entry, unless this device would run another kernel of the same name.
    pub(super) fn safe_entry<T, P: SafeParameters<T>>(
        &self,
        kernel: SafeKernel<T, P>,
    ) -> Result<&'static Entry> {
        let entry = Self::entry_of(kernel.parts().0)?;
        if self.runs_as_written(entry) {
            return Ok(entry);
        }
        Err(Error::Launch {
            kernel: entry.name.to_owned(),
            problem: "its PTX was built from another kernel of this name. The GPU's build has the \
                      default features and no `cfg(test)`: let no signature depend on either"
                .to_owned(),
        })
    }

    /// Calls an `unsafe` kernel once in each thread of `grid`. Does not wait.
    ///
    /// # Errors
    /// If the grid does not fit the kernel or the device. A kernel that was not built, and a fault,
    /// are reported as by [`run`](Self::run).
    ///
    /// # Safety
    /// With this grid and these arguments the kernel must stay in bounds and free of races, all
    /// threads must meet at its barriers, and a `bool` must stay 0 or 1. Its signature must be the
    /// same in the GPU's build, which has its crate's default features.
    pub unsafe fn run_grid<P: Parameters>(
        &self,
        kernel: Kernel<P>,
        grid: impl Into<Grid>,
        arguments: impl Arguments<P>,
    ) -> Result<()> {
        // SAFETY: as the caller promises.
        Call::make("run_grid", self, 0, arguments, |parameters| unsafe {
            self.launch(kernel, grid, parameters)
        })
    }
}
