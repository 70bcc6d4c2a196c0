//! Atomics and fences.

use core::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

pub use warpmat_sim::intrinsics::pause;
use warpmat_sim::intrinsics::{self as sim, Kind};

use super::maths::flushed;
use super::memory::place;
use crate::target::{Number, Update};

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
    let rank = |word: u64| match number {
        Number::I32 => i128::from(word as i32),
        Number::I64 => i128::from(word as i64),
        _ => i128::from(word),
    };
    let bytes = if matches!(number, Number::U32 | Number::I32 | Number::F32) { 4 } else { 8 };
    sim::atomic(place(is_shared, address), bytes, Kind::AtomicUpdate, &|old| match (update, number)
    {
        (Update::Add, Number::F32) => {
            add_f32(old as u32, f32::from_bits(value as u32), !is_shared).into()
        }
        (Update::Add, Number::F64) => (f64::from_bits(old) + f64::from_bits(value)).to_bits(),
        (Update::Add, _) => old.wrapping_add(value),
        (Update::Min, _) => core::cmp::min_by_key(old, value, |&word| rank(word)),
        (Update::Max, _) => core::cmp::max_by_key(old, value, |&word| rank(word)),
        (Update::And, _) => old & value,
        (Update::Or, _) => old | value,
        (Update::CompareSwap(expected), _) if old != expected => old,
        (Update::Swap | Update::CompareSwap(_), _) => value,
    })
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

pub fn fetch_add_f32(bits: &AtomicU32, value: f32) -> f32 {
    let is_global = sim::is_global(bits.as_ptr().cast());
    f32::from_bits(bits.update(Relaxed, Relaxed, |old| add_f32(old, value, is_global)))
}

pub fn fetch_add_f64(bits: &AtomicU64, value: f64) -> f64 {
    f64::from_bits(bits.update(Relaxed, Relaxed, |old| (f64::from_bits(old) + value).to_bits()))
}
