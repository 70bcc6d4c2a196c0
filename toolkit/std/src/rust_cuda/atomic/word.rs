//! Atomic accesses through a raw pointer. They are relaxed, and fences give the ordering that is asked for.

use core::sync::atomic::Ordering::{self, AcqRel, Acquire, Relaxed, Release, SeqCst};
use core::sync::atomic::{AtomicU32, AtomicU64};

use crate::atomic::Atomic;
use crate::target::{self, Scope, Update};

#[inline(always)]
pub fn fence(scope: Scope, order: Ordering) {
    match (order, scope) {
        (Relaxed, _) => {}
        (SeqCst, _) | (_, Scope::System) => target::system_fence(),
        _ => target::fence(),
    }
}

/// A number in global or shared memory.
pub struct Word<T> {
    at: *mut T,
    scope: Scope,
}

impl<T: Atomic> Word<T> {
    /// # Safety
    /// `at` must be valid until the access is made, and reached only by atomics meanwhile.
    #[inline(always)]
    pub unsafe fn new(at: *mut T, scope: Scope) -> Self {
        Self { at, scope }
    }

    #[inline(always)]
    fn ordered<R>(&self, order: Ordering, relaxed_access: impl FnOnce() -> R) -> R {
        if matches!(order, Release | AcqRel | SeqCst) {
            fence(self.scope, order);
        }
        let result = relaxed_access();
        if matches!(order, Acquire | AcqRel | SeqCst) {
            fence(self.scope, Acquire);
        }
        result
    }

    /// The compiler makes `core`'s loads and stores atomic for the whole system.
    #[inline(always)]
    pub fn load(self, order: Ordering) -> T {
        // SAFETY: as `new` was promised.
        T::from_word(self.ordered(order, || unsafe {
            match size_of::<T>() {
                4 => AtomicU32::from_ptr(self.at.cast()).load(Relaxed).into(),
                _ => AtomicU64::from_ptr(self.at.cast()).load(Relaxed),
            }
        }))
    }

    #[inline(always)]
    pub fn store(self, value: T, order: Ordering) {
        // SAFETY: as `new` was promised.
        self.ordered(order, || unsafe {
            match size_of::<T>() {
                4 => AtomicU32::from_ptr(self.at.cast()).store(value.to_word() as u32, Relaxed),
                _ => AtomicU64::from_ptr(self.at.cast()).store(value.to_word(), Relaxed),
            }
        });
    }

    /// Returns the old value.
    #[inline(always)]
    pub fn update(self, update: Update, value: T, order: Ordering) -> T {
        // SAFETY: as `new` was promised.
        T::from_word(self.ordered(order, || unsafe {
            target::atomic_at(update, T::NUMBER, self.scope, self.at.cast(), value.to_word())
        }))
    }
}
