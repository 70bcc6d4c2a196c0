//! Plans and launches the moves of rows within their partitions.

use warpmat_kernels::algorithms::segments::partitions::scatter::{
    self, Buckets, Move, list_moves, make_moves,
};
use warpmat_kernels::algorithms::segments::partitions::shift::{
    ITEMS, Order, PACKS, Rows, Shift, THREADS, shift_flat, shift_rows,
};
use warpmat_kernels::algorithms::segments::partitions::starts::{NEAR, Starts};
use warpmat_std::{Divisor, Pack};

use super::Boundaries;
use crate::device::Scratch;
use crate::engine::Shipped;
use crate::engine::words::Rearrangement;
use crate::layout::Walk;
use crate::{Array, ArrayRef, Device, Element, RankMarker, Result, Storable, Vector};

/// Row `to[place]` of the result is row `from[place + offset]` of the source.
pub(crate) struct Route<'a> {
    device: &'a Device,
    starts: Starts,
    offset: i64,
    from: Order,
    to: Order,
    /// What the starts point to, for a far offset.
    _directory: Option<Vector<i64>>,
}

impl Rearrangement for Route<'_> {
    unsafe fn of_words<W: Element>(&self, source: &ArrayRef<W>, filler: W) -> Result<Array<W>> {
        // SAFETY: the launch writes every element, and the caller vouches for the rows.
        unsafe {
            let mut target = Array::uninit("a move", self.device, source.shape())?;
            self.launch(&mut target, source, filler).map(|()| target)
        }
    }
}

impl<'a> Route<'a> {
    /// Each order must name every row once. With none, the rows stay where they are.
    pub fn new(
        boundaries: &'a Boundaries,
        offset: i64,
        orders: [Option<&'a Vector<u32>>; 2],
    ) -> Result<Self> {
        let rows = boundaries.rows() as i64;
        let offset = offset.clamp(-rows, rows);
        let directory =
            (offset.unsigned_abs() > NEAR).then(|| boundaries.directory()).transpose()?;
        let starts = boundaries.starts(directory.as_ref());
        let [from, to] = orders.map(|order| order.map_or(Order::UNCHANGED, |it| Order(it.data())));
        Ok(Self { device: boundaries.device(), starts, offset, from, to, _directory: directory })
    }

    pub fn apply<T: Storable, R: RankMarker>(
        &self,
        source: &ArrayRef<T, R>,
        fill: T,
    ) -> Result<Array<T, R>> {
        assert!(source.device() == self.device && source.shape()[0] as u64 == self.starts.rows);
        // SAFETY: the source has the rows of the partitions.
        unsafe { self.of(source, fill) }
    }

    /// # Safety
    /// `source` must have the rows of the partitions, and `target` be a new array of its shape.
    unsafe fn launch<W: Element>(
        &self,
        target: &mut ArrayRef<W>,
        source: &ArrayRef<W>,
        fill: W,
    ) -> Result<()> {
        let Self { starts, offset, from, to, .. } = *self;
        let (whole, row) =
            (Walk::new([source.layout()]), Walk::new([&source.layout().without_axis(0)]));
        let shift = Shift { starts, offset, width: Divisor::new(row.size() as u64) };
        let blocks = |per_thread: usize| source.size().div_ceil(THREADS as usize * per_thread);
        let row_stride = source.strides()[0] as i64;
        let (device, target, source) = (source.device(), target.data_mut(), source.data());
        // SAFETY: as the caller promises; the target is a new array, and so aligned.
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
