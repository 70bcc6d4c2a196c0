//! Panics in closures, which the GPU survives.
//!
//! A thread that panics notes its closure in pinned host memory, and ends. Each host thread has a word
//! there for its own launches. The first wait after a panic reports it, and so does the next wait of the
//! thread that launched it: so no thread reads what the closure left without an error.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use warpmat_kernels::closure::Report;
use warpmat_std::launcher::{Entry, OnPanic};

use super::driver::{self, Handle, output};
use super::fault::{PORTABLE_AND_MAPPED, TRAP};
use crate::Result;

/// Threads beyond this many share words.
const WORDS: usize = 512;
/// A note is the address of an entry. This bit of it says that another thread has reported it.
const IS_TOLD: u64 = 1;

/// The PTX with a report in place of each panic in its entry, or `None` if it makes none. A function that
/// was not inlined cannot reach the report, and keeps its traps.
pub(super) fn with_reports(entry: &str, ptx: &str, on_panic: OnPanic) -> Option<String> {
    let end = match on_panic {
        OnPanic::Trap => return None,
        OnPanic::ReportAndTrap => "membar.sys; trap",
        OnPanic::ReportAndExit => "exit",
    };
    let report = format!(
        "\n{{ .reg .b64 %report<2>;
        ld.param.u64 %report0, [{entry}_param_0];
        ld.param.u64 %report1, [{entry}_param_0+8];
        st.volatile.global.u64 [%report0], %report1; {end}; }}"
    );
    let (functions, body) = ptx.split_at(ptx.rfind(".entry")?);
    Some(functions.to_owned() + &body.replace(TRAP, &report))
}

struct Words(Handle<*mut [AtomicU64; WORDS]>);

impl Words {
    fn new() -> Result<Self> {
        // SAFETY: the words are written as soon as they are allocated.
        unsafe {
            let allocate =
                |at| driver::allocate_pinned(at, size_of::<[u64; WORDS]>(), PORTABLE_AND_MAPPED);
            let words = output(allocate)?.cast::<[AtomicU64; WORDS]>();
            words.write_bytes(0, 1);
            Ok(Self(Handle(words)))
        }
    }

    fn all(&self) -> &[AtomicU64; WORDS] {
        // SAFETY: they live as long as `self`.
        unsafe { &*self.0.0 }
    }

    fn own(&self) -> &AtomicU64 {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        thread_local!(static NUMBER: usize = THREADS.fetch_add(1, Relaxed));
        &self.all()[NUMBER.with(|number| number % WORDS)]
    }
}

impl Drop for Words {
    fn drop(&mut self) {
        // SAFETY: the device has waited for its kernels.
        let _ = unsafe { driver::free_pinned(self.0.0.cast()) };
    }
}

/// Has words from the first closure on that can panic.
#[derive(Default)]
pub(super) struct Panics(OnceLock<Words>);

impl Panics {
    pub fn report_for(&self, entry: &'static Entry) -> Result<Report> {
        let words = match self.0.get() {
            Some(words) => words,
            None => Words::new().map(|words| self.0.get_or_init(|| words))?,
        };
        let note = std::ptr::from_ref(entry).expose_provenance() as u64;
        Ok(Report { address: words.own().as_ptr().addr() as u64, note })
    }

    /// The name of a closure that has panicked, if this thread is to report it.
    pub fn take(&self) -> Option<&'static str> {
        let words = self.0.get()?;
        let tell = |note| (note != 0 && note & IS_TOLD == 0).then_some(note | IS_TOLD);
        let of_another =
            || words.all().iter().find_map(|word| word.fetch_update(Relaxed, Relaxed, tell).ok());
        let own = words.own();
        if own.load(Relaxed) == 0 { name(of_another()?) } else { name(own.swap(0, Relaxed)) }
    }

    /// The name of any closure that has panicked.
    pub fn peek(&self) -> Option<&'static str> {
        self.0.get()?.all().iter().find_map(|word| name(word.load(Relaxed)))
    }
}

fn name(note: u64) -> Option<&'static str> {
    // SAFETY: a note is zero, or what `report_for` gave.
    unsafe { std::ptr::with_exposed_provenance::<Entry>((note & !IS_TOLD) as usize).as_ref() }
        .map(|entry| entry.name)
}
