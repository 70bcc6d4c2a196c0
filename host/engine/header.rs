//! What an array or a view knows of its elements, and the [`ArrayRef`] that it stands for.

use std::ptr::{self, NonNull};

use crate::ArrayRef;
use crate::device::Buffer;
use crate::layout::Layout;

/// Where an array's elements are. Whoever holds one keeps its buffer alive, by owning or borrowing.
#[derive(Clone, Copy)]
pub(crate) struct Header {
    buffer: NonNull<Buffer>,
    pub layout: Layout,
    /// It is forgotten when the array is borrowed to be written.
    pub index_bound: Option<IndexBound>,
}

/// What is known of elements that the library made as indices, or has checked.
#[derive(Clone, Copy)]
pub(crate) struct IndexBound {
    /// The length of an axis that they all fit.
    pub len: usize,
    /// Whether they can never be written.
    pub is_fixed: bool,
}

// SAFETY: it stands for a `&Buffer`.
unsafe impl Send for Header {}
// SAFETY: as above.
unsafe impl Sync for Header {}

impl Header {
    /// # Safety
    /// The buffer must stay where it is, and outlive this header and its copies.
    pub(super) unsafe fn new(buffer: &Buffer, layout: Layout) -> Self {
        Self { buffer: NonNull::from(buffer), layout, index_bound: None }
    }

    /// Other elements of the same buffer.
    pub fn with(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    pub fn buffer(&self) -> &Buffer {
        // SAFETY: whoever holds the header keeps the buffer alive.
        unsafe { self.buffer.as_ref() }
    }

    pub fn as_array<T, R>(&self) -> &ArrayRef<T, R> {
        // SAFETY: `ArrayRef` is a transparent slice of headers.
        unsafe { &*(ptr::slice_from_raw_parts(self, 1) as *const ArrayRef<T, R>) }
    }

    pub fn as_array_mut<T, R>(&mut self) -> &mut ArrayRef<T, R> {
        // SAFETY: as above.
        unsafe { &mut *(ptr::slice_from_raw_parts_mut(self, 1) as *mut ArrayRef<T, R>) }
    }
}
