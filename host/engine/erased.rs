//! Arrays with their element type erased, so that planning is compiled once.

use warpmat_std::{Global, GlobalMut};

use crate::layout::Layout;
use crate::{ArrayRef, Result, Storable};

/// Where an array's elements are. It borrows nothing, so the array must be kept alive beside it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Erased {
    buffer: u64,
    bytes: usize,
    pub layout: Layout,
}

impl Erased {
    pub fn of<T: Storable, R>(array: &ArrayRef<T, R>) -> Self {
        Self { buffer: array.buffer().address(), bytes: size_of::<T>(), layout: *array.layout() }
    }

    /// A shape whose elements are in no memory.
    pub fn nowhere(layout: Layout) -> Self {
        Self { buffer: 0, bytes: 0, layout }
    }

    /// Other elements of the same buffer.
    pub fn with(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// The same memory as parts of this size, which take one more axis if an element has several.
    pub fn in_parts_of(self, op: &'static str, bytes: usize) -> Result<Self> {
        Ok(Self { bytes, layout: self.layout.in_parts(op, self.bytes / bytes)?, ..self })
    }

    /// The size of an element.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// That of the first element.
    pub fn address(&self) -> u64 {
        self.buffer
            .wrapping_add_signed(self.layout.offset().wrapping_mul(self.bytes as isize) as i64)
    }

    pub fn ptr<T>(&self) -> Global<T> {
        Global::from_address(self.address())
    }

    pub fn ptr_mut<T>(&self) -> GlobalMut<T> {
        GlobalMut::from_address(self.address())
    }
}
