//! Says which kernel overflowed its stack, where the process would otherwise die without a word.
//!
//! The thread may be anywhere, even within the allocator, so nothing can go on after that.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::io::Write;
use std::sync::OnceLock;
use std::{io, mem, process, ptr};

use corosensei::trap::CoroutineTrapHandler;

use crate::block;
use crate::schedule::STACK_BYTES;

static EARLIER_ACTION: OnceLock<libc::sigaction> = OnceLock::new();

thread_local! {
    static STACK: Cell<Option<CoroutineTrapHandler<()>>> = const { Cell::new(None) };
}

/// Watches the stack of the fiber that this host thread resumes next.
pub(crate) fn watch(stack: CoroutineTrapHandler<()>) {
    STACK.set(Some(stack));
    // SAFETY: zeros are a valid action, and the handler has the signature that its flags ask for.
    EARLIER_ACTION.get_or_init(|| unsafe {
        let (mut action, mut earlier): (libc::sigaction, _) = mem::zeroed();
        action.sa_sigaction = on_fault as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        libc::sigaction(libc::SIGSEGV, &action, &mut earlier);
        earlier
    });
}

/// # Safety
/// Only the system may call it, as the handler of a fault.
unsafe extern "C" fn on_fault(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the system passes the facts of the fault.
    let address = unsafe { (*info).si_addr() }.addr();
    if block::in_kernel() && STACK.get().is_some_and(|stack| stack.stack_ptr_in_bounds(address)) {
        _ = block::with_block(|block| {
            writeln!(
                io::stderr(),
                "kernel `{}`, block {}, thread {}: stack overflow. A simulated thread has {} KiB: look for a \
                 large local array or a deep recursion",
                block.job.name,
                block.index,
                block.current,
                STACK_BYTES >> 10
            )
        });
        process::abort();
    }
    // Any other fault happens again on return, and then goes where it did before.
    if let Some(earlier) = EARLIER_ACTION.get() {
        // SAFETY: the system gave this action.
        unsafe { libc::sigaction(signal, earlier, ptr::null_mut()) };
    }
}
