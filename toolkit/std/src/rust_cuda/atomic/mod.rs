//! Atomic floats behind ordinary references.

pub mod mid;
mod word;

use core::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use self::word::Word;
use crate::target::{Scope, Update};

macro_rules! atomic_float {
    ($name:ident, $float:ty, $bits:ty, $scope:ident, $who:literal) => {
        #[doc = concat!("An `", stringify!($float), "` that ", $who, " update together.")]
        #[derive(Debug, Default)]
        #[repr(transparent)]
        pub struct $name($bits);

        impl $name {
            /// One that holds `value`.
            pub const fn new(value: $float) -> Self {
                Self(<$bits>::new(value.to_bits()))
            }

            /// The value, once no other thread has it.
            pub const fn into_inner(self) -> $float {
                <$float>::from_bits(self.0.into_inner())
            }

            #[inline(always)]
            fn word(&self) -> Word<$float> {
                // SAFETY: it is an atomic, and each caller is done with it before the borrow ends.
                unsafe { Word::new(self.0.as_ptr().cast(), Scope::$scope) }
            }

            /// The value.
            #[inline(always)]
            pub fn load(&self, order: Ordering) -> $float {
                self.word().load(order)
            }

            /// Replaces the value.
            #[inline(always)]
            pub fn store(&self, value: $float, order: Ordering) {
                self.word().store(value, order);
            }

            atomic_float! { @updates $float:
                /// Adds `value`, and returns the old one. The sum depends on the threads' order. In global
                /// memory, a subnormal `f32` counts as zero.
                fetch_add Add;
                /// Keeps only the bits of `value`, and returns the old one.
                fetch_and And;
                /// Sets the bits of `value`, and returns the old one.
                fetch_or Or;
                /// Flips the bits of `value`, and returns the old one.
                fetch_xor Xor;
            }

            /// Subtracts `value`, and returns the old one.
            #[inline(always)]
            pub fn fetch_sub(&self, value: $float, order: Ordering) -> $float {
                self.fetch_add(-value, order)
            }
        }
    };
    (@updates $float:ty: $($(#[$doc:meta])* $name:ident $update:ident;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(&self, value: $float, order: Ordering) -> $float {
            self.word().update(Update::$update, value, order)
        }
    )*};
}
atomic_float!(AtomicF32, f32, AtomicU32, Device, "the threads of a launch");
atomic_float!(AtomicF64, f64, AtomicU64, Device, "the threads of a launch");
atomic_float!(SystemAtomicF32, f32, AtomicU32, System, "GPUs and the host");
atomic_float!(SystemAtomicF64, f64, AtomicU64, System, "GPUs and the host");

pub use {AtomicF32 as BlockAtomicF32, AtomicF64 as BlockAtomicF64};
