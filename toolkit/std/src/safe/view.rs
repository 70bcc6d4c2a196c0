//! A strided array, as a kernel reads it.

use core::fmt;
use core::ops::Index;

use super::position::{is_within, out_of_bounds};
use crate::parameter::{Borrowed, Pointer, Strided};

/// An array of `N` axes, with any strides. Index it as `view[[row, column]]`, which panics
/// outside the array.
#[repr(transparent)]
pub struct View<T, const N: usize>(pub(super) Strided<T, N>);

impl<T, const N: usize> View<T, N> {
    /// The length of each axis.
    #[inline]
    pub fn shape(&self) -> [usize; N] {
        self.0.shape
    }

    /// The element at `position`, or `None` outside the array.
    #[inline]
    pub fn get(&self, position: [usize; N]) -> Option<&T> {
        let Strided { first: Pointer(first), shape, strides } = &self.0;
        is_within(&position, shape).then(|| {
            let offset = (0..N).map(|axis| position[axis] as isize * strides[axis]).sum();
            // SAFETY: each position within the shape has an element, which nothing writes.
            unsafe { &*first.offset(offset) }
        })
    }
}

impl<T, const N: usize> fmt::Debug for View<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View").field("shape", &self.shape()).finish_non_exhaustive()
    }
}

impl<T, const N: usize> Index<[usize; N]> for View<T, N> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, position: [usize; N]) -> &T {
        let Some(element) = self.get(position) else { out_of_bounds(&position, &self.0.shape) };
        element
    }
}

impl<T: Copy, const N: usize> Borrowed for View<T, N> {
    type Raw = Strided<T, N>;
    const ELEMENT_BYTES: usize = size_of::<T>();

    #[inline]
    unsafe fn open(raw: &mut Self::Raw) -> &Self {
        raw.first = raw.first.usable_field();
        // SAFETY: a view is transparent.
        unsafe { &*(&raw const *raw).cast() }
    }
}
