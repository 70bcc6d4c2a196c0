//! Atomic floats behind ordinary references. Fences give the ordering that is asked for.

use core::sync::atomic::Ordering::{self, AcqRel, Acquire, Relaxed, Release, SeqCst};
use core::sync::atomic::{AtomicU32, AtomicU64};

use crate::target;

#[inline(always)]
fn ordered<T>(order: Ordering, relaxed_access: impl FnOnce() -> T) -> T {
    match order {
        SeqCst => target::system_fence(),
        Release | AcqRel => target::fence(),
        _ => {}
    }
    let result = relaxed_access();
    if matches!(order, Acquire | AcqRel | SeqCst) {
        target::fence();
    }
    result
}

macro_rules! atomic_float {
    ($name:ident, $float:ty, $bits:ty, $add:ident) => {
        #[doc = concat!("An `", stringify!($float), "` that the threads of a launch update together.")]
        #[derive(Debug, Default)]
        #[repr(transparent)]
        pub struct $name($bits);

        impl $name {
            /// One that holds `value`.
            pub const fn new(value: $float) -> Self {
                Self(<$bits>::new(value.to_bits()))
            }

            /// The value.
            #[inline(always)]
            pub fn load(&self, order: Ordering) -> $float {
                <$float>::from_bits(ordered(order, || self.0.load(Relaxed)))
            }

            /// Replaces the value.
            #[inline(always)]
            pub fn store(&self, value: $float, order: Ordering) {
                ordered(order, || self.0.store(value.to_bits(), Relaxed));
            }

            /// Adds `value`, and returns the old one. The sum depends on the threads' order. In global
            /// memory, a subnormal `f32` counts as zero.
            #[inline(always)]
            pub fn fetch_add(&self, value: $float, order: Ordering) -> $float {
                ordered(order, || target::$add(&self.0, value))
            }

            /// Subtracts `value`, and returns the old one.
            #[inline(always)]
            pub fn fetch_sub(&self, value: $float, order: Ordering) -> $float {
                self.fetch_add(-value, order)
            }
        }
    };
}
atomic_float!(AtomicF32, f32, AtomicU32, fetch_add_f32);
atomic_float!(AtomicF64, f64, AtomicU64, fetch_add_f64);

pub use {AtomicF32 as BlockAtomicF32, AtomicF64 as BlockAtomicF64};

/// Atomic additions through raw pointers.
pub mod mid {
    use super::{AtomicF32, AtomicF64, Ordering};

    macro_rules! additions {
        ($($name:ident: $float:ty, $atomic:ty;)*) => {$(
            /// Adds `value`, and returns the old one.
            ///
            /// # Safety
            /// `target` must be valid, and reached only by atomics meanwhile.
            #[inline(always)]
            pub unsafe fn $name(target: *mut $float, order: Ordering, value: $float) -> $float {
                // SAFETY: as the caller promises.
                unsafe { &*target.cast::<$atomic>() }.fetch_add(value, order)
            }
        )*};
    }

    additions! {
        atomic_fetch_add_f32_device: f32, AtomicF32;
        atomic_fetch_add_f32_block: f32, AtomicF32;
        atomic_fetch_add_f64_device: f64, AtomicF64;
        atomic_fetch_add_f64_block: f64, AtomicF64;
    }
}
