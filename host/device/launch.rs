//! Typed launches.

use std::sync::Arc;

use warpmat_kernels::closure::Report;
use warpmat_std::launcher::{Entry, Kernel, Parameters};

use super::Device;
use super::backend::{Arguments, Code, Launch, Step};
use crate::{Error, Result};

const MAX_BLOCKS: [usize; 3] = [i32::MAX as usize, 65535, 65535];
const MAX_THREADS: [usize; 3] = [1024, 1024, 64];

/// The blocks of a launch. A number alone is a one-dimensional grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    blocks: [usize; 3],
    threads: Option<[usize; 3]>,
    shared_bytes: usize,
    cooperative: bool,
    variant: Option<u64>,
    /// Whether the kernel takes fewer threads than it is compiled for.
    may_be_smaller: bool,
}

impl From<usize> for Grid {
    fn from(blocks: usize) -> Self {
        Self::new([blocks, 1, 1])
    }
}

impl Grid {
    /// This many blocks along x, y and z: at most 2^31 - 1, 65535 and 65535. With none, nothing runs.
    pub fn new(blocks: [usize; 3]) -> Self {
        let (threads, variant) = (None, None);
        Self {
            blocks,
            threads,
            shared_bytes: 0,
            cooperative: false,
            variant,
            may_be_smaller: false,
        }
    }

    /// The threads of a block along x, y and z, at most 1024 in all. The default is the kernel's
    /// `threads`, along x.
    #[must_use]
    pub fn threads(self, threads: [usize; 3]) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Gives each block this much dynamic shared memory.
    #[must_use]
    pub fn shared_bytes(self, shared_bytes: usize) -> Self {
        Self { shared_bytes, ..self }
    }

    /// Runs all blocks at once, so that they may wait for each other. They must all fit.
    #[must_use]
    pub fn cooperative(self) -> Self {
        Self { cooperative: true, ..self }
    }

    /// For a kernel that takes blocks of any size up to its own.
    pub(crate) fn of_blocks(blocks: usize, threads: u32) -> Self {
        Self { may_be_smaller: true, ..Self::from(blocks).threads([threads as usize, 1, 1]) }
    }

    /// For a kernel that has [variants](warpmat_kernels::closure::Variant).
    pub(crate) fn knowing(self, variant: u64) -> Self {
        Self { variant: Some(variant), ..self }
    }

    fn validate(self, code: Code, device: &Device) -> Result<Launch> {
        let Self { blocks, shared_bytes, cooperative, variant, .. } = self;
        let refuse = |problem: String| Err(code.refusal(problem));
        let compiled_for = code.entry().and_then(|entry| entry.threads).map(|it| it as usize);
        let within = |sizes: [usize; 3], limits: [usize; 3]| {
            sizes.iter().zip(limits).all(|(&size, limit)| size <= limit)
        };
        let Some(threads) = self.threads.or(compiled_for.map(|threads| [threads, 1, 1])) else {
            return refuse("it names no block size: give one with `Grid::threads`".to_owned());
        };
        let allowed = compiled_for
            .map_or(1..=MAX_THREADS[0], |most| if self.may_be_smaller { 1 } else { most }..=most);
        let shared_limit = device.limits().shared_bytes;
        if !within(threads, MAX_THREADS) || !allowed.contains(&threads.iter().product()) {
            refuse(format!(
                "a block of {threads:?} threads does not fit {MAX_THREADS:?} with {allowed:?} in all"
            ))
        } else if !within(blocks, MAX_BLOCKS) {
            refuse(format!("a grid of {blocks:?} blocks is past the limit of {MAX_BLOCKS:?}"))
        } else if shared_bytes > shared_limit {
            refuse(format!(
                "{shared_bytes} bytes of shared memory are past this device's limit of {shared_limit}"
            ))
        } else {
            let (grid, block) = (blocks.map(|n| n as u32), threads.map(|n| n as u32));
            Ok(Launch { grid, block, shared_bytes: shared_bytes as u32, cooperative, variant })
        }
    }
}

impl<P: Parameters> Arguments for P {
    fn tuple(&self) -> *const () {
        (&raw const *self).cast()
    }

    fn to_shared(&self) -> Arc<dyn Arguments> {
        Arc::new(*self)
    }

    fn for_each(&self, slices: u32, visit: &mut dyn FnMut(*const ())) {
        Parameters::for_each(self, slices, visit);
    }
}

impl Device {
    pub(crate) fn entry_of<P>(kernel: Kernel<P>) -> Result<&'static Entry> {
        kernel.entry().map_err(|instance| Error::Launch {
            kernel: instance.to_owned(),
            problem: "this instance is not compiled: add it to the `for` list of its `#[kernel]`"
                .to_owned(),
        })
    }

    fn code_of<P>(kernel: Kernel<P>) -> Result<Code> {
        Ok(Code::Rust(Self::entry_of(kernel)?, kernel.simulate()))
    }

    /// Whether the code that this device would run was built from the very kernel of `entry`.
    pub(crate) fn runs_as_written(&self, entry: &Entry) -> bool {
        self.is_simulator() || entry.agrees_with_ptx()
    }

    /// Where this thread's launch of a closure is to tell of a panic.
    pub(crate) fn report_for(&self, entry: &'static Entry) -> Result<Report> {
        if entry.may_panic() { self.backend().report_for(entry) } else { Ok(Report::default()) }
    }

    /// Queues a kernel.
    ///
    /// # Safety
    /// The grid and the arguments must keep the kernel's contract, with pointers into this device.
    pub(crate) unsafe fn launch<P: Parameters>(
        &self,
        kernel: Kernel<P>,
        grid: impl Into<Grid>,
        arguments: P,
    ) -> Result<()> {
        // SAFETY: the kernel's type says that these are its arguments; the caller vouches for them.
        unsafe { self.launch_code(Self::code_of(kernel)?, grid.into(), &arguments) }
    }

    /// # Safety
    /// As for [`launch`](Self::launch), and `arguments` must be of the kernel's types.
    pub(super) unsafe fn launch_code(
        &self,
        code: Code,
        grid: Grid,
        arguments: &dyn Arguments,
    ) -> Result<()> {
        let launch = grid.validate(code, self)?;
        if grid.blocks.contains(&0) {
            return Ok(());
        }
        // SAFETY: as the caller promises.
        unsafe { self.queue(Step::Launch { code, launch, arguments }) }
    }

    /// How many blocks of a kernel, each with this much dynamic shared memory, run at once on the
    /// whole device: the most that a cooperative launch may have.
    ///
    /// # Errors
    /// If the kernel does not name its `threads`, or cannot be loaded.
    pub fn resident_blocks<P>(&self, kernel: Kernel<P>, shared_bytes: usize) -> Result<usize> {
        let (code, grid) = (Self::code_of(kernel)?, Grid::from(1));
        self.backend().resident_blocks(code, grid.shared_bytes(shared_bytes).validate(code, self)?)
    }
}
