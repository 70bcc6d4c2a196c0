//! Deals the rows of an array out among the ranks, and collects them again. A row is a slice along
//! the first axis: of a vector, one element.
#![allow(
    clippy::manual_try_fold,
    reason = "after an error the transfers go on, since other ranks wait"
)]

use std::ops::Range;

use ::mpi::point_to_point::{Destination, Source};
use ::mpi::topology::Communicator;

use super::Ranks;
use super::stream::{Ends, read_bytes, stream, write_bytes};
use crate::element::type_name;
use crate::error::ensure;
use crate::{Array, ArrayRef, ArrayView, ArrayViewMut, Axis, Device, RankMarker, Result, Storable};

fn rows<T: Storable>(array: &ArrayRef<T>, range: Range<usize>) -> ArrayView<'_, T> {
    array.view().with_layout(array.layout().narrowed(0, range.start, range.len()))
}

fn rows_mut<T: Storable>(array: &mut ArrayRef<T>, range: Range<usize>) -> ArrayViewMut<'_, T> {
    let layout = *rows(array, range).layout();
    array.view_mut().with_layout(layout)
}

/// Zeros in rows like those of `shape`.
fn room_for<T: Storable>(device: &Device, rows: usize, shape: &[usize]) -> Result<Array<T>> {
    device.zeros(&[&[rows], &shape[1..]].concat())
}

/// One rank's rows, and where those of each rank go among all.
struct Shares<T> {
    copy: Option<Array<T>>,
    ranges: Vec<Range<usize>>,
    total: usize,
}

impl Ranks {
    /// The rows, out of `total`, that [`scatter_rows`](Self::scatter_rows) gives to `rank`: an equal
    /// run for each, and one row more for the first ones if they do not come out even.
    pub fn share(&self, total: usize, rank: usize) -> Range<usize> {
        let start = |rank: usize| {
            total / self.size() * rank.min(self.size()) + rank.min(total % self.size())
        };
        start(rank)..start(rank.saturating_add(1))
    }

    /// Gives each rank, on its `device`, its [`share`](Self::share) of the rows of the array that rank
    /// `source` passes. What the others pass is ignored.
    ///
    /// # Errors
    /// If that rank passes no array, or the ranks disagree on it, the element type or the rank marker.
    pub fn scatter_rows<T: Storable, R: RankMarker>(
        &self,
        device: &Device,
        array: Option<&ArrayRef<T, R>>,
        source: usize,
    ) -> Result<Array<T, R>> {
        const OP: &str = "scatter_rows";
        let array = array.filter(|_| self.rank() == source).map(ArrayRef::any_rank);
        let prepare = || {
            self.require_rank(OP, source)?;
            ensure!(
                array.is_some() || self.rank() != source,
                Argument,
                OP,
                "rank {source} must pass the array"
            );
            array.map_or(Ok(None), |array| {
                array.layout().axis(OP, Axis(0)).and_then(|_| array.packed())
            })
        };
        let intent = format!(" from rank {source} on {} of rank {:?}", type_name::<T>(), R::RANK);
        let (copy, shapes) =
            self.agree(OP, &intent, array.map_or(&[], ArrayRef::shape), prepare())?;
        let (whole, shape) = (copy.as_deref().or(array), &shapes[source]);
        let mut own = self.unless_any_failed(
            OP,
            room_for(device, self.share(shape[0], self.rank()).len(), shape),
        )?;
        let moved = match whole {
            None => self.receive(source, &mut own),
            Some(whole) => (0..self.size())
                .map(|rank| self.send(rank, &rows(whole, self.share(shape[0], rank)), &mut own))
                .fold(Ok(()), Result::and),
        };
        self.unless_any_failed(OP, moved)?;
        own.into_rank()
    }

    /// Gives rank `target` the rows of all ranks, in their order, and the others `None`. Each may
    /// have any number of rows.
    ///
    /// # Errors
    /// If the ranks disagree on `target`, the shape of a row or the element type.
    pub fn gather_rows<T: Storable, R: RankMarker>(
        &self,
        array: &ArrayRef<T, R>,
        target: usize,
    ) -> Result<Option<Array<T, R>>> {
        const OP: &str = "gather_rows";
        let Shares { copy, ranges, total } = self.shares(OP, array.any_rank(), target)?;
        let (own, is_target) = (copy.as_deref().unwrap_or(array.any_rank()), self.rank() == target);
        let mut whole = self.unless_any_failed(
            OP,
            room_for(own.device(), if is_target { total } else { 0 }, own.shape()),
        )?;
        let collect = |(rank, range)| match rank == target {
            true => rows_mut(&mut whole, range).copy_from(own),
            false => self.receive(rank, &mut rows_mut(&mut whole, range)),
        };
        let moved = if is_target {
            ranges.into_iter().enumerate().map(collect).fold(Ok(()), Result::and)
        } else {
            self.send(target, own, &mut whole)
        };
        self.unless_any_failed(OP, moved)?;
        is_target.then(|| whole.into_rank()).transpose()
    }

    /// As [`gather_rows`](Self::gather_rows), to every rank.
    ///
    /// # Errors
    /// If the ranks disagree on the shape of a row or the element type.
    pub fn all_gather_rows<T: Storable, R: RankMarker>(
        &self,
        array: &ArrayRef<T, R>,
    ) -> Result<Array<T, R>> {
        const OP: &str = "all_gather_rows";
        let Shares { ranges, total, .. } = self.shares(OP, array.any_rank(), 0)?;
        let with_own_rows = room_for(array.device(), total, array.shape()).and_then(|mut whole| {
            rows_mut(&mut whole, ranges[self.rank()].clone()).copy_from(array).map(|()| whole)
        });
        let mut whole = self.unless_any_failed(OP, with_own_rows)?;
        let spread = |(rank, range)| self.broadcast(rank, &mut rows_mut(&mut whole, range));
        let moved = ranges.into_iter().enumerate().map(spread).fold(Ok(()), Result::and);
        self.unless_any_failed(OP, moved)?;
        whole.into_rank()
    }

    fn shares<T: Storable>(
        &self,
        op: &'static str,
        array: &ArrayRef<T>,
        target: usize,
    ) -> Result<Shares<T>> {
        let intent = format!(
            " to rank {target} on rows of {} of shape {:?}",
            type_name::<T>(),
            array.shape().get(1..).unwrap_or(&[])
        );
        let prepared = self
            .require_rank(op, target)
            .and_then(|()| array.layout().axis(op, Axis(0)))
            .and_then(|_| array.packed());
        let (copy, shapes) = self.agree(op, &intent, array.shape(), prepared)?;
        let mut total = 0;
        let next_range = |shape: &Vec<usize>| {
            total += shape[0];
            total - shape[0]..total
        };
        Ok(Shares { copy, ranges: shapes.iter().map(next_range).collect(), total })
    }

    /// Sends `array` to `rank`. If that is this one, it lands in `own`.
    fn send<T: Storable>(
        &self,
        rank: usize,
        array: &ArrayRef<T>,
        own: &mut ArrayRef<T>,
    ) -> Result<()> {
        if rank == self.rank() {
            // The two may be on different devices.
            return stream(Ends::Between(array, own), |_| ());
        }
        read_bytes(array, |bytes| self.communicator.process_at_rank(rank as i32).send(bytes))
    }

    fn receive<T: Storable>(&self, rank: usize, array: &mut ArrayRef<T>) -> Result<()> {
        write_bytes(array, |bytes| {
            _ = self.communicator.process_at_rank(rank as i32).receive_into(bytes)
        })
    }
}
