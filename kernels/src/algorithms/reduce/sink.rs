//! Where a reduction's results go. Choosing their form at run time saves compiled instances.

use warpmat_std::{GlobalMut, bf16, f16};

use crate::Scalar;

/// One array of results, or two.
pub trait Sink<V>: Copy + Send + Sync + 'static {
    /// Stores one output, given its offset in each array. The same may be stored again.
    ///
    /// # Safety
    /// Each offset must lie in its array, and be this thread's own.
    unsafe fn store(self, offsets: [i64; 2], value: V);
}

impl<V: Copy + 'static> Sink<V> for GlobalMut<V> {
    #[inline]
    unsafe fn store(self, [offset, _]: [i64; 2], value: V) {
        GlobalMut::store(self, offset, value);
    }
}

/// What an array of results holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Form {
    Unwanted,
    F32,
    F64,
    F16,
    Bf16,
    Complex,
    /// Or `bool`s.
    Integers,
    /// One total of 64 bits, and after it 1 if it is exact, or else 0.
    CheckedTotal,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Target {
    pub array: GlobalMut<u8>,
    pub form: Form,
    /// Of an element.
    pub bytes: u32,
}

impl Target {
    pub fn unwanted() -> Self {
        Self { array: GlobalMut::from_address(0), form: Form::Unwanted, bytes: 0 }
    }

    pub fn is_of_floats(self) -> bool {
        matches!(self.form, Form::F32 | Form::F64 | Form::F16 | Form::Bf16)
    }

    /// # Safety
    /// It must hold floats or be unwanted, and the place be this thread's own.
    #[inline]
    pub unsafe fn store_float(self, offset: i64, value: f64) {
        // Short segments feel each test, so the commonest form comes first.
        if self.bytes as usize == size_of::<f32>() {
            return self.array.cast().store(offset, value as f32);
        }
        match self.form {
            Form::F64 => self.array.cast().store(offset, value),
            Form::F16 => self.array.cast::<f16>().store(offset, value.cast()),
            Form::Bf16 => self.array.cast::<bf16>().store(offset, value.cast()),
            Form::Unwanted | Form::F32 | Form::Complex | Form::Integers | Form::CheckedTotal => {}
        }
    }
}

/// The results of a built-in reducer, and what some give beside them.
pub type Targets = [Target; 2];

/// What a built-in reducer gives.
pub trait Outcome: Copy {
    /// Whether it is a position, for which the reducer must be told that of each element.
    const IS_POSITION: bool = false;
    /// Whether it can be a [`Form::CheckedTotal`].
    const MAY_WRAP: bool = false;

    fn fits(target: Target) -> bool;

    /// # Safety
    /// As for [`Sink::store`], and the first target must fit.
    unsafe fn store(self, targets: Targets, offsets: [i64; 2]);

    /// The same into one array, which for a `u64` may be of any narrower integers.
    ///
    /// # Safety
    /// As for [`store`](Self::store).
    #[inline]
    unsafe fn store_narrowed(self, target: Target, offset: i64) {
        self.store([target, Target::unwanted()], [offset, 0]);
    }

    /// With positions counted from `first`.
    #[must_use]
    fn counted_from(self, _first: u64) -> Self {
        self
    }
}

impl<V: Outcome> Sink<V> for Targets {
    #[inline]
    unsafe fn store(self, offsets: [i64; 2], value: V) {
        value.store(self, offsets);
    }
}
