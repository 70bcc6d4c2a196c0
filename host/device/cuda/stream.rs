//! The queue of work, and events in it.

use std::time::Duration;

use cust::sys::{CUevent, CUevent_flags, CUstream, CUstream_flags};

use super::driver::{self, Handle, output};
use crate::Result;

pub(super) struct Stream(Handle<CUstream>);

impl Stream {
    pub fn new() -> Result<Self> {
        // SAFETY: it only writes the handle.
        output(|stream| unsafe {
            driver::create_stream(stream, CUstream_flags::CU_STREAM_NON_BLOCKING as u32)
        })
        .map(Handle)
        .map(Self)
    }

    pub fn raw(&self) -> CUstream {
        self.0.0
    }

    pub fn wait(&self) -> Result<()> {
        // SAFETY: the stream is live.
        unsafe { driver::wait_for_stream(self.raw()) }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: the stream is live, and not used again.
        let _ = unsafe { driver::destroy_stream(self.raw()) };
    }
}

pub(super) struct Event(Handle<CUevent>);

impl Event {
    pub fn new(flags: CUevent_flags) -> Result<Self> {
        // SAFETY: it only writes the handle.
        output(|event| unsafe { driver::create_event(event, flags as u32) }).map(Handle).map(Self)
    }

    pub fn record(&self, stream: &Stream) -> Result<()> {
        // SAFETY: both are live.
        unsafe { driver::record_event(self.0.0, stream.raw()) }
    }

    /// Makes what is queued on `then` from now on wait for what `first` holds. The host does not wait.
    ///
    /// # Safety
    /// Both streams must be live.
    pub unsafe fn order(&self, first: CUstream, then: CUstream) -> Result<()> {
        // SAFETY: as the caller promises. The wait holds even if the event is destroyed first.
        unsafe {
            driver::record_event(self.0.0, first)?;
            driver::queue_wait_for_event(then, self.0.0, 0)
        }
    }

    /// Returns at once if it was never recorded.
    pub fn wait(&self) -> Result<()> {
        // SAFETY: the event is live.
        unsafe { driver::wait_for_event(self.0.0) }
    }

    pub fn since(&self, start: &Self) -> Result<Duration> {
        // SAFETY: both are live.
        let milliseconds =
            output(|time| unsafe { driver::time_between(time, start.0.0, self.0.0) })?;
        Ok(Duration::from_secs_f64(f64::from(milliseconds.max(0.0)) / 1e3))
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: the event is live, and not used again.
        let _ = unsafe { driver::destroy_event(self.0.0) };
    }
}
