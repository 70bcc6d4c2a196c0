//! Lines that lie end to end, as sorts, selections and windows take them.

use std::sync::Arc;

use warpmat_kernels::algorithms::lines::{
    LineBounds, Listed, LongLines, THREADS, fill_directory, list_long_lines,
};
use warpmat_std::{Divisor, Global};

use super::Shipped;
use super::segments::Segments;
use crate::device::Scratch;
use crate::error::ensure;
use crate::{ArrayRef, Device, Rank, Result, Storable};

/// How a contiguous vector falls into lines.
#[derive(Clone)]
pub(crate) enum Division {
    Even { count: usize, len: usize },
    Segments(Arc<Segments>),
}

impl Division {
    pub fn whole(len: usize) -> Self {
        Self::Even { count: 1, len }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Even { count, .. } => *count,
            Self::Segments(segments) => segments.count(),
        }
    }

    pub fn elements(&self) -> usize {
        match self {
            Self::Even { count, len } => count * len,
            Self::Segments(segments) => segments.elements(),
        }
    }

    /// No line is longer.
    pub fn length_bound(&self) -> usize {
        match self {
            Self::Even { len, .. } => *len,
            Self::Segments(segments) => segments.length_bound(),
        }
    }

    pub fn require_countable(&self, op: &'static str) -> Result<()> {
        let len = self.length_bound();
        let fits = u32::try_from(len).is_ok();
        ensure!(fits, Shape, op, "{len} elements are past the limit of 2^32 - 1 for one line");
        Ok(())
    }

    pub fn assert_holds<T: Storable>(&self, values: &ArrayRef<T, Rank<1>>) {
        assert!(values.is_contiguous());
        self.assert_covers(values);
    }

    /// The same, for values with any step.
    pub fn assert_covers<T: Storable>(&self, values: &ArrayRef<T, Rank<1>>) {
        assert_eq!(values.size(), self.elements());
        assert!(!matches!(self, Self::Segments(it) if it.device() != values.device()));
    }

    /// The same lines as segments. There must be elements.
    pub fn segments(&self, device: &Device) -> Result<Arc<Segments>> {
        match *self {
            Self::Segments(ref segments) => Ok(Arc::clone(segments)),
            Self::Even { count, len } => {
                let offsets = device.arange(0, (count * len) as i64 + 1, len as i64)?;
                Ok(Arc::new(Segments::new(offsets, count * len)?.none_longer_than(len)))
            }
        }
    }

    /// With no directory.
    pub(super) fn bounds(&self) -> LineBounds {
        let none = Global::from_address(0);
        let (offsets, len) = match self {
            Self::Even { len, .. } => (none, *len),
            Self::Segments(segments) => (segments.tiling().offsets, 0),
        };
        let [len, count, elements] = [len, self.count(), self.elements()].map(|it| it as u64);
        LineBounds { offsets, directory: none, len: Divisor::new(len), count, elements }
    }

    /// With a directory, which lasts as long as the scratch.
    pub(super) fn searchable_bounds(&self, device: &Device) -> Result<(LineBounds, Scratch<u64>)> {
        let bounds = self.bounds();
        let is_needed = !bounds.are_even() && bounds.elements > 0;
        let entries = if is_needed { bounds.directory_len() as usize } else { 0 };
        let (directory, blocks) =
            (Scratch::new(device, entries)?, entries.div_ceil(THREADS as usize));
        // SAFETY: there is a thread for each entry, and none unless there are offsets and elements.
        unsafe { device.launch(fill_directory::kernel(), blocks, (directory.ptr_mut(), bounds)) }?;
        Ok((LineBounds { directory: directory.ptr(), ..bounds }, directory))
    }
}

/// The long lines of a division, and the most that there can be of them and of their tiles.
pub(super) struct Long {
    pub lines: LongLines,
    pub most_lines: usize,
    pub most_tiles: usize,
    _memory: (Scratch<u64>, Scratch<Listed>, Scratch<u32>),
}

impl Long {
    /// Those with more than `longest_short` elements. Some line may be that long, and all be countable.
    pub fn new(
        device: &Device,
        division: &Division,
        longest_short: usize,
        tile_len: usize,
    ) -> Result<Self> {
        let (bounds, elements) = (division.bounds(), division.elements());
        let (most_lines, per_line) = (
            division.count().min(elements / (longest_short + 1)),
            division.length_bound().div_ceil(tile_len),
        );
        let most_tiles = (most_lines * per_line).min(most_lines + elements / tile_len);
        let if_listed = |len: usize| if bounds.are_even() { 0 } else { len };
        let totals = Scratch::filled(device, if_listed(1), 0)?;
        let (list, owners) = (
            Scratch::new(device, if_listed(most_lines))?,
            Scratch::new(device, if_listed(most_tiles))?,
        );
        let lines = LongLines {
            bounds,
            tile_len: tile_len as u32,
            tiles_per_line: Divisor::new(per_line as u64),
            totals: totals.ptr_mut(),
            list: list.ptr_mut(),
            owners: owners.ptr_mut(),
        };
        let blocks = if_listed(division.count()).div_ceil(THREADS as usize);
        // SAFETY: there is a thread for each segment, and room for all that can be long.
        unsafe { device.launch(list_long_lines::kernel(), blocks, (lines, longest_short as u32)) }?;
        Ok(Self { lines, most_lines, most_tiles, _memory: (totals, list, owners) })
    }
}
