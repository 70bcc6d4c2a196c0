//! Loads, stores and asynchronous copies, each of which the simulator checks.

pub use warpmat_sim::intrinsics::commit_copies;
use warpmat_sim::intrinsics::{self as sim, Address, Kind};

use crate::target::{Load, Store, Width};

pub fn dynamic_shared() -> u32 {
    sim::shared_array(0, sim::launch().shared_bytes as usize)
}

pub fn global_pointer<T>(address: *mut T) -> *mut T {
    // An empty array has a dangling address, which lies in no allocation.
    sim::host_pointer(Address::Global(address.addr() as u64)).map_or(address, <*mut u8>::cast)
}

#[inline]
pub fn marked_global<T>(pointer: *mut T) -> *mut T {
    pointer
}

pub fn shared_pointer<T>(address: u32) -> *mut T {
    sim::host_pointer(Address::Shared(address)).expect("it is a shared array's address").cast()
}

#[inline]
pub(super) fn place(is_shared: bool, address: u64) -> Address {
    if is_shared { Address::Shared(address as u32) } else { Address::Global(address) }
}

/// # Safety
/// The bytes must hold a `V`, and not race unless the device is checked.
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
                sim::acquire(Some(address));
            }
            // SAFETY: `atomic` takes at most 8 bytes, which are the low ones.
            return unsafe { core::mem::transmute_copy(&word.to_le()) };
        }
    };
    // SAFETY: `access` checks the bounds, and the caller that they hold a `V`.
    unsafe { sim::access(address, bytes, align, kind).cast::<V>().read_unaligned() }
}

/// # Safety
/// It must not race, unless the device is checked.
#[inline]
#[track_caller]
pub unsafe fn store<V: Copy>(store: Store, address: u64, Width(align): Width, value: V) {
    let (address, bytes) = (place(matches!(store, Store::Shared), address), size_of::<V>());
    if matches!(store, Store::Relaxed | Store::Release) {
        let mut word = [0; 8];
        // SAFETY: only numbers of at most 8 bytes are stored atomically.
        unsafe { word.as_mut_ptr().cast::<V>().write_unaligned(value) };
        if matches!(store, Store::Release) {
            sim::release(Some(address));
        }
        sim::atomic(address, bytes, Kind::AtomicWrite, &|_| u64::from_le_bytes(word));
    } else {
        // SAFETY: `access` checks the bounds.
        unsafe {
            sim::access(address, bytes, align, Kind::Write).cast::<V>().write_unaligned(value)
        }
    }
}

/// # Safety
/// Only on a GPU: here it does nothing.
pub unsafe fn prefetch(_address: u64) {}

/// # Safety
/// As for [`load`] and [`store`].
#[track_caller]
pub unsafe fn copy_async<T>(target: u32, source: u64, valid_bytes: u32) {
    sim::copy_async(target, source, size_of::<T>(), valid_bytes as usize);
}

pub fn wait_for_copies<const PENDING: u32>() {
    sim::wait_for_copies(PENDING);
}
