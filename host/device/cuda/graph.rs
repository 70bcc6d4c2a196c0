//! CUDA graphs: many launches queued by one call.

use std::sync::{Mutex, PoisonError};

use cust::sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED;
use cust::sys::{CUcontext, CUgraphExec, CUstream};

use super::card::Card;
use super::driver::{self, Handle, output};
use super::stream::Stream;
use crate::Result;
use crate::device::backend::Graph;

/// It must not outlive the context and the stream that it was made for.
pub(super) struct Captured {
    /// Graphs are the one part of the driver that is not thread-safe.
    executable: Mutex<Handle<CUgraphExec>>,
    context: Handle<CUcontext>,
    stream: Handle<CUstream>,
}

impl Captured {
    /// The work that `queue` puts on a stream, to be launched on `stream`. It is captured from a
    /// stream of its own, which no other thread's work can get into.
    pub fn new(
        card: &Card,
        stream: &Stream,
        queue: impl FnOnce(&Stream) -> Result<()>,
    ) -> Result<Self> {
        let private = Stream::new()?;
        // SAFETY: the stream is live, and the graph is destroyed once, after its last use.
        let executable = unsafe {
            driver::begin_capture(private.raw(), CU_STREAM_CAPTURE_MODE_RELAXED)?;
            let queued = queue(&private);
            let graph = output(|graph| driver::end_capture(private.raw(), graph))?;
            let executable = queued.and_then(|()| {
                output(|executable| driver::instantiate_graph(executable, graph, 0))
            });
            driver::destroy_graph(graph)?;
            Mutex::new(Handle(executable?))
        };
        Ok(Self {
            executable,
            context: Handle(card.context.as_raw()),
            stream: Handle(stream.raw()),
        })
    }

    fn enter(&self, call: impl FnOnce(CUgraphExec) -> Result<()>) -> Result<()> {
        let executable = self.executable.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the context outlives `self`.
        unsafe { driver::set_context(self.context.0) }.and_then(|()| call(executable.0))
    }
}

impl Graph for Captured {
    unsafe fn launch(&self) -> Result<()> {
        // SAFETY: the stream outlives `self`, and the caller keeps the steps' memory alive.
        self.enter(|executable| unsafe { driver::launch_graph(executable, self.stream.0) })
    }
}

impl Drop for Captured {
    fn drop(&mut self) {
        // SAFETY: it is not used again, and the driver lets launches in flight finish.
        let _ = self.enter(|executable| unsafe { driver::destroy_executable(executable) });
    }
}
