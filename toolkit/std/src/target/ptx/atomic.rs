//! Atomics and fences, by `asm!`: LLVM drops the ordering of Rust's own.

use core::arch::asm;

use crate::target::{Number, Scope, Update};

/// Calls `$atom!` with the instruction for an update of a number, and with its registers.
macro_rules! with_instruction {
    ($atom:ident, $update:expr, $number:expr) => {{
        use Number::{F32, F64, I32, I64, U32, U64};
        match ($update, $number) {
            (Update::Add, U32 | I32) => $atom!("add.u32", reg32 u32),
            (Update::Add, U64 | I64) => $atom!("add.u64", reg64 u64),
            (Update::Add, F32) => $atom!("add.f32", reg32 u32),
            (Update::Add, F64) => $atom!("add.f64", reg64 u64),
            (Update::Min, U32) => $atom!("min.u32", reg32 u32),
            (Update::Min, I32) => $atom!("min.s32", reg32 u32),
            (Update::Min, U64) => $atom!("min.u64", reg64 u64),
            (Update::Min, _) => $atom!("min.s64", reg64 u64),
            (Update::Max, U32) => $atom!("max.u32", reg32 u32),
            (Update::Max, I32) => $atom!("max.s32", reg32 u32),
            (Update::Max, U64) => $atom!("max.u64", reg64 u64),
            (Update::Max, _) => $atom!("max.s64", reg64 u64),
            (Update::And, U32 | I32 | F32) => $atom!("and.b32", reg32 u32),
            (Update::And, _) => $atom!("and.b64", reg64 u64),
            (Update::Or, U32 | I32 | F32) => $atom!("or.b32", reg32 u32),
            (Update::Or, _) => $atom!("or.b64", reg64 u64),
            (Update::Xor, U32 | I32 | F32) => $atom!("xor.b32", reg32 u32),
            (Update::Xor, _) => $atom!("xor.b64", reg64 u64),
            (Update::Swap, U32 | I32 | F32) => $atom!("exch.b32", reg32 u32),
            (Update::Swap, _) => $atom!("exch.b64", reg64 u64),
            (Update::CompareSwap(expected), U32 | I32 | F32) => {
                $atom!("cas.b32", reg32 u32, "{}, " expected)
            }
            (Update::CompareSwap(expected), _) => $atom!("cas.b64", reg64 u64, "{}, " expected),
        }
    }};
}

/// # Safety
/// It must keep [the rules of an atomic access](crate::atomic#safety).
#[inline(always)]
pub unsafe fn atomic(
    update: Update,
    number: Number,
    is_shared: bool,
    address: u64,
    value: u64,
) -> u64 {
    macro_rules! atom {
        ($op:literal, $class:ident $word:ty $(, $slot:literal $expected:ident)?) => {{
            let old: $word;
            if is_shared {
                asm!(concat!("atom.relaxed.cta.shared.", $op, " {}, [{}], ", $($slot,)? "{};"),
                    out($class) old, in(reg32) address as u32, $(in($class) $expected as $word,)? in($class) value as $word, options(nostack));
            } else {
                asm!(concat!("atom.relaxed.gpu.global.", $op, " {}, [{}], ", $($slot,)? "{};"),
                    out($class) old, in(reg64) address, $(in($class) $expected as $word,)? in($class) value as $word, options(nostack));
            }
            old as u64
        }};
    }
    // SAFETY: as the caller promises.
    unsafe { with_instruction!(atom, update, number) }
}

/// The same through an ordinary pointer, to global or shared memory.
///
/// # Safety
/// It must be valid, and reached only by atomics meanwhile.
#[inline(always)]
pub unsafe fn atomic_at(
    update: Update,
    number: Number,
    scope: Scope,
    at: *mut u8,
    value: u64,
) -> u64 {
    macro_rules! atom {
        ($op:literal, $class:ident $word:ty $(, $slot:literal $expected:ident)?) => {{
            let old: $word;
            match scope {
                Scope::Device => asm!(concat!("atom.relaxed.gpu.", $op, " {}, [{}], ", $($slot,)? "{};"),
                    out($class) old, in(reg64) at, $(in($class) $expected as $word,)? in($class) value as $word, options(nostack)),
                Scope::System => asm!(concat!("atom.relaxed.sys.", $op, " {}, [{}], ", $($slot,)? "{};"),
                    out($class) old, in(reg64) at, $(in($class) $expected as $word,)? in($class) value as $word, options(nostack)),
            }
            old as u64
        }};
    }
    // SAFETY: as the caller promises.
    unsafe { with_instruction!(atom, update, number) }
}

/// An update of global memory whose old value is not wanted. ptxas sees that for itself only where no fence follows.
///
/// # Safety
/// As for [`atomic`].
#[inline(always)]
pub unsafe fn post(update: Update, number: Number, address: u64, value: u64) {
    macro_rules! red {
        ($op:literal, $class:ident $word:ty) => {
            asm!(concat!("red.relaxed.gpu.global.", $op, " [{}], {};"), in(reg64) address, in($class) value as $word, options(nostack))
        };
    }
    use Number::{I32, I64, U32, U64};
    // SAFETY: as the caller promises.
    unsafe {
        match (update, number) {
            (Update::Add, U32 | I32) => red!("add.u32", reg32 u32),
            (Update::Add, U64 | I64) => red!("add.u64", reg64 u64),
            (Update::Max, U32) => red!("max.u32", reg32 u32),
            (Update::Max, I32) => red!("max.s32", reg32 u32),
            (Update::Max, U64) => red!("max.u64", reg64 u64),
            (Update::Max, I64) => red!("max.s64", reg64 u64),
            _ => _ = atomic(update, number, false, address, value),
        }
    }
}

#[inline(always)]
pub fn fence() {
    // SAFETY: a fence is always allowed.
    unsafe { asm!("fence.acq_rel.gpu;", options(nostack)) }
}

/// Nothing: a poll's trip to the L2 cache is pause enough, and sleeping adds to every hand-over.
#[inline(always)]
pub fn pause() {}

/// Nothing: other threads run meanwhile.
#[inline(always)]
pub fn before_polling() {}

#[inline(always)]
pub fn sleep(nanoseconds: u32) {
    // SAFETY: it only waits.
    unsafe { asm!("nanosleep.u32 {};", in(reg32) nanoseconds, options(nostack)) }
}

#[inline(always)]
pub fn system_fence() {
    // SAFETY: a fence is always allowed.
    unsafe { asm!("fence.sc.sys;", options(nostack)) }
}
