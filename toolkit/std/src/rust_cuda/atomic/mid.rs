//! Atomics through raw pointers, to global or shared memory. The simulator runs them, and checks none.
//!
//! A name ends in the threads that it is atomic among: those of a `block`, of the `device`, or of the
//! whole `system`. The first is done as the second.
//!
//! # Safety
//! `target` must be valid and aligned, and reached only by atomics meanwhile.

use core::sync::atomic::Ordering;

use warpmat_macros::with_joined_names;

use super::word::{self, Word};
use crate::atomic::sealed::Atomic;
use crate::target::{self, Scope, Update};

/// Subtraction is addition of this.
trait Negated {
    fn negated(self) -> Self;
}

macro_rules! negations {
    ($($type:ty),* => |$value:ident| $negated:expr) => {$(
        impl Negated for $type {
            #[inline(always)]
            fn negated(self) -> Self {
                let $value = self;
                $negated
            }
        }
    )*};
}
negations!(u32, i32, u64, i64 => |value| value.wrapping_neg());
negations!(f32, f64 => |value| -value);

/// All that ends in one scope.
macro_rules! functions {
    ($ending:ident $scope:ident) => {
        with_joined_names! {
            /// Orders this thread's accesses, unless `order` is `Relaxed`.
            #[inline(always)]
            pub fn [< $ending thread_fence >](order: Ordering) {
                word::fence(Scope::$scope, order);
            }
        }
        loads_and_stores!($ending $scope: u32 32, u64 64);
        updates_of_any_number!($ending $scope: u32 i32 u64 i64 f32 f64);
        updates!($ending $scope min Min "Keeps the smaller value": u32 i32 u64 i64);
        updates!($ending $scope max Max "Keeps the larger value": u32 i32 u64 i64);
    };
}

/// Defines functions whose `target` is promised to be as the module says.
macro_rules! unsafe_functions {
    ($($(#[$doc:meta])* fn $name:tt $parameters:tt $(-> $result:ty)? $body:block)*) => {
        with_joined_names! {$(
            $(#[$doc])*
            ///
            /// # Safety
            /// See [the module](self#safety).
            #[inline(always)]
            pub unsafe fn $name $parameters $(-> $result)? {
                // SAFETY: as the caller promises.
                unsafe { $body }
            }
        )*}
    };
}

macro_rules! loads_and_stores {
    ($ending:ident $scope:ident: $($type:ident $bits:tt),*) => {$(
        unsafe_functions! {
            /// The value.
            fn [< atomic_load $bits $ending >](target: *mut $type, order: Ordering) -> $type {
                target::before_polling();
                Word::new(target, Scope::$scope).load(order)
            }

            /// Replaces the value.
            fn [< atomic_store $bits $ending >](target: *mut $type, order: Ordering, value: $type) {
                Word::new(target, Scope::$scope).store(value, order)
            }
        }
    )*};
}

macro_rules! updates {
    ($ending:ident $scope:ident $name:ident $update:ident $doc:literal: $($type:ident)*) => {
        unsafe_functions! {$(
            #[doc = concat!($doc, ", and returns the old one.")]
            fn [< atomic_fetch $name $type $ending >](target: *mut $type, order: Ordering, value: $type) -> $type {
                Word::new(target, Scope::$scope).update(Update::$update, value, order)
            }
        )*}
    };
}

macro_rules! updates_of_any_number {
    ($ending:ident $scope:ident: $($type:ident)*) => {
        updates!($ending $scope add Add "Adds `value`": $($type)*);
        updates!($ending $scope and And "Keeps only the bits of `value`": $($type)*);
        updates!($ending $scope or Or "Sets the bits of `value`": $($type)*);
        updates!($ending $scope xor Xor "Flips the bits of `value`": $($type)*);
        unsafe_functions! {$(
            /// Subtracts `value`, and returns the old one.
            fn [< atomic_fetch_sub $type $ending >](target: *mut $type, order: Ordering, value: $type) -> $type {
                Word::new(target, Scope::$scope).update(Update::Add, value.negated(), order)
            }

            /// Replaces the value, and returns the old one.
            fn [< atomic_fetch_exch $type $ending >](target: *mut $type, order: Ordering, value: $type) -> $type {
                target::before_polling();
                Word::new(target, Scope::$scope).update(Update::Swap, value, order)
            }

            /// Replaces the value if it has the bits of `expected`, and returns the old one.
            fn [< atomic_compare_and_swap $type $ending >](target: *mut $type, expected: $type, value: $type, order: Ordering) -> $type {
                target::before_polling();
                Word::new(target, Scope::$scope).update(Update::CompareSwap(expected.to_word()), value, order)
            }
        )*}
    };
}

functions!(block Device);
functions!(device Device);
functions!(system System);
