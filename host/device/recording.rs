//! Records a sequence of calls once, to replay it at little cost to the host.

use std::fmt;

use super::Device;
use super::backend::Graph;
use super::tape::Tape;
use crate::{Error, Result};

/// Calls that were recorded by [`Device::record`]. On a GPU it is a CUDA graph.
///
/// It keeps the memory of every array that those calls used. Temporaries share theirs, as they do
/// outside a recording. Arrays that you still hold can be read and written between replays.
pub struct Recording {
    /// Dropped before the tape, which keeps the device alive.
    graph: Option<Box<dyn Graph>>,
    tape: Tape,
}

impl Recording {
    /// Queues the recorded work again, on the same arrays. Does not wait.
    ///
    /// Host values, such as scalars, shapes and uploaded data, are those of the recording. Random
    /// draws advance. A replay may itself be recorded.
    ///
    /// It writes arrays that it does not borrow, as if they were `Cell`s, and like those they must
    /// stay with one thread. Across threads, use [`replay`](Self::replay).
    ///
    /// # Errors
    /// [`Recording`](Error::Recording) if this is not the thread that recorded, or another thread
    /// has used one of the arrays since, or a [borrow](Device::borrow_raw) of one has ended.
    pub fn try_replay(&self) -> Result<()> {
        self.keep_if_recording();
        // SAFETY: no other thread has begun a call on the arrays, or can while this is queued.
        self.tape.watch.if_alone(|| unsafe { self.queue() }).unwrap_or_else(|| {
            let problem = "`try_replay` needs the recording and its arrays to stay with the thread that \
                           made it; record again on this thread, or see `replay`";
            Err(Error::Recording { problem: problem.to_owned() })
        })
    }

    /// As [`try_replay`](Self::try_replay), from any thread and on arrays that threads share.
    ///
    /// # Errors
    /// [`Recording`](Error::Recording) if a [borrow](Device::borrow_raw) of one of the arrays has ended.
    ///
    /// # Safety
    /// A replay uses arrays that it does not borrow, so the caller must act as if it did. Until it
    /// returns, no other thread may be in a call or a replay that uses an array which the recording
    /// writes, or writes one which it reads: a sort, say, must find the same keys in each pass.
    pub unsafe fn replay(&self) -> Result<()> {
        self.keep_if_recording();
        // SAFETY: as the caller promises.
        unsafe { self.queue() }
    }

    fn keep_if_recording(&self) {
        if self.tape.device.is_recording() {
            self.tape.buffers.values().for_each(|buffer| _ = buffer.address());
        }
    }

    /// # Safety
    /// As [`replay`](Self::replay).
    unsafe fn queue(&self) -> Result<()> {
        if self.tape.watch.has_lost_memory() {
            let problem = "it uses memory that was borrowed from another library, and has gone back; \
                           record and replay within one borrow";
            return Err(Error::Recording { problem: problem.to_owned() });
        }
        let device = &self.tape.device;
        // SAFETY: these steps ran before, and the tape keeps their memory.
        unsafe {
            match &self.graph {
                Some(graph) if !device.is_recording() => graph.launch(),
                // On past a fault in a user's kernel, so that no array is left half made.
                _ => self.tape.steps().map(|step| device.queue(step)).fold(Ok(()), Result::and),
            }
        }
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "recording of {} steps on {}", self.tape.steps().len(), self.tape.device)
    }
}

impl Device {
    /// Runs `work` once, and records what it queues on this device from this thread. Returns the
    /// recording, and what `work` returned: each replay writes the arrays in that anew.
    ///
    /// A replay repeats the calls, not the Rust between them. So carry a value from one replay to the
    /// next by writing into its array. Moving arrays between variables, as `mem::swap` does, is no
    /// call: to go back and forth between two arrays, record both ways.
    ///
    /// # Errors
    /// Those of `work`, in which a call that would wait is an error: use the `_deferred` forms, and
    /// keep results on the device. [`Recording`](Error::Recording) if `work` drops an older array
    /// that it used, as `v = v.mul(2)?` does. Recordings do not nest.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut a = dev.vector(&[1, 10])?;
    /// let (double, ()) = dev.record(|| a.mul_in_place(2))?;
    /// double.try_replay()?;
    /// assert_eq!(a.to_vec()?, [4, 40]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn record<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<(Recording, T)> {
        let (tape, value) = Tape::of(self, work)?;
        if tape.has_lost_array {
            let problem = "an array from before was used and then replaced or dropped, so each replay \
                           would start from the old one; write into it with `copy_from` or an \
                           `_in_place` form, and borrow arrays rather than move them in";
            return Err(Error::Recording { problem: problem.to_owned() });
        }
        // SAFETY: these steps have just run, and the recording drops the graph before the device.
        let graph = unsafe { self.backend().graph(&tape.steps().collect::<Vec<_>>()) }?;
        Ok((Recording { graph, tape }, value))
    }
}
