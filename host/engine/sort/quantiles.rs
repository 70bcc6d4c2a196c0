//! Plans the quantiles of each line of a division.

use std::ops::Range;

use warpmat_kernels::algorithms::select::long::{
    Searches, narrow_searches, reach, room_for, samples_of,
};
use warpmat_kernels::algorithms::select::short::select_short;
use warpmat_kernels::algorithms::select::sift::{BATCH, sift};
use warpmat_kernels::algorithms::select::sorted::read_quantiles;
use warpmat_kernels::algorithms::select::{Quantiles, THREADS, capacity, items};
use warpmat_kernels::algorithms::sort::Key;
use warpmat_kernels::algorithms::sort::short::LONGEST;
use warpmat_kernels::ops::quantile::QuantileMethod;
use warpmat_std::warp::WARP_SIZE;
use warpmat_std::{Divisor, Global, GlobalMut};

use super::{LineSort, encoding, format};
use crate::device::{Grid, Scratch};
use crate::engine::Shipped;
use crate::engine::lines::{Division, Long};
use crate::engine::reduce::Results;
use crate::error::ensure;
use crate::{Array, ArrayRef, Direction, Element, Float, Matrix, Number, Rank, Result};

// Tuned on an H100.
/// For more quantiles than this, a short line is sooner sorted.
const MOST_BISECTED: u32 = 3;
/// And for more than this, a long one.
const MOST_SIFTED: u32 = 24;
/// The buffers of so many quantiles are smaller than the keys.
const QUANTILES_AT_ONCE: u32 = 4;
/// A block sifts up to so many batches, as long as each multiprocessor still gets so many blocks.
const MOST_BATCHES: usize = 8;
const BLOCKS_PER_MULTIPROCESSOR: usize = 16;
/// A bracket seldom holds more than it should by this factor.
const CHANCE: f32 = 1.2;

/// Quantiles that make sense.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub op: &'static str,
    fractions: &'a [f64],
    method: QuantileMethod,
    skips_nan: bool,
}

impl<'a> Wanted<'a> {
    pub fn new(
        op: &'static str,
        fractions: &'a [f64],
        method: QuantileMethod,
        skips_nan: bool,
    ) -> Result<Self> {
        for fraction in fractions {
            ensure!(
                (0.0..=1.0).contains(fraction),
                Argument,
                op,
                "the quantile {fraction} is outside 0 to 1"
            );
        }
        let count = fractions.len();
        ensure!(count < 1 << 31, Argument, op, "{count} quantiles are past the limit of 2^31 - 1");
        Ok(Self { op, fractions, method, skips_nan })
    }

    pub fn count(&self) -> usize {
        self.fractions.len()
    }

    /// Just the first, into `results`.
    pub(in crate::engine) fn first<T: Element>(
        &self,
        results: Results,
        columns: usize,
    ) -> Quantiles<T::Word> {
        Quantiles {
            only: self.fractions[0],
            count: 1,
            method: self.method,
            skips_nan: self.skips_nan,
            format: format::<T>(),
            results: results.target(),
            columns: columns as u64,
            ..Quantiles::none(encoding::<T>(Direction::Ascending))
        }
    }

    /// A row for each quantile, and a column for each line. Does not wait.
    pub fn of<T: Element, U: Float>(
        &self,
        keys: &ArrayRef<T, Rank<1>>,
        division: &Division,
    ) -> Result<Matrix<U>> {
        let (device, shape) = (keys.device(), [self.count(), division.count()]);
        let lines = LineSort::new(self.op, keys, division, Direction::Ascending)?;
        if keys.is_empty() || self.fractions.is_empty() {
            return device.full(shape, U::NAN);
        }
        let several = (self.count() > 1).then(|| device.vector(self.fractions)).transpose()?;
        // SAFETY: each line is either long or short, and gets all its quantiles.
        unsafe {
            let mut results = Array::uninit(self.op, device, &shape)?;
            let wanted = Quantiles {
                fractions: several.as_ref().map_or(Global::from_address(0), |it| it.data()),
                count: self.count() as u32,
                ..self.first::<T>(Results::of(&mut results), division.count())
            };
            lines.select(wanted).map(|()| results)
        }
    }
}

/// Those that narrow a line of `len` down to what a block holds.
fn rounds<K>(mut len: u32) -> u32 {
    let mut rounds = 0;
    while rounds == 0 || len > capacity::<K>() {
        let samples = samples_of::<K>(len) as f32;
        len = (len as f32 * CHANCE * 2.0 * reach(samples, 0.5) / samples) as u32;
        rounds += 1;
    }
    rounds
}

