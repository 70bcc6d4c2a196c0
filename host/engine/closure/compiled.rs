//! A program, as the host holds it.

use std::any::{TypeId, type_name};

use warpmat_kernels::closure::{Facts, Launch, Options, Program, Variant, conjured};
use warpmat_std::launcher::{Entry, Kernel};

use super::Bound;
use crate::device::Grid;
use crate::{Device, Error, Result};

/// A closure with parameters `P`, in the algorithm that takes such a `Plan`.
pub struct Compiled<P, Plan> {
    kernel: Kernel<(Launch<P, Plan>,)>,
    facts: fn(Options) -> Facts,
    fingerprint: u32,
}

impl<P: Copy + Send + Sync + 'static, Plan: Copy + Send + Sync + 'static> Compiled<P, Plan> {
    /// The entry must hold the PTX of this program, if any. Only `gpu!` may call it.
    pub fn new<G: Program<Launch = Launch<P, Plan>>>(entry: &'static Entry, _: G) -> Self {
        // SAFETY: the caller of a `Simulate` passes a launch that is as planned.
        let simulate =
            |launch: *const ()| unsafe { conjured::<G>().run(&(*launch.cast::<(G::Launch,)>()).0) };
        Self {
            kernel: Kernel::of_closure(entry, simulate),
            facts: G::facts,
            fingerprint: G::FINGERPRINT,
        }
    }

    /// Refuses a closure that does not return a `T`, in every build of it.
    pub(super) fn facts<T: 'static>(&self, device: &Device, options: Options) -> Result<Facts> {
        let (facts, entry) = ((self.facts)(options), Device::entry_of(self.kernel)?);
        let problem = if facts.result != TypeId::of::<T>() {
            format!("by itself it does not return `{}`: give it a return type", type_name::<T>())
        } else if !device.is_simulator() && !entry.has_fingerprint(self.fingerprint) {
            "one of its types has another size on the GPU, as a crate's features or `cfg` differ there".to_owned()
        } else {
            return Ok(facts);
        };
        Err(Error::Launch { kernel: entry.name.to_owned(), problem })
    }

    /// Whether some threads may stop early, and leave their results unwritten.
    pub(super) fn may_panic(&self, device: &Device) -> bool {
        device.is_simulator() || self.kernel.entry().is_ok_and(Entry::may_panic)
    }

    /// # Safety
    /// The variant, the plan and the grid must be those of these arguments and of the program's facts.
    pub(super) unsafe fn launch(
        &self,
        bound: &Bound<'_, P>,
        grid: Grid,
        variant: Variant,
        plan: Plan,
    ) -> Result<()> {
        let report = bound.device.report_for(Device::entry_of(self.kernel)?)?;
        let launch = Launch { report, variant, parameters: bound.parameters, plan };
        // SAFETY: as the caller promises.
        unsafe { bound.device.launch(self.kernel, grid.knowing(variant.0), (launch,)) }
    }
}
