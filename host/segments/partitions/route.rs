//! Moving rows: by an offset within their partitions, and into or out of the order of those.

use warpmat_kernels::segments::partitions::scatter::{self, Buckets, Move, list_moves, make_moves};
use warpmat_kernels::segments::partitions::shift::{
    ITEMS, Order, PACKS, Rows, Shift, THREADS, shift_flat, shift_rows,
};
use warpmat_kernels::segments::partitions::starts::{NEAR, Starts};
use warpmat_std::{Divisor, Pack};

use super::Partitions;
use crate::device::Scratch;
use crate::instances::Shipped;
use crate::layout::Walk;
use crate::{Array, ArrayRef, Device, Element, Result, Vector};

impl Partitions {
    /// A copy of `values` whose rows stand partition by partition.
    pub(super) fn in_partition_order<T: Element, R>(
        &self,
        op: &'static str,
        values: &ArrayRef<T, R>,
    ) -> Result<Array<T, R>> {
        self.require_rows(op, values)?;
        // SAFETY: the order is that of these rows.
        unsafe { self.reordering(self.order(), Order::UNCHANGED).apply(op, values, T::ZERO) }
    }

    /// Undoes [`in_partition_order`](Self::in_partition_order).
    pub(super) fn in_row_order<T: Element>(
        &self,
        op: &'static str,
        values: Vector<T>,
    ) -> Result<Vector<T>> {
        self.require_rows(op, &values)?;
        if self.order.is_none() {
            return Ok(values);
        }
        // SAFETY: the order is that of these rows.
        unsafe { self.reordering(Order::UNCHANGED, self.order()).apply(op, &values, T::ZERO) }
    }

    /// Each row's value from `offset` rows on in its partition, or `fill`.
    pub(super) fn shifted<T: Element, R>(
        &self,
        op: &'static str,
        values: &ArrayRef<T, R>,
        offset: i64,
        fill: T,
    ) -> Result<Array<T, R>> {
        self.require_rows(op, values)?;
        let (order, rows) = (self.order(), self.rows() as i64);
        let offset = offset.clamp(-rows, rows);
        let is_far = offset.unsigned_abs() > NEAR;
        let directory = is_far.then(|| self.boundaries.directory()).transpose()?;
        let starts = self.boundaries.starts(directory.as_ref());
        // SAFETY: the route is that of these partitions, and `values` has their rows.
        unsafe { Route { starts, offset, from: order, to: order }.apply(op, values, fill) }
    }

    fn order(&self) -> Order {
        self.order.as_ref().map_or(Order::UNCHANGED, |order| Order(order.data()))
    }

    fn reordering(&self, from: Order, to: Order) -> Route {
        Route { starts: self.boundaries.starts(None), offset: 0, from, to }
    }
}

/// Row `to[place]` of the result is row `from[place + offset]` of the source.
struct Route {
    starts: Starts,
    offset: i64,
    from: Order,
    to: Order,
}

impl Route {
    /// # Safety
    /// The starts must reach the offset, each order must name every row once, and `source` must
    /// have those rows on the same device.
    unsafe fn apply<T: Element, R>(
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

    /// # Safety
    /// As for [`apply`](Self::apply), and `target` must be a new array of the shape of `source`.
    unsafe fn launch<W: Element>(
        &self,
        target: &mut ArrayRef<W>,
        source: &ArrayRef<W>,
        fill: W,
    ) -> Result<()> {
        let Self { starts, offset, from, to } = *self;
        let (whole, row) =
            (Walk::new([source.layout()]), Walk::new([&source.layout().without_axis(0)]));
        let shift = Shift { starts, offset, width: Divisor::new(row.size() as u64) };
        let blocks = |per_thread: usize| source.size().div_ceil(THREADS as usize * per_thread);
        let row_stride = source.strides()[0] as i64;
        let (device, target, source) = (source.device(), target.data_mut(), source.data());
        // SAFETY: as for `apply`; the target is a new array, and so aligned.
        unsafe {
            if whole.axes().len() <= 1 && from.is_unchanged() && to.is_unchanged() {
                let stride = whole.axes().next().map_or(0, |(_, [stride])| stride as i64);
                let blocks = blocks(PACKS * Pack::<W>::LEN);
                device.launch(
                    shift_flat::<W>::kernel(),
                    blocks,
                    (target, source, stride, shift, fill),
                )
            } else if row.size() == 1 && !to.is_unchanged() {
                let moves = self.list_moves(device, shift)?;
                let blocks = whole.size().div_ceil(scatter::THREADS as usize * scatter::MADE);
                let arguments = (target, source, row_stride, moves.ptr(), starts.rows, fill);
                device.launch(make_moves::<W>::kernel(), blocks, arguments)
            } else {
                let columns = row.indexer();
                let rows =
                    Rows { source_order: from, target_order: to, stride: row_stride, columns };
                let arguments = (target, source, shift, rows, fill);
                device.launch(shift_rows::<W>::kernel(), blocks(ITEMS), arguments)
            }
        }
    }

    /// # Safety
    /// `shift` must have this route's starts, and the order `to` must name each row once.
    unsafe fn list_moves(&self, device: &Device, shift: Shift) -> Result<Scratch<Move>> {
        let (rows, buckets) = (self.starts.rows as usize, scatter::BUCKETS as usize);
        let (moves, filled) = (Scratch::new(device, rows)?, Scratch::filled(device, buckets, 0)?);
        let row_bits = rows.div_ceil(buckets).next_power_of_two().ilog2();
        let buckets = Buckets { moves: moves.ptr_mut(), filled: filled.ptr_mut(), row_bits };
        let blocks = rows.div_ceil(scatter::TILE as usize);
        // SAFETY: the order names each row once, so no bucket overflows.
        unsafe {
            device.launch(list_moves::kernel(), blocks, (buckets, shift, self.from, self.to))
        }?;
        Ok(moves)
    }
}
