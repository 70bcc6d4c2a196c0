//! What can go wrong in a kernel, and how it leaves the faulting thread.

use std::any::Any;
use std::cell::Cell;
use std::fmt;
use std::panic::{self, Location};
use std::sync::Once;

pub(crate) type Line = &'static Location<'static>;

/// A fault in a simulated kernel.
#[derive(Clone, Debug, thiserror::Error)]
#[error("kernel `{kernel}`, {site}: {problem}")]
#[non_exhaustive]
pub struct Fault {
    /// The kernel's name.
    pub kernel: String,
    /// The thread at fault.
    pub site: Site,
    /// What it did.
    pub problem: Problem,
}

/// A thread at a line of source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The block's index in the grid, x running fastest.
    pub block: u64,
    /// The thread's index in its block, x running fastest.
    pub thread: usize,
    /// The source file.
    pub file: String,
    /// The line in it.
    pub line: u32,
}

impl Site {
    pub(crate) fn new(block: u64, thread: usize, at: &Location<'_>) -> Self {
        Self { block, thread, file: at.file().to_owned(), line: at.line() }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { block, thread, file, line } = self;
        write!(f, "block {block}, thread {thread}, at {file}:{line}")
    }
}

/// The kinds of fault.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Problem {
    #[error("out of bounds: {bytes} bytes at offset {offset} of {len} bytes of {space} memory")]
    OutOfBounds { space: &'static str, offset: i64, bytes: usize, len: usize },
    #[error("misaligned: offset {offset} of {space} memory is no multiple of {align}")]
    Misaligned { space: &'static str, offset: usize, align: usize },
    #[error("unwritten read: nothing wrote offset {offset} of this {space} memory")]
    Unwritten { space: &'static str, offset: usize },
    #[error("race at offset {offset} of {space} memory with a {other_access} by {other}")]
    Race { space: &'static str, offset: usize, other_access: &'static str, other: Site },
    #[error("stale read: a read-only view reads offset {offset}, which was written by {writer}")]
    StaleRead { offset: usize, writer: Site },
    #[error("stale read: offset {offset} is written, though a read-only view read it in {reader}")]
    WriteUnderView { offset: usize, reader: Site },
    #[error(
        "{bytes} bytes of shared memory, declared and dynamic, are past this device's limit of {limit}"
    )]
    TooMuchShared { bytes: usize, limit: usize },
    #[error("divergent barrier: {0}")]
    DivergentBarrier(String),
    #[error("wrong warp mask {mask:#010x}: {why}")]
    WrongMask { mask: u32, why: String },
    #[error("deadlock: {0}")]
    Deadlock(&'static str),
    #[error("panicked: {0}")]
    Panic(String),
}

/// A problem on its way out of the thread that met it.
struct Raised(Problem, Line);

thread_local! {
    static PANIC_SITE: Cell<Option<Site>> = const { Cell::new(None) };
}

/// Stops the running thread, and with it the launch.
#[cold]
pub(crate) fn raise(problem: Problem, at: Line) -> ! {
    panic::resume_unwind(Box::new(Raised(problem, at)))
}

/// Turns what unwound a thread into the place and kind of its fault.
pub(crate) fn explain(payload: Box<dyn Any + Send>, block: u64, thread: usize) -> (Site, Problem) {
    let payload = match payload.downcast::<Raised>() {
        Ok(raised) => return (Site::new(block, thread, raised.1), raised.0),
        Err(payload) => payload,
    };
    let message = (payload.downcast_ref::<String>().map(String::as_str))
        .or(payload.downcast_ref::<&str>().copied())
        .unwrap_or("with no message");
    let site = PANIC_SITE.take().unwrap_or_else(|| Site::new(0, 0, Location::caller()));
    (Site { block, thread, ..site }, Problem::Panic(message.to_owned()))
}

/// Only a panic hook learns a panic's line. Panics outside kernels go on to the earlier hook.
pub(crate) fn catch_panic_sites(in_kernel: fn() -> bool) {
    static HOOK: Once = Once::new();
    if std::thread::panicking() {
        return;
    }
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| match info.location() {
            Some(at) if in_kernel() => PANIC_SITE.set(Some(Site::new(0, 0, at))),
            _ => earlier(info),
        }));
    });
}
