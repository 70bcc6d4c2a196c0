//! Tells which kernel faulted.
//!
//! A panic is a `trap`, after which the driver refuses every call and names no kernel. But pinned
//! host memory survives. So just before each trap, a user's kernel writes its number there.

use std::ffi::CStr;
use std::sync::{Mutex, PoisonError};

use super::driver::{self, Handle, output};
use super::function::Function;
use super::panics::Panics;
use super::stream::Stream;
use crate::{Error, Result};

/// The module's variable that holds the address to write to, and the number to write.
const NOTE: &CStr = c"__warpmat_fault";
const HEADER_END: &str = ".address_size 64\n";
const DECLARATION: &str = ".visible .global .align 16 .u64 __warpmat_fault[2];\n";
pub(super) const TRAP: &str = "\ntrap;";
const REPORT: &str = "
{
.reg .b64 %fault<2>;
ld.global.v2.u64 {%fault0, %fault1}, [__warpmat_fault];
st.volatile.global.u64 [%fault0], %fault1;
membar.sys;
}
trap;";

/// The driver's codes for a kernel that went wrong, which spoil its context for good.
const FAULT_CODES: [u32; 8] = [700, 710, 714, 715, 716, 717, 718, 719];
/// The code for a kernel that was stopped, which spoils it too.
const TIMED_OUT: u32 = 702;
const WATCHDOG: &str = "it ran for longer than the watchdog of the card's display allows (split the \
                        work into smaller calls, or use a card that drives no display)";
pub(super) const PORTABLE_AND_MAPPED: u32 = 3;

/// The builder's PTX with a report before each trap, or `None` if it has no trap.
pub(super) fn with_reports(ptx: &str) -> Option<String> {
    let declared = || ptx.replacen(HEADER_END, &[HEADER_END, DECLARATION].concat(), 1);
    ptx.contains(TRAP).then(|| declared().replace(TRAP, REPORT))
}

/// The pinned word, and the kernels that may write it, numbered from 1.
struct Witness {
    word: Handle<*mut u64>,
    kernels: Vec<&'static str>,
}

impl Witness {
    fn new() -> Result<Self> {
        // SAFETY: the word is written as soon as it is allocated.
        unsafe {
            let allocate = |at| driver::allocate_pinned(at, size_of::<u64>(), PORTABLE_AND_MAPPED);
            let word = output(allocate)?.cast::<u64>();
            word.write(0);
            Ok(Self { word: Handle(word), kernels: Vec::new() })
        }
    }

    fn culprit(&self) -> Option<&'static str> {
        // SAFETY: the word lives as long as `self`, and after a fault no kernel writes it.
        let number = unsafe { self.word.0.read_volatile() } as usize;
        self.kernels.get(number.checked_sub(1)?).copied()
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        // SAFETY: the device has waited for its kernels.
        let _ = unsafe { driver::free_pinned(self.word.0.cast()) };
    }
}

/// Has a witness from the first kernel on that needs one.
#[derive(Default)]
pub(super) struct Faults(Mutex<Option<Witness>>);

impl Faults {
    /// Tells a function that was loaded [`with_reports`] where and what to write.
    pub fn watch(&self, name: &'static str, function: &Function, stream: &Stream) -> Result<()> {
        let witness = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let witness = match witness {
            Some(witness) => witness,
            None => witness.insert(Witness::new()?),
        };
        witness.kernels.push(name);
        let note = [witness.word.0.addr(), witness.kernels.len()];
        let target = function.variable(NOTE)?;
        // SAFETY: the variable has this size, and the driver has read the note when it returns.
        unsafe { driver::upload(target, note.as_ptr().cast(), size_of_val(&note), stream.raw()) }
    }

    /// Turns the driver's word of a fault into one that names the kernel, where that is known.
    pub fn explain(&self, error: Error, panics: &Panics, device: &dyn ToString) -> Error {
        let message = match error {
            Error::Driver { code: TIMED_OUT, .. } => {
                let problem = WATCHDOG.to_owned();
                return Error::Fault { device: device.to_string(), kernel: None, problem };
            }
            Error::Driver { code, message, .. } if FAULT_CODES.contains(&code) => message,
            other => return other,
        };
        let witness = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kernel = witness
            .as_ref()
            .and_then(Witness::culprit)
            .or_else(|| panics.peek())
            .map(str::to_owned);
        let what = if kernel.is_some() { "it panicked or indexed out of bounds" } else { &message };
        let problem = format!("{what} (the checked simulator shows the line)");
        Error::Fault { device: device.to_string(), kernel, problem }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timeout_is_blamed_on_the_watchdog_and_a_bad_address_on_the_kernel() {
        let explained = |code| {
            let error = Error::Driver { call: "a wait", code, message: "it failed".to_owned() };
            Faults::default().explain(error, &Panics::default(), &"cuda:0").to_string()
        };
        assert!(explained(702).contains("watchdog") && !explained(702).contains("simulator"));
        assert!(explained(700).contains("checked simulator"));
    }
}
