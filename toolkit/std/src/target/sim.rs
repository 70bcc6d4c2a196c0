//! The simulator's side: each instruction is a call into `warpmat-sim`.
#![allow(clippy::missing_safety_doc, reason = "the public callers state it")]

use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use warpmat_sim::intrinsics::{self as sim, Address, Kind, Lanes};
pub use warpmat_sim::intrinsics::{arch, block_index, commit_copies, lane, pause, thread_index};

use super::{Load, Number, Shuffle, Store, Update, Width};

pub mod macros {
    pub use warpmat_sim::intrinsics::shared_array;

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __shared_address {
        ($key:expr, $bytes:expr) => {
            $crate::__private::shared_array(const { $key }, const { $bytes })
        };
    }

    /// Keeps the half of a `#[kernel]` expansion that is meant for this target.
    #[doc(hidden)]
    #[macro_export]
    macro_rules! __for_target {
        (gpu { $($gpu:tt)* } host { $($host:tt)* }) => { $($host)* };
    }
}

pub fn block_size() -> [u32; 3] {
    sim::launch().block
}

pub fn grid_size() -> [u32; 3] {
    sim::launch().grid
}

pub fn dynamic_shared() -> u32 {
    sim::shared_array(0, sim::launch().shared_bytes as usize)
}

pub fn opaque(value: u32) -> u32 {
    value
}

/// Prints where the host does.
pub fn print(text: core::fmt::Arguments<'_>) {
    std::print!("{text}");
}

pub fn global_pointer<T>(address: *mut T) -> *mut T {
    // An empty array has a dangling address, which lies in no allocation.
    sim::host_pointer(Address::Global(address.addr() as u64)).map_or(address, <*mut u8>::cast)
}

pub fn shared_pointer<T>(address: u32) -> *mut T {
    sim::host_pointer(Address::Shared(address)).expect("it is a shared array's address").cast()
}

#[inline]
fn place(is_shared: bool, address: u64) -> Address {
    if is_shared { Address::Shared(address as u32) } else { Address::Global(address) }
}

#[inline]
#[track_caller]
pub unsafe fn load<V: Copy>(load: Load, address: u64, Width(align): Width) -> V {
    let (address, bytes) = (place(matches!(load, Load::Shared), address), size_of::<V>());
    let kind = match load {
        Load::ReadOnly | Load::Hinted(_) => Kind::ReadOnly,
        Load::Global | Load::L2 | Load::Shared => Kind::Read,
        Load::Relaxed | Load::Acquire => {
            let word = sim::atomic(address, bytes, Kind::AtomicRead, &|old| old);
            if matches!(load, Load::Acquire) {
                sim::acquire();
            }
            // SAFETY: `atomic` takes at most 8 bytes, which are the low ones.
            return unsafe { core::mem::transmute_copy(&word.to_le()) };
        }
    };
    // SAFETY: `access` checks the bounds, and the caller that they hold a `V`.
    unsafe { sim::access(address, bytes, align, kind).cast::<V>().read_unaligned() }
}

#[inline]
#[track_caller]
pub unsafe fn store<V: Copy>(store: Store, address: u64, Width(align): Width, value: V) {
    let (address, bytes) = (place(matches!(store, Store::Shared), address), size_of::<V>());
    if matches!(store, Store::Relaxed | Store::Release) {
        let mut word = [0; 8];
        // SAFETY: only numbers of at most 8 bytes are stored atomically.
        unsafe { word.as_mut_ptr().cast::<V>().write_unaligned(value) };
        if matches!(store, Store::Release) {
            sim::release();
        }
        sim::atomic(address, bytes, Kind::AtomicWrite, &|_| u64::from_le_bytes(word));
    } else {
        // SAFETY: `access` checks the bounds.
        unsafe {
            sim::access(address, bytes, align, Kind::Write).cast::<V>().write_unaligned(value)
        }
    }
}

pub unsafe fn prefetch(_address: u64) {}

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
            (f32::from_bits(old as u32) + f32::from_bits(value as u32)).to_bits().into()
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

pub fn fence() {
    sim::acquire();
    sim::release();
}

pub use fence as system_fence;

#[track_caller]
pub fn sleep(_nanoseconds: u32) {
    pause();
}

macro_rules! float_additions {
    ($($name:ident: $float:ty, $bits:ty;)*) => {$(
        pub fn $name(bits: &$bits, value: $float) -> $float {
            let add = |old| (<$float>::from_bits(old) + value).to_bits();
            <$float>::from_bits(bits.update(Relaxed, Relaxed, add))
        }
    )*};
}
float_additions! { fetch_add_f32: f32, AtomicU32; fetch_add_f64: f64, AtomicU64; }

pub fn active_lanes() -> u32 {
    1 << lane()
}

