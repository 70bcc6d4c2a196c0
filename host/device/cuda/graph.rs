//! CUDA graphs: many launches queued by one call.
//!
//! They are built node by node. Capturing them from a stream would fail whenever another thread
//! waited for the whole context meanwhile, as other libraries and the sanitizers do.

use std::ptr::{null, null_mut};
use std::sync::{Mutex, PoisonError};

use cust::sys::CUkernelNodeAttrID::CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE;
use cust::sys::CUmemorytype::CU_MEMORYTYPE_DEVICE;
use cust::sys::{
    CUDA_KERNEL_NODE_PARAMS, CUDA_MEMCPY3D, CUDA_MEMSET_NODE_PARAMS, CUcontext, CUgraph,
    CUgraphExec, CUgraphNode, CUstream,
};

use super::card::Card;
use super::context::Entered;
use super::driver::{self, Handle, output};
use super::function::Function;
use super::stream::Stream;
use crate::Result;
use crate::device::backend::Graph;
use crate::device::backend::Launch;

/// The driver's union of attribute values, which has 64 bytes, holding the number 1.
const ATTRIBUTE_ON: [u64; 8] = [1, 0, 0, 0, 0, 0, 0, 0];

/// A graph in which each node follows the one before. The card's context must be current.
pub(super) struct Chain<'a> {
    card: &'a Card,
    graph: CUgraph,
    last: Option<CUgraphNode>,
}

impl<'a> Chain<'a> {
    pub fn new(card: &'a Card) -> Result<Self> {
        // SAFETY: it only writes the handle.
        let graph = output(|graph| unsafe { driver::create_graph(graph, 0) })?;
        Ok(Self { card, graph, last: None })
    }

    /// `add` takes the place of the new node, the graph, and the nodes to follow with their number.
    fn push(
        &mut self,
        add: impl FnOnce(*mut CUgraphNode, CUgraph, *const CUgraphNode, usize) -> Result<()>,
    ) -> Result<CUgraphNode> {
        let (after, count) = self.last.as_ref().map_or((null(), 0), |last| (&raw const *last, 1));
        let node = output(|node| add(node, self.graph, after, count))?;
        Ok(*self.last.insert(node))
    }

    /// # Safety
    /// As [`Function::launch`], and `function` must outlive the graph.
    pub unsafe fn launch(
        &mut self,
        function: &Function,
        Launch { grid, block, shared_bytes, cooperative, .. }: Launch,
        arguments: &[*const ()],
    ) -> Result<()> {
        let launch = CUDA_KERNEL_NODE_PARAMS {
            func: function.raw(),
            gridDimX: grid[0],
            gridDimY: grid[1],
            gridDimZ: grid[2],
            blockDimX: block[0],
            blockDimY: block[1],
            blockDimZ: block[2],
            sharedMemBytes: shared_bytes,
            kernelParams: arguments.as_ptr().cast_mut().cast(),
            extra: null_mut(),
        };
        // SAFETY: the driver only reads the arguments, and has copied them when it returns.
        unsafe {
            let node = self.push(|node, graph, after, count| {
                driver::add_launch(node, graph, after, count, &launch)
            })?;
            if cooperative {
                driver::set_launch_attribute(
                    node,
                    CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE,
                    &ATTRIBUTE_ON,
                )?;
            }
        }
        Ok(())
    }

    /// # Safety
    /// The bytes must be allocated whenever the graph runs.
    pub unsafe fn fill(&mut self, address: u64, bytes: usize, value: u8) -> Result<()> {
        let fill = CUDA_MEMSET_NODE_PARAMS {
            dst: address,
            pitch: 0,
            value: value.into(),
            elementSize: 1,
            width: bytes,
            height: 1,
        };
        let context = self.card.context.raw();
        // SAFETY: as the caller promises.
        self.push(|node, graph, after, count| unsafe {
            driver::add_fill(node, graph, after, count, &fill, context)
        })
        .map(drop)
    }

    /// # Safety
    /// As [`fill`](Self::fill).
    pub unsafe fn copy(&mut self, to: u64, from: u64, bytes: usize) -> Result<()> {
        let (copy, context) = (one_row(to, from, bytes), self.card.context.raw());
        // SAFETY: as the caller promises.
        self.push(|node, graph, after, count| unsafe {
            driver::add_copy(node, graph, after, count, &copy, context)
        })
        .map(drop)
    }

    /// Makes it ready to be launched on `stream`.
    pub fn finish(self, stream: &Stream) -> Result<Executable> {
        // SAFETY: the graph is live.
        let raw = output(|raw| unsafe { driver::instantiate_graph(raw, self.graph, 0) })?;
        Ok(Executable {
            raw: Mutex::new(Handle(raw)),
            context: Handle(self.card.context.raw()),
            stream: Handle(stream.raw()),
        })
    }
}

impl Drop for Chain<'_> {
    fn drop(&mut self) {
        // SAFETY: it is not used again, and an executable does not depend on it.
        let _ = unsafe { driver::destroy_graph(self.graph) };
    }
}

/// A graph knows only copies of boxes.
fn one_row(to: u64, from: u64, bytes: usize) -> CUDA_MEMCPY3D {
    CUDA_MEMCPY3D {
        srcMemoryType: CU_MEMORYTYPE_DEVICE,
        srcDevice: from,
        dstMemoryType: CU_MEMORYTYPE_DEVICE,
        dstDevice: to,
        WidthInBytes: bytes,
        Height: 1,
        Depth: 1,
        srcXInBytes: 0,
        srcY: 0,
        srcZ: 0,
        srcLOD: 0,
        srcHost: null(),
        srcArray: null_mut(),
        srcPitch: 0,
        srcHeight: 0,
        dstXInBytes: 0,
        dstY: 0,
        dstZ: 0,
        dstLOD: 0,
        dstHost: null_mut(),
        dstArray: null_mut(),
        dstPitch: 0,
        dstHeight: 0,
        reserved0: null_mut(),
        reserved1: null_mut(),
    }
}

/// It must not outlive the context and the stream that it was made for.
pub(super) struct Executable {
    /// Graphs are the one part of the driver that is not thread-safe.
    raw: Mutex<Handle<CUgraphExec>>,
    context: Handle<CUcontext>,
    stream: Handle<CUstream>,
}

impl Executable {
    fn enter(&self, call: impl FnOnce(CUgraphExec) -> Result<()>) -> Result<()> {
        let raw = self.raw.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the context outlives `self`.
        unsafe { Entered::new(self.context.0) }.and_then(|_entered| call(raw.0))
    }
}

impl Graph for Executable {
    unsafe fn launch(&self) -> Result<()> {
        // SAFETY: the stream outlives `self`, and the caller keeps the steps' memory alive.
        self.enter(|raw| unsafe { driver::launch_graph(raw, self.stream.0) })
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        // SAFETY: it is not used again, and the driver lets launches in flight finish.
        let _ = self.enter(|raw| unsafe { driver::destroy_executable(raw) });
    }
}
