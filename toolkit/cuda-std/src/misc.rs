//! For debuggers and profilers. Only a GPU runs these.

use warpmat_std::gpu_only;

/// Hands the thread to the debugger.
#[gpu_only]
pub fn breakpoint() {
    // SAFETY: it only stops.
    unsafe { core::arch::asm!("brkpt;", options(nostack)) }
}

/// The multiprocessor's count of cycles.
#[gpu_only]
pub fn clock() -> u64 {
    special_register!("mov.u64 {}, %clock64;", reg64)
}

/// Adds one to a counter of the profiler.
///
/// # Panics
/// If `counter` is above 7.
#[gpu_only]
pub fn profiler_counter(counter: u32) {
    // The instruction takes only a constant.
    macro_rules! one_of {
        ($($number:literal)*) => {
            match counter {
                // SAFETY: it only counts.
                $($number => unsafe { core::arch::asm!("pmevent {};", const $number, options(nostack)) },)*
                _ => panic!("the profiler has 8 counters"),
            }
        };
    }
    one_of!(0 1 2 3 4 5 6 7)
}
