//! An NVIDIA GPU as a back end: one stream, one pool, and kernels loaded on first use.

mod card;
mod context;
mod driver;
mod fault;
mod function;
mod functions;
mod graph;
mod memory;
mod overlap;
mod panics;
mod sharing;
mod staging;
mod stream;
mod variant;

use std::ffi::c_void;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, ptr};

use card::Card;
pub(super) use card::count;
use context::Entered;
use cust::sys::CUevent_flags::CU_EVENT_DEFAULT;
use fault::Faults;
use function::Function;
use functions::Functions;
use graph::Chain;
use memory::Allocator;
use panics::Panics;
use staging::Staging;
use stream::{Event, Stream};
use warpmat_kernels::closure::Report;
use warpmat_std::launcher::{Entry, MAX_PARAMETERS};

use super::backend::{Arguments, Backend, Code, Graph, Launch, Step, StepRef};
use super::open::Restrictions;
use super::{Limits, MemoryUse};
use crate::{Error, Result};

/// The fields are dropped in this order, the context last.
pub(super) struct Cuda {
    functions: Functions,
    faults: Faults,
    panics: Panics,
    staging: Staging,
    allocator: Allocator,
    stream: Stream,
    /// Keeps the context current while the fields above are dropped.
    closing: Option<Entered>,
    card: Card,
}

impl Cuda {
    pub fn open(ordinal: u32, restrictions: Restrictions) -> Result<Self> {
        let card = Card::open(ordinal, restrictions)?;
        let _entered = card.context.enter()?;
        let (allocator, stream) = (Allocator::new(&card)?, Stream::new()?);
        let (functions, faults) = (Functions::new(card.limits.arch), Faults::default());
        Ok(Self {
            functions,
            faults,
            panics: Panics::default(),
            staging: Staging::default(),
            allocator,
            stream,
            closing: None,
            card,
        })
    }

    /// Makes driver calls, in this card's context.
    fn enter<T>(&self, calls: impl FnOnce() -> Result<T>) -> Result<T> {
        (self.card.context.enter())
            .and_then(|_entered| calls())
            .map_err(|error| self.faults.explain(error, &self.panics, self))
    }

    /// Makes calls that wait, and then tells of a closure that has panicked.
    fn wait<T>(&self, calls: impl FnOnce() -> Result<T>) -> Result<T> {
        let value = self.enter(calls)?;
        self.panics
            .take()
            .map_or(Ok(value), |closure| Err(Error::Panic { closure: closure.to_owned() }))
    }

    fn function(&self, code: Code, launch: Launch) -> Result<Arc<Function>> {
        self.functions.get_or_load(code, launch.variant, |name, ptx, may_panic| {
            let surviving =
                code.entry().and_then(|entry| panics::with_reports(name, ptx, entry.on_panic));
            let ptx = surviving.as_deref().unwrap_or(ptx);
            let reporting = may_panic.then(|| fault::with_reports(ptx)).flatten();
            let ptx = reporting.as_deref().unwrap_or(ptx);
            let may_overlap = code.entry().is_some() && self.limits().arch >= overlap::SINCE;
            let waiting = may_overlap.then(|| overlap::with_wait(ptx)).flatten();
            let function = Function::load(name, waiting.as_deref().unwrap_or(ptx), self.limits())?
                .starting_early_if(waiting.is_some());
            if reporting.is_some() {
                self.faults.watch(
                    code.entry().map_or(name, |entry| entry.name),
                    &function,
                    &self.stream,
                )?;
            }
            Ok(function)
        })
    }
}

/// Where each argument lies, as the driver takes them.
fn places(code: Code, arguments: &dyn Arguments) -> [*const (); MAX_PARAMETERS] {
    let (mut places, mut count) = ([ptr::null(); MAX_PARAMETERS], 0);
    arguments.for_each(code.entry().map_or(0, |entry| entry.slices), &mut |place| {
        places[count] = place;
        count += 1;
    });
    places
}

impl Drop for Cuda {
    fn drop(&mut self) {
        self.closing = self.card.context.enter().ok();
        let _ = self.allocator.empty(&self.stream);
    }
}

