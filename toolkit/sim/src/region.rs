//! A run of simulated bytes, global or shared, with its bounds check.

use std::alloc::{self, Layout};
use std::cell::UnsafeCell;
use std::ptr::NonNull;

use crate::Problem;
use crate::shadow::Shadow;

/// A place in simulated memory.
#[derive(Clone, Copy, Debug)]
pub enum Address {
    /// In an [`Allocation`](crate::Allocation).
    Global(u64),
    /// In the block's shared memory.
    Shared(u32),
}

/// The widest access that a thread makes.
const ALIGN: usize = 16;

#[derive(Debug)]
pub(crate) struct Region {
    space: &'static str,
    start: NonNull<u8>,
    len: usize,
    is_borrowed: bool,
    shadow: UnsafeCell<Shadow>,
}

impl Region {
    pub fn new(space: &'static str, len: usize) -> Option<Self> {
        // SAFETY: the layout is never empty.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(Self::layout(len)?) })?;
        let shadow = UnsafeCell::new(Shadow::new(space, len));
        Some(Self { space, start, len, is_borrowed: false, shadow })
    }

    /// Bytes that someone else has written, and will free.
    pub fn borrowed(space: &'static str, start: NonNull<u8>, len: usize) -> Self {
        let mut shadow = Shadow::new(space, len);
        shadow.mark_written(0, len);
        Self { space, start, len, is_borrowed: true, shadow: UnsafeCell::new(shadow) }
    }

    fn layout(len: usize) -> Option<Layout> {
        Layout::from_size_align(len.max(1), ALIGN).ok()
    }

    /// The host pointer to `bytes` bytes at `offset`, if they lie inside and are aligned.
    #[inline]
    pub fn locate(&self, offset: i64, bytes: usize, align: usize) -> Result<*mut u8, Problem> {
        let Self { space, len, .. } = *self;
        let Some(offset) =
            usize::try_from(offset).ok().filter(|&at| at <= len && bytes <= len - at)
        else {
            return Err(Problem::OutOfBounds { space, offset, bytes, len });
        };
        if offset & (align - 1) != 0 {
            return Err(Problem::Misaligned { space, offset, align });
        }
        Ok(self.start.as_ptr().wrapping_add(offset))
    }

    pub fn holds(&self, host: *const u8) -> bool {
        host.addr().wrapping_sub(self.start.addr().get()) < self.len
    }

    /// # Safety
    /// Nothing else may use the shadow meanwhile, which holds as a checked device has one thread.
    pub unsafe fn with_shadow<R>(&self, visit: impl FnOnce(&mut Shadow) -> R) -> R {
        // SAFETY: the caller has it alone.
        visit(unsafe { &mut *self.shadow.get() })
    }

    /// # Safety
    /// No kernel may run on this region.
    pub unsafe fn host_write(
        &self,
        offset: usize,
        bytes: &[u8],
        checked: bool,
    ) -> Result<(), Problem> {
        let target = self.locate(offset as i64, bytes.len(), 1)?;
        // SAFETY: the range is in bounds, and the caller has the region alone.
        unsafe {
            target.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            if checked {
                self.with_shadow(|shadow| shadow.mark_written(offset, bytes.len()));
            }
        }
        Ok(())
    }

    /// # Safety
    /// No kernel may run on this region.
    pub unsafe fn host_read(
        &self,
        offset: usize,
        bytes: &mut [u8],
        checked: bool,
    ) -> Result<(), Problem> {
        let source = self.locate(offset as i64, bytes.len(), 1)?;
        // SAFETY: the range is in bounds, and the caller has the region alone.
        unsafe {
            if checked {
                self.with_shadow(|shadow| shadow.require_written(offset, bytes.len()))?;
            }
            source.copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len());
        }
        Ok(())
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        if let Some(layout) = Self::layout(self.len).filter(|_| !self.is_borrowed) {
            // SAFETY: `new` allocated it with this layout.
            unsafe { alloc::dealloc(self.start.as_ptr(), layout) }
        }
    }
}
