//! The header of an array whose memory is another library's.

use std::sync::Arc;

use crate::device::{ArrayMemory, Buffer};
use crate::engine::Header;
use crate::error::ensure;
use crate::layout::Layout;
use crate::{Device, Result};

pub(super) struct Foreign {
    pub header: Header,
    /// What the header points to.
    _memory: Arc<ArrayMemory>,
}

impl Foreign {
    /// `first` points to the element whose indices are all 0, and `layout` has its lowest at place 0.
    ///
    /// # Safety
    /// As for [`Buffer::borrowed`], over the span of the layout.
    pub unsafe fn new(
        op: &'static str,
        device: &Device,
        first: *mut u8,
        layout: Layout,
        element_bytes: usize,
        owner: impl Send + Sync + 'static,
    ) -> Result<Self> {
        ensure!(element_bytes > 0, Argument, op, "the elements of an array must have a size");
        let bytes = layout.span().saturating_mul(element_bytes);
        let below = layout.offset() as usize * element_bytes;
        ensure!(
            bytes == 0
                || (first.addr() > below && (first.addr() - below).checked_add(bytes).is_some()),
            Argument,
            op,
            "there can be no elements of shape {:?} and strides {:?} at address {first:p}",
            layout.shape(),
            layout.strides()
        );
        let lowest = first.wrapping_sub(below);
        // SAFETY: as the caller promises.
        let (buffer, lead) =
            unsafe { Buffer::borrowed(op, device, lowest, bytes, element_bytes, owner) }?;
        let offset = layout.offset() + lead as isize;
        let memory = Arc::new(ArrayMemory(buffer));
        // SAFETY: `self` keeps the buffer, and views borrow `self`.
        let header = unsafe { Header::new(&memory.0, Layout::from_axes(offset, layout.axes())) };
        Ok(Self { header, _memory: memory })
    }
}