impl<K: Number + Key> LineSort<'_, K> {
    /// # Safety
    /// The quantiles must be of these lines, which have elements.
    unsafe fn select(&self, wanted: Quantiles<K>) -> Result<()> {
        let no_outputs = (GlobalMut::from_address(0), GlobalMut::from_address(0), 0);
        // SAFETY: as the caller promises.
        unsafe {
            match self.division {
                _ if wanted.count > MOST_SIFTED && self.has_long_lines() => {
                    self.select_sorted(wanted)
                }
                Division::Even { len, .. } if len > capacity::<K>() as usize => {
                    self.select_long(wanted, 0)
                }
                Division::Even { len, .. }
                    if wanted.count <= MOST_BISECTED || self.has_long_lines() =>
                {
                    self.select_short(wanted, len as u32)
                }
                _ if self.has_long_lines() => {
                    self.select_long(wanted, LONGEST as usize)?;
                    self.merge_short(no_outputs, wanted)
                }
                _ => self.merge_short(no_outputs, wanted),
            }
        }
    }

    /// # Safety
    /// As for [`select`](Self::select).
    unsafe fn select_sorted(&self, wanted: Quantiles<K>) -> Result<()> {
        let (sorted, bounds) = (self.keys()?, self.division.bounds());
        let blocks = (self.division.count() * wanted.count as usize).div_ceil(THREADS as usize);
        let arguments = (sorted.data(), bounds, wanted, Divisor::new(bounds.count));
        // SAFETY: as the caller promises, and each quantile of each line has a thread.
        unsafe { sorted.device().launch(read_quantiles::<K>::kernel(), blocks, arguments) }
    }

    /// # Safety
    /// As for [`select`](Self::select), with even lines of `len`, which a block can hold.
    unsafe fn select_short(&self, wanted: Quantiles<K>, len: u32) -> Result<()> {
        let (lanes, threads) = match len.div_ceil(items::<K>()) {
            lanes if lanes <= WARP_SIZE => (lanes.next_power_of_two(), THREADS / 2),
            lanes => (lanes.next_multiple_of(WARP_SIZE), lanes.next_multiple_of(WARP_SIZE)),
        };
        let grid =
            Grid::of_blocks(self.division.count().div_ceil((threads / lanes) as usize), threads)
                .knowing(lanes.into());
        let arguments = (self.keys.data(), len, Divisor::new(lanes.into()), wanted);
        // SAFETY: as the caller promises, and each line has a team.
        unsafe { self.keys.device().launch(select_short::<K>::kernel(), grid, arguments) }
    }

    /// # Safety
    /// As for [`select`](Self::select), and some line may be longer than `longest_short`.
    unsafe fn select_long(&self, wanted: Quantiles<K>, longest_short: usize) -> Result<()> {
        let (device, len) = (self.keys.device(), self.keys.size());
        let enough = BLOCKS_PER_MULTIPROCESSOR * device.limits().multiprocessors * BATCH as usize;
        let tile_len = (len / enough).clamp(1, MOST_BATCHES) * BATCH as usize;
        let long = Long::new(device, &self.division, longest_short, tile_len)?;
        let at_once = wanted.count.min(QUANTILES_AT_ONCE) as usize;
        let (states, tallies) = (
            Scratch::new(device, long.most_lines * at_once)?,
            Scratch::new(device, long.most_lines * at_once)?,
        );
        let buffers = Scratch::new(device, room_for(len as u64) as usize * at_once)?;
        let last = rounds::<K>(self.division.length_bound() as u32);
        let run = |batch: Range<u32>| {
            let searches = Searches {
                lines: long.lines,
                first: batch.start,
                count: Divisor::new(batch.len() as u64),
                states: states.ptr_mut(),
                tallies: tallies.ptr_mut(),
                buffers: buffers.ptr_mut(),
            };
            // SAFETY: as the caller promises, and each search has its state, tallies, buffers and blocks.
            (0..=last).try_for_each(|round| unsafe {
                let arguments = (self.keys.data(), searches, wanted, round, last);
                device.launch(
                    narrow_searches::<K>::kernel(),
                    long.most_lines * batch.len(),
                    arguments,
                )?;
                let blocks = if round < last { long.most_tiles * batch.len() } else { 0 };
                device.launch(sift::<K>::kernel(), blocks, (searches,))
            })
        };
        let mut firsts = (0..wanted.count).step_by(at_once);
        firsts.try_for_each(|first| run(first..wanted.count.min(first + QUANTILES_AT_ONCE)))
    }
}
