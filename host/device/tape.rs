//! What a thread notes while it records: the steps that it queues, and every buffer that they use.

use std::cell::RefCell;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use super::backend::{Arguments, Backend, Step, StepRef};
use super::watch::Watch;
use super::{Buffer, Device};
use crate::{Error, Result};

pub(super) struct Tape {
    steps: Vec<Step<Arc<dyn Arguments>>>,
    /// By their ids.
    pub buffers: HashMap<u64, Buffer>,
    /// Those that were made while recording. Each replay writes them anew, so one that only the tape
    /// still holds can serve again.
    made: Vec<u64>,
    /// Whether an array from before, which the steps use, was dropped.
    pub has_lost_array: bool,
    pub watch: Arc<Watch>,
    pub device: Device,
}

thread_local! {
    static TAPE: RefCell<Option<Tape>> = const { RefCell::new(None) };
}

/// Puts back this thread's earlier tape, even if the work between fails or panics.
struct Restore(Option<Tape>);

impl Drop for Restore {
    fn drop(&mut self) {
        TAPE.replace(self.0.take());
    }
}

impl Tape {
    /// Runs `work`, and notes what it queues on `device`.
    pub fn of<T>(device: &Device, work: impl FnOnce() -> Result<T>) -> Result<(Self, T)> {
        if TAPE.with_borrow(Option::is_some) {
            return Err(Error::Recording {
                problem: "this thread cannot start another recording".to_owned(),
            });
        }
        let _restore = Restore(TAPE.replace(Some(Self {
            steps: Vec::new(),
            buffers: HashMap::new(),
            made: Vec::new(),
            has_lost_array: false,
            watch: Watch::new(),
            device: device.clone(),
        })));
        let value = work()?;
        Ok((TAPE.take().expect("only this call takes the tape out"), value))
    }

    pub fn steps(&self) -> impl ExactSizeIterator<Item = StepRef<'_>> {
        self.steps.iter().map(|step| step.map(Arc::as_ref))
    }

    pub fn keep(&mut self, id: u64, buffer: &Buffer) {
        if let Entry::Vacant(place) = self.buffers.entry(id) {
            place.insert(buffer.clone()).watchers().add(&self.watch);
        }
    }

    pub fn keep_as_made(&mut self, id: u64, buffer: &Buffer) {
        self.keep(id, buffer);
        self.made.push(id);
    }

    /// The smallest dropped buffer that has `bytes`, and not over twice as many.
    pub fn spare(&mut self, bytes: usize) -> Option<Buffer> {
        let fits = |id: &&u64| {
            self.buffers.get_mut(*id).is_some_and(|buffer| {
                buffer.is_only_handle()
                    && (bytes..=bytes.saturating_mul(2)).contains(&buffer.bytes())
            })
        };
        let fitting: Vec<&u64> = self.made.iter().filter(fits).collect();
        fitting.into_iter().map(|id| &self.buffers[id]).min_by_key(|it| it.bytes()).cloned()
    }

    pub fn has_made(&self, id: u64) -> bool {
        self.made.contains(&id)
    }

    pub fn note_dropped_array(&mut self, id: u64) {
        self.has_lost_array |= self.buffers.contains_key(&id) && !self.has_made(id);
    }
}

impl Device {
    /// Shows `note` this thread's tape, if it is recording this device.
    pub(super) fn with_tape<T>(&self, note: impl FnOnce(&mut Tape) -> T) -> Option<T> {
        let visit = |tape: &RefCell<Option<Tape>>| {
            tape.borrow_mut().as_mut().filter(|tape| tape.device == *self).map(note)
        };
        // A thread that is ending may use arrays after its tape is gone.
        TAPE.try_with(visit).ok().flatten()
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.with_tape(|_| ()).is_some()
    }

    /// Does `work` now and not in replays, so it may wait. It must use nothing that they write.
    pub(crate) fn unrecorded<T>(&self, work: impl FnOnce() -> T) -> T {
        let _restore = self.is_recording().then(|| Restore(TAPE.take()));
        work()
    }

    /// # Safety
    /// As [`Backend::run`].
    pub(super) unsafe fn queue(&self, step: StepRef<'_>) -> Result<()> {
        // SAFETY: as the caller promises.
        if let Err(error) = unsafe { self.backend().run(step) } {
            // The simulator goes on after a fault, and the launch that it stopped was counting.
            let _ = self.0.zero_counters();
            return Err(error);
        }
        self.with_tape(|tape| tape.steps.push(step.map(|arguments| arguments.to_shared())));
        Ok(())
    }

    /// The back end, for a call that waits, which no replay could do.
    pub(super) fn backend_to_wait(&self, call: &str) -> Result<&dyn Backend> {
        if self.is_recording() {
            return Err(Error::Recording {
                problem: format!(
                    "{call} would wait; use a `_deferred` form, or do it between replays"
                ),
            });
        }
        Ok(self.backend())
    }
}
