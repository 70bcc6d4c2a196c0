//! How references and pointers travel to a kernel.
//!
//! `#[kernel]` gives a parameter `&B` the type [`Ref<B>`] in the launch, and likewise the others.
//! They hold device addresses, which the kernel's entry turns into what the function takes.
#![allow(missing_docs, reason = "only macros and warpmat name these")]

use crate::target;

/// An address. It is typed as a pointer so that the compiler knows it to be of global memory.
#[repr(transparent)]
pub struct Pointer<T>(pub(crate) *mut T);

// SAFETY: nothing is reached through it outside a launch.
unsafe impl<T> Send for Pointer<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Pointer<T> {}

impl<T> Clone for Pointer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Pointer<T> {}

impl<T> Pointer<T> {
    /// Address zero, that of an empty array, stands for no elements.
    pub fn new(address: u64) -> Self {
        Self(core::ptr::without_provenance_mut((address as usize).max(align_of::<T>())))
    }

    pub fn erased(self) -> Pointer<()> {
        Pointer(self.0.cast())
    }

    /// The pointer that ordinary Rust can follow.
    #[inline]
    pub(crate) fn usable(self) -> Self {
        Self(target::global_pointer(self.0))
    }

    /// The same for a field of a parameter, which the compiler would not know to be of global memory.
    #[inline]
    pub(crate) fn usable_field(self) -> Self {
        Self(target::marked_global(self.usable().0))
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Slice<T> {
    pub first: Pointer<T>,
    pub len: usize,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Strided<T, const N: usize> {
    pub first: Pointer<T>,
    pub shape: [usize; N],
    pub strides: [isize; N],
}

/// `len` segments, cut by `len + 1` offsets that rise from zero.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Ragged<T> {
    pub values: Pointer<T>,
    pub offsets: Pointer<i64>,
    pub len: usize,
}

impl<T> Ragged<T> {
    #[inline]
    pub(crate) fn usable(self) -> Self {
        Self { values: self.values.usable_field(), offsets: self.offsets.usable_field(), ..self }
    }

    /// # Safety
    /// It must be [`usable`](Self::usable), and have that segment.
    #[inline]
    pub(crate) unsafe fn segment(&self, index: usize) -> *mut [T] {
        // SAFETY: the caller promises that the segment exists.
        unsafe {
            let [start, end] = *self.offsets.0.add(index).cast::<[usize; 2]>();
            core::ptr::slice_from_raw_parts_mut(self.values.0.add(start), end - start)
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Shaped<T, const N: usize> {
    pub segments: Ragged<T>,
    pub shapes: Pointer<[i64; N]>,
}

/// What a kernel can take a shared reference to.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take `&{Self}`",
    note = "it can take `&[T]`, `&View<T, N>`, `&Segments<T>`, `&Items<T, N>` or a value"
)]
pub trait Borrowed {
    type Raw: Copy + Send + Sync;
    /// The size of each element that it leads to.
    const ELEMENT_BYTES: usize;

    /// # Safety
    /// `raw` must come from the host, for memory that only atomics write during the launch.
    unsafe fn open(raw: &mut Self::Raw) -> &Self;
}

impl<T: Copy> Borrowed for T {
    type Raw = Pointer<T>;
    const ELEMENT_BYTES: usize = size_of::<T>();

    #[inline]
    unsafe fn open(raw: &mut Pointer<T>) -> &T {
        // SAFETY: the host passed the address of a `T`.
        unsafe { &*raw.usable().0 }
    }
}

impl<T> Borrowed for [T] {
    // Elements need not be `Copy`: they may be atomics.
    type Raw = Slice<()>;
    const ELEMENT_BYTES: usize = size_of::<T>();

    #[inline]
    unsafe fn open(raw: &mut Slice<()>) -> &[T] {
        // SAFETY: the host passed that many elements.
        unsafe { core::slice::from_raw_parts(raw.first.usable().0.cast(), raw.len) }
    }
}

/// A parameter `&B`.
#[repr(transparent)]
pub struct Ref<B: Borrowed + ?Sized>(pub B::Raw);

impl<B: Borrowed + ?Sized> Clone for Ref<B> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<B: Borrowed + ?Sized> Copy for Ref<B> {}

impl<B: Borrowed + ?Sized> Ref<B> {
    /// The borrow keeps the kernel from saving the reference for a later launch.
    ///
    /// # Safety
    /// As for [`Borrowed::open`].
    #[inline]
    pub unsafe fn open(&mut self) -> &B {
        // SAFETY: as the caller promises.
        unsafe { B::open(&mut self.0) }
    }
}

/// A parameter `*const T`, or if `MUTABLE`, `*mut T`.
#[repr(transparent)]
pub struct Raw<T, const MUTABLE: bool>(pub Pointer<T>);

impl<T, const MUTABLE: bool> Clone for Raw<T, MUTABLE> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, const MUTABLE: bool> Copy for Raw<T, MUTABLE> {}

impl<T, const MUTABLE: bool> Raw<T, MUTABLE> {
    #[inline]
    pub fn open(self) -> *mut T {
        self.0.usable().0
    }
}

/// A parameter `&mut T`: one element for each position.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct OwnElement<T>(pub Pointer<T>);

impl<T: Copy> OwnElement<T> {
    /// # Safety
    /// `index` must be the calling thread's own position, and be opened once.
    #[inline]
    #[allow(clippy::mut_from_ref, reason = "each index is opened once")]
    pub unsafe fn open(&self, index: usize) -> &mut T {
        // SAFETY: the caller promises that this is its own position.
        unsafe { &mut *self.0.usable().0.add(index) }
    }
}

/// A parameter `&mut [T]`: one row or segment for each position.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct OwnSlice<T> {
    pub segments: Ragged<T>,
    /// The length of every row, or [`JAGGED`](Self::JAGGED) if the offsets tell it.
    pub row_len: usize,
}

impl<T: Copy> OwnSlice<T> {
    pub const JAGGED: usize = usize::MAX;

    /// # Safety
    /// `index` must be the calling thread's own position, and be opened once.
    #[inline]
    #[allow(clippy::mut_from_ref, reason = "each index is opened once")]
    pub unsafe fn open(&self, index: usize) -> &mut [T] {
        let segments = self.segments.usable();
        // SAFETY: the caller promises that this is its own position.
        unsafe {
            match self.row_len {
                Self::JAGGED => &mut *segments.segment(index),
                len => core::slice::from_raw_parts_mut(segments.values.0.add(index * len), len),
            }
        }
    }
}
