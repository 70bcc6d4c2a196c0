//! Jagged arrays and shaped items, as a kernel reads them.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Deref, Index};

use super::View;
use super::position::{out_of_bounds, unravel};
use crate::parameter::{Borrowed, Pointer, Ragged, Shaped, Strided};

/// The segments of a `Jagged`. `segments[k]` is a slice, and panics if there are not that many.
#[repr(transparent)]
pub struct Segments<T>(Ragged<T>);

impl<T> Segments<T> {
    /// The number of segments.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len
    }

    /// Whether there are no segments.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The segment that holds the `element`th value of them all, and the value's place in it.
    ///
    /// # Panics
    /// If there are not that many values.
    #[inline]
    #[track_caller]
    pub fn locate(&self, element: usize) -> (usize, usize) {
        // SAFETY: there is one offset more than there are segments.
        let offsets = unsafe { core::slice::from_raw_parts(self.0.offsets.0, self.len() + 1) };
        let segment = offsets[1..].partition_point(|&end| end as usize <= element);
        if segment == self.len() {
            out_of_bounds(&[element], &[offsets[segment] as usize]);
        }
        (segment, element - offsets[segment] as usize)
    }
}

impl<T> fmt::Debug for Segments<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Segments").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl<T> Index<usize> for Segments<T> {
    type Output = [T];

    #[inline]
    #[track_caller]
    fn index(&self, segment: usize) -> &[T] {
        if segment >= self.len() {
            out_of_bounds(&[segment], &[self.len()]);
        }
        // SAFETY: the segment exists, and nothing writes it.
        unsafe { &*self.0.segment(segment) }
    }
}

impl<T: Copy> Borrowed for Segments<T> {
    type Raw = Ragged<T>;
    const ELEMENT_BYTES: usize = size_of::<T>();

    #[inline]
    unsafe fn open(raw: &mut Ragged<T>) -> &Self {
        *raw = raw.usable();
        // SAFETY: `Segments` is transparent.
        unsafe { &*(&raw const *raw).cast() }
    }
}

/// The items of a `Boxes`: arrays that have `N` axes each, and shapes of their own.
#[repr(transparent)]
pub struct Items<T, const N: usize>(Shaped<T, N>);

/// One of [`Items`]. It derefs to a [`View`].
#[derive(Debug)]
pub struct Item<'a, T, const N: usize>(View<T, N>, PhantomData<&'a T>);

impl<T, const N: usize> Deref for Item<'_, T, N> {
    type Target = View<T, N>;

    #[inline]
    fn deref(&self) -> &View<T, N> {
        &self.0
    }
}

impl<T, const N: usize> Items<T, N> {
    /// The number of items.
    #[inline]
    pub fn len(&self) -> usize {
        self.segments().len()
    }

    /// Whether there are no items.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each item's elements, in row-major order.
    #[inline]
    pub fn segments(&self) -> &Segments<T> {
        // SAFETY: `Segments` is transparent.
        unsafe { &*(&raw const self.0.segments).cast() }
    }

    /// The `k`th item.
    ///
    /// # Panics
    /// If there are not that many.
    #[inline]
    #[track_caller]
    pub fn item(&self, k: usize) -> Item<'_, T, N> {
        let first = Pointer(self.segments()[k].as_ptr().cast_mut());
        // SAFETY: each segment has a shape.
        let shape = unsafe { *self.0.shapes.0.add(k) }.map(|len| len as usize);
        let stride = |axis: usize| {
            shape[axis + 1..].iter().fold(1usize, |span, &len| span.wrapping_mul(len)) as isize
        };
        Item(View(Strided { first, shape, strides: core::array::from_fn(stride) }), PhantomData)
    }

    /// The item that holds the `element`th value of them all, and the value's position in it.
    ///
    /// # Panics
    /// If there are not that many values.
    #[inline]
    #[track_caller]
    pub fn locate(&self, element: usize) -> (usize, [usize; N]) {
        let (k, place) = self.segments().locate(element);
        let shape = self.item(k).shape();
        (k, unravel(place, |axis, n| (n / shape[axis], n % shape[axis])))
    }
}

impl<T, const N: usize> fmt::Debug for Items<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Items").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl<T: Copy, const N: usize> Borrowed for Items<T, N> {
    type Raw = Shaped<T, N>;
    const ELEMENT_BYTES: usize = size_of::<T>();

    #[inline]
    unsafe fn open(raw: &mut Self::Raw) -> &Self {
        *raw = Shaped { segments: raw.segments.usable(), shapes: raw.shapes.usable_field() };
        // SAFETY: `Items` is transparent.
        unsafe { &*(&raw const *raw).cast() }
    }
}
