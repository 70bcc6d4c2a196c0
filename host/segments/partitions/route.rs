//! Moving rows: by an offset within their partitions, and into or out of the order of those.

use warpmat_kernels::segments::partitions::shift::{
    ITEMS, Order, PACKS, Rows, Shift, THREADS, shift_rows, shift_vector,
};
use warpmat_kernels::segments::partitions::starts::Starts;
use warpmat_std::{Divisor, Pack};

use crate::layout::Walk;
use crate::{Array, ArrayRef, Element, Result};

/// Row `to[place]` of the result is row `from[place + offset]` of the source.
pub(super) struct Route {
    pub starts: Starts,
    pub offset: i64,
    pub from: Order,
    pub to: Order,
}

impl Route {
    /// # Safety
    /// The starts must reach the offset, each order must name every row once, and `source` must
    /// have those rows on the same device.
    pub unsafe fn apply<T: Element, R>(
        &self,
        op: &'static str,
        source: &ArrayRef<T, R>,
        fill: T,
    ) -> Result<Array<T, R>> {
        // SAFETY: the launch writes every element, and the caller vouches for the rest.
        unsafe {
            let mut target = Array::<T, R>::uninit(op, source.device(), source.shape())?;
            let words = target.any_rank_mut().retyped_mut::<T::Word>();
            self.launch(words, source.any_rank().retyped(), bytemuck::cast(fill))?;
            Ok(target)
        }
    }

    unsafe fn launch<W: Element>(
        &self,
        target: &mut ArrayRef<W>,
        source: &ArrayRef<W>,
        fill: W,
    ) -> Result<()> {
        let Self { starts, offset, from, to } = *self;
        let shift = Shift { starts, offset, row_stride: source.strides()[0] as i64 };
        let row = Walk::new([&source.layout().without_axis(0)]);
        let blocks = |per_thread: usize| source.size().div_ceil(THREADS as usize * per_thread);
        let (device, target, source) = (source.device(), target.data_mut(), source.data());
        if row.size() == 1 && from.is_unchanged() && to.is_unchanged() {
            let blocks = blocks(PACKS * Pack::<W>::LEN);
            let arguments = (target, source, shift, fill);
            // SAFETY: as for `apply`; the target is a new array, and so aligned.
            unsafe { device.launch(shift_vector::<W>::kernel(), blocks, arguments) }
        } else {
            let width = Divisor::new(row.size() as u64);
            let rows = Rows { source_order: from, target_order: to, width, columns: row.indexer() };
            let arguments = (target, source, shift, rows, fill);
            // SAFETY: as for `apply`.
            unsafe { device.launch(shift_rows::<W>::kernel(), blocks(ITEMS), arguments) }
        }
    }
}
