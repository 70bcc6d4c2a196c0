//! Atomic operations, as methods of [`GlobalMut`] and [`Shared`](crate::Shared).
//!
//! Updates return the old value and are relaxed: to hand over other data, put a
//! [`device_fence`](crate::thread::device_fence) on each side, or use the acquire and release forms.
//!
//! # Safety
//! An atomic access keeps [the rules of any other](crate::memory#safety), but does not race with
//! another atomic one.

use crate::GlobalMut;
use crate::memory::{Offset, Ptr, Writable};
pub use crate::rust_cuda::atomic::*;
use crate::target::{self, Load, Number, Store, Update, Width};

/// A number that atomics work on: `u32`, `i32`, `u64`, `i64`, `f32` or `f64`. It is sealed.
pub trait Atomic: Copy + sealed::Atomic {}
/// An integer that atomics work on.
pub trait AtomicInteger: Atomic {}

pub(crate) mod sealed {
    pub trait Atomic {
        const NUMBER: crate::target::Number;
        fn to_word(self) -> u64;
        fn from_word(word: u64) -> Self;
    }
}

macro_rules! atomics {
    ($($type:ty: $number:ident in $bits:ty;)*) => {$(
        impl Atomic for $type {}
        impl sealed::Atomic for $type {
            const NUMBER: Number = Number::$number;
            #[inline(always)]
            fn to_word(self) -> u64 {
                <$bits>::from_ne_bytes(self.to_ne_bytes()) as u64
            }
            #[inline(always)]
            fn from_word(word: u64) -> Self {
                Self::from_ne_bytes((word as $bits).to_ne_bytes())
            }
        }
    )*};
}
atomics! { u32: U32 in u32; i32: I32 in u32; f32: F32 in u32; u64: U64 in u64; i64: I64 in u64; f64: F64 in u64; }

impl AtomicInteger for u32 {}
impl AtomicInteger for i32 {}
impl AtomicInteger for u64 {}
impl AtomicInteger for i64 {}

macro_rules! updates {
    ($($(#[$doc:meta])* $name:ident: $update:ident for $bound:ident;)*) => {$(
        $(#[$doc])*
        ///
        /// # Safety
        /// It must keep [the rules of an atomic access](self#safety).
        #[inline(always)]
        #[track_caller]
        pub unsafe fn $name(self, offset: impl Offset, value: T) -> T where T: $bound {
            // SAFETY: as the caller promises.
            unsafe { self.at(offset).update(Update::$update, value) }
        }
    )*};
}

impl<T: Atomic, S: Writable> Ptr<T, S> {
    /// # Safety
    /// It must keep [the rules of an atomic access](self#safety).
    #[inline(always)]
    #[track_caller]
    unsafe fn update(self, update: Update, value: T) -> T {
        // SAFETY: as the caller promises.
        T::from_word(unsafe {
            target::atomic(update, T::NUMBER, S::IS_SHARED, self.address(), value.to_word())
        })
    }

    updates! {
        /// Adds `value`. Sums of floats depend on the order, so they do not repeat exactly.
        atomic_add: Add for Atomic;
        /// Keeps the smaller of the element and `value`.
        atomic_min: Min for AtomicInteger;
        /// Keeps the larger of the element and `value`.
        atomic_max: Max for AtomicInteger;
        /// Keeps only the bits of `value`.
        atomic_and: And for AtomicInteger;
        /// Sets the bits of `value`.
        atomic_or: Or for AtomicInteger;
        /// Replaces the element.
        atomic_swap: Swap for Atomic;
    }

    /// Replaces the element by `value` if it has the bits of `expected`.
    ///
    /// # Safety
    /// It must keep [the rules of an atomic access](self#safety).
    #[inline(always)]
    #[track_caller]
    pub unsafe fn atomic_compare_swap(self, offset: impl Offset, expected: T, value: T) -> T {
        // SAFETY: as the caller promises.
        unsafe { self.at(offset).update(Update::CompareSwap(expected.to_word()), value) }
    }
}

impl<T: AtomicInteger> GlobalMut<T> {
    /// As [`atomic_add`](Self::atomic_add), with no answer. In a kernel that has a fence, that is quicker.
    ///
    /// # Safety
    /// It must keep [the rules of an atomic access](self#safety).
    #[inline(always)]
    #[track_caller]
    pub unsafe fn post_add(self, offset: impl Offset, value: T) {
        // SAFETY: as the caller promises.
        unsafe { target::post(Update::Add, T::NUMBER, self.at(offset).address(), value.to_word()) }
    }

    /// The same for [`atomic_max`](Self::atomic_max).
    ///
    /// # Safety
    /// It must keep [the rules of an atomic access](self#safety).
    #[inline(always)]
    #[track_caller]
    pub unsafe fn post_max(self, offset: impl Offset, value: T) {
        // SAFETY: as the caller promises.
        unsafe { target::post(Update::Max, T::NUMBER, self.at(offset).address(), value.to_word()) }
    }
}

impl<T: Atomic> GlobalMut<T> {
    /// Reads an element that other blocks write atomically.
    ///
    /// # Safety
    /// It must keep [the rules of an atomic access](self#safety).
    #[inline(always)]
    #[track_caller]
    pub unsafe fn load_relaxed(self, offset: impl Offset) -> T {
        // SAFETY: as the caller promises.
        unsafe {
            target::load(Load::Relaxed, self.at(offset).address(), const { Width::of::<T>() })
        }
    }

    /// Reads an element, and from then on sees what came before the release that wrote it.
    ///
    /// # Safety
    /// It must keep [the rules of an atomic access](self#safety).
    #[inline(always)]
    #[track_caller]
    pub unsafe fn load_acquire(self, offset: impl Offset) -> T {
        // SAFETY: as the caller promises.
        unsafe {
            target::load(Load::Acquire, self.at(offset).address(), const { Width::of::<T>() })
        }
    }

    /// Writes an element that other blocks read atomically.
    ///
    /// # Safety
    /// It must keep [the rules of an atomic access](self#safety).
    #[inline(always)]
    #[track_caller]
    pub unsafe fn store_relaxed(self, offset: impl Offset, value: T) {
        // SAFETY: as the caller promises.
        unsafe {
            target::store(
                Store::Relaxed,
                self.at(offset).address(),
                const { Width::of::<T>() },
                value,
            )
        }
    }

    /// Writes an element, and with it publishes all that happened before.
    ///
    /// # Safety
    /// It must keep [the rules of an atomic access](self#safety).
    #[inline(always)]
    #[track_caller]
    pub unsafe fn store_release(self, offset: impl Offset, value: T) {
        // SAFETY: as the caller promises.
        unsafe {
            target::store(
                Store::Release,
                self.at(offset).address(),
                const { Width::of::<T>() },
                value,
            )
        }
    }
}