impl fmt::Display for Cuda {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Card { ordinal, name, limits, .. } = &self.card;
        write!(f, "cuda:{ordinal} ({name}, sm_{} kernels)", limits.arch)
    }
}

impl Backend for Cuda {
    fn is_simulator(&self) -> bool {
        false
    }

    fn limits(&self) -> Limits {
        self.card.limits
    }

    fn raw_stream(&self) -> Option<*mut c_void> {
        // On a spoilt card this fails, as will the caller's own calls.
        let _ = self.card.context.make_current();
        Some(self.stream.raw().cast())
    }

    fn allocate(&self, bytes: usize) -> Result<u64> {
        let address = if bytes < self.card.total_bytes {
            self.enter(|| self.allocator.allocate(bytes, &self.stream))?
        } else {
            None
        };
        address.ok_or_else(|| Error::OutOfMemory { device: self.to_string(), bytes })
    }

    unsafe fn free(&self, address: u64) {
        // SAFETY: as the caller promises. It fails only on a spoilt card, which the next wait reports.
        let _ = self.enter(|| unsafe { self.allocator.free(address, &self.stream) });
    }

    fn empty_pool(&self) -> Result<()> {
        self.wait(|| self.allocator.empty(&self.stream))
    }

    fn memory(&self) -> Result<MemoryUse> {
        let memory = self.enter(|| self.allocator.memory())?;
        Ok(MemoryUse { total: Some(self.card.total_bytes), ..memory })
    }

    fn reset_peak(&self) -> Result<()> {
        self.allocator.reset_peak();
        Ok(())
    }

    unsafe fn upload(&self, address: u64, bytes: &[u8]) -> Result<()> {
        // SAFETY: as the caller promises.
        self.enter(|| unsafe { self.staging.upload(&self.card, &self.stream, address, bytes) })
    }

    unsafe fn download(&self, address: u64, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: as the caller promises.
        self.wait(|| unsafe { self.staging.download(&self.card, &self.stream, address, bytes) })
    }

    unsafe fn run(&self, step: StepRef<'_>) -> Result<()> {
        let stream = self.stream.raw();
        // SAFETY: as the caller promises.
        self.enter(|| unsafe {
            match step {
                Step::Launch { code, launch, arguments } => {
                    self.function(code, launch)?.launch(launch, stream, &places(code, arguments))
                }
                Step::Fill { address, bytes, value } => driver::fill(address, value, bytes, stream),
                Step::Copy { to, from, bytes } => driver::copy(to, from, bytes, stream),
            }
        })
    }

    unsafe fn graph(&self, steps: &[StepRef<'_>]) -> Result<Option<Box<dyn Graph>>> {
        self.enter(|| {
            let mut chain = Chain::new(&self.card)?;
            // SAFETY: as the caller promises, and kernels stay loaded as long as `self` lives.
            steps.iter().try_for_each(|&step| unsafe {
                match step {
                    Step::Launch { code, launch, arguments } => chain.launch(
                        &*self.function(code, launch)?,
                        launch,
                        &places(code, arguments),
                    ),
                    Step::Fill { address, bytes, value } => chain.fill(address, bytes, value),
                    Step::Copy { to, from, bytes } => chain.copy(to, from, bytes),
                }
            })?;
            Ok(Some(Box::new(chain.finish(&self.stream)?) as _))
        })
    }

    fn report_for(&self, entry: &'static Entry) -> Result<Report> {
        self.enter(|| self.panics.report_for(entry))
    }

    fn resident_blocks(&self, code: Code, launch: Launch) -> Result<usize> {
        self.enter(|| {
            Ok(self.function(code, launch)?.blocks_per_multiprocessor(launch)?
                * self.card.limits.multiprocessors)
        })
    }

    fn synchronize(&self) -> Result<()> {
        self.wait(|| self.stream.wait())
    }

    fn time(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<Duration> {
        let (start, end) = self.enter(|| {
            let (start, end) = (Event::new(CU_EVENT_DEFAULT)?, Event::new(CU_EVENT_DEFAULT)?);
            start.record(&self.stream).map(|()| (start, end))
        })?;
        let worked = work();
        // The events are moved in, to be destroyed in their context.
        self.wait(move || {
            worked?;
            end.record(&self.stream)?;
            end.wait()?;
            end.since(&start)
        })
    }
}
