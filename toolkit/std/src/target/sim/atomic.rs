//! Atomics and fences.

use warpmat_sim::intrinsics::{self as sim, Kind};
pub use warpmat_sim::intrinsics::{before_polling, pause};

use super::maths::flushed;
use super::memory::place;
use crate::target::{Number, Scope, Update};

/// # Safety
/// It must not race with a plain access, unless the device is checked.
#[track_caller]
pub unsafe fn atomic(
    update: Update,
    number: Number,
    is_shared: bool,
    address: u64,
    value: u64,
) -> u64 {
    let change = |old| updated(update, number, !is_shared, old, value);
    sim::atomic(place(is_shared, address), bytes(number), Kind::AtomicUpdate, &change)
}

/// # Safety
/// The pointer must be valid, and reached only by atomics meanwhile.
pub unsafe fn atomic_at(update: Update, number: Number, _: Scope, at: *mut u8, value: u64) -> u64 {
    let is_global = matches!(number, Number::F32) && sim::is_global(at);
    // SAFETY: as the caller promises.
    unsafe {
        sim::atomic_at(at, bytes(number), &|old| updated(update, number, is_global, old, value))
    }
}

fn bytes(number: Number) -> usize {
    if matches!(number, Number::U32 | Number::I32 | Number::F32) { 4 } else { 8 }
}

/// The word that takes the place of `old`.
pub(super) fn updated(
    update: Update,
    number: Number,
    is_global: bool,
    old: u64,
    value: u64,
) -> u64 {
    let rank = |word: u64| match number {
        Number::I32 => i128::from(word as i32),
        Number::I64 => i128::from(word as i64),
        _ => i128::from(word),
    };
    match (update, number) {
        (Update::Add, Number::F32) => {
            add_f32(old as u32, f32::from_bits(value as u32), is_global).into()
        }
        (Update::Add, Number::F64) => (f64::from_bits(old) + f64::from_bits(value)).to_bits(),
        (Update::Add, _) => old.wrapping_add(value),
        (Update::Min, _) => core::cmp::min_by_key(old, value, |&word| rank(word)),
        (Update::Max, _) => core::cmp::max_by_key(old, value, |&word| rank(word)),
        (Update::And, _) => old & value,
        (Update::Or, _) => old | value,
        (Update::Xor, _) => old ^ value,
        (Update::CompareSwap(expected), _) if old != expected => old,
        (Update::Swap | Update::CompareSwap(_), _) => value,
    }
}

/// # Safety
/// As for [`atomic`].
#[track_caller]
pub unsafe fn post(update: Update, number: Number, address: u64, value: u64) {
    // SAFETY: as the caller promises.
    unsafe { atomic(update, number, false, address, value) };
}

/// In global memory a GPU takes subnormal terms and sums for zero.
fn add_f32(old: u32, value: f32, is_global: bool) -> u32 {
    let as_seen = |x| if is_global { flushed(x) } else { x };
    as_seen(as_seen(f32::from_bits(old)) + as_seen(value)).to_bits()
}

pub fn fence() {
    sim::acquire(None);
    sim::release(None);
}

pub use fence as system_fence;

#[track_caller]
pub fn sleep(_nanoseconds: u32) {
    pause();
}