#[track_caller]
pub unsafe fn copy_async<T>(target: u32, source: u64, valid_bytes: u32) {
    sim::copy_async(target, source, size_of::<T>(), valid_bytes as usize);
}

pub fn wait_for_copies<const PENDING: u32>() {
    sim::wait_for_copies(PENDING);
}

#[track_caller]
pub unsafe fn barrier() {
    sim::barrier();
}

#[track_caller]
pub unsafe fn sync_warp(mask: u32) {
    sim::sync_warp(mask);
}

#[track_caller]
pub unsafe fn shuffle<T: Copy>(shuffle: Shuffle, mask: u32, value: T, operand: u32) -> T {
    let mut value = MaybeUninit::new(value);
    // SAFETY: any value may be seen as bytes that may be uninitialised.
    let bytes =
        unsafe { core::slice::from_raw_parts_mut(value.as_mut_ptr().cast(), size_of::<T>()) };
    shuffle_bytes(shuffle, mask, bytes, operand);
    // SAFETY: the bytes are now those of the source lane's `T`.
    unsafe { value.assume_init() }
}

#[track_caller]
fn shuffle_bytes(shuffle: Shuffle, mask: u32, bytes: &mut [MaybeUninit<u8>], operand: u32) {
    let (lane, operand) = (lane(), operand % 32);
    let source = match shuffle {
        Shuffle::Index => operand,
        Shuffle::Up => lane.wrapping_sub(operand),
        Shuffle::Down => lane + operand,
        Shuffle::Xor => lane ^ operand,
    };
    sim::shuffle(mask, bytes, if source < 32 { source } else { lane });
}

fn lanes_where<I>(lanes: &Lanes<I>, holds: impl Fn(&I) -> bool) -> u32 {
    lanes
        .iter()
        .rev()
        .fold(0, |mask, input| mask << 1 | u32::from(input.as_ref().is_some_and(&holds)))
}

#[track_caller]
pub unsafe fn ballot(mask: u32, vote: bool) -> u32 {
    sim::warp_collective(mask, vote, |votes| lanes_where(votes, |&vote| vote))
}

#[track_caller]
pub unsafe fn match_any(mask: u32, value: u32) -> u32 {
    sim::warp_collective(mask, value, move |values| lanes_where(values, |&other| other == value))
}

#[track_caller]
pub unsafe fn warp_max(value: u32, mask: u32) -> u32 {
    sim::warp_collective(mask, value, |values| values.iter().flatten().copied().fold(0, u32::max))
}

#[track_caller]
pub unsafe fn mma<const A: usize, const B: usize>(
    a: [f64; A],
    b: [f64; B],
    c: [f64; 4],
) -> [f64; 4] {
    let (g, t) = (lane() as usize / 4, lane() as usize % 4);
    sim::warp_collective(u32::MAX, (a, b), move |lanes| {
        let held = |lane: usize| lanes[lane].as_ref().expect("all 32 lanes take part in an mma");
        core::array::from_fn(|i| {
            let term = |sum, k: usize| {
                let a = held(4 * g + k % 4).0[i / 2 + 2 * (k / 4)];
                a.mul_add(held(4 * (2 * t + i % 2) + k % 4).1[k / 4], sum)
            };
            (0..4 * B).fold(c[i], term)
        })
    })
}

macro_rules! maths {
    ($($(#[$doc:meta])* $name:ident($($arg:ident),*): $float:ty = $body:expr;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name($($arg: $float),*) -> $float {
            $body
        }
    )*};
}

maths! {
    fma_f32(a, b, c): f32 = a.mul_add(b, c);
    fma_f64(a, b, c): f64 = a.mul_add(b, c);
    sqrt_f32(x): f32 = x.sqrt();
    sqrt_f64(x): f64 = x.sqrt();
    rsqrt_f32(x): f32 = x.sqrt().recip();
    rsqrt_f64(x): f64 = x.sqrt().recip();
    floor_f32(x): f32 = x.floor();
    floor_f64(x): f64 = x.floor();
    ceil_f32(x): f32 = x.ceil();
    ceil_f64(x): f64 = x.ceil();
    trunc_f32(x): f32 = x.trunc();
    trunc_f64(x): f64 = x.trunc();
    rint_f32(x): f32 = x.round_ties_even();
    rint_f64(x): f64 = x.round_ties_even();
    exp2_f32(x): f32 = x.exp2();
    /// The sine, for angles within pi of zero.
    sin_approx(x): f32 = x.sin();
    /// The cosine, for angles within pi of zero.
    cos_approx(x): f32 = x.cos();
    /// The logarithm to base 2 of a normal number.
    log2_approx(x): f32 = x.log2();
    /// The square root of a normal number or zero.
    sqrt_approx(x): f32 = x.sqrt();
}
