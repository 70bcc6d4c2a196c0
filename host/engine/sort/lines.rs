//! Sorts each line of a division: short ones by merging, and long ones by digits.

use warpmat_kernels::algorithms::select::Quantiles;
use warpmat_kernels::algorithms::sort::pass::Pairs;
use warpmat_kernels::algorithms::sort::short::{
    ITEMS, LONGEST, ShortSort, THREADS, sort_short_lines,
};
use warpmat_kernels::algorithms::sort::{Encoding, Key};
use warpmat_std::{Global, GlobalMut};

use super::Outputs;
use super::encoding::encoding;
use super::radix::Passes;
use crate::engine::Shipped;
use crate::engine::lines::Division;
use crate::{Array, ArrayRef, Direction, Element, Number, Rank, Result, Vector};

// Tuned on an H100.
/// A block takes up to so many tiles of segments, as its last turn is only partly filled...
const MOST_TILES: usize = 8;
/// ...as long as each multiprocessor still gets so many blocks.
const BLOCKS_PER_MULTIPROCESSOR: usize = 16;

/// Lines of keys, as words. Nothing that is done with them waits.
pub(crate) struct LineSort<'a, K> {
    pub(super) op: &'static str,
    pub(super) keys: &'a ArrayRef<K, Rank<1>>,
    pub(super) division: Division,
    pub(super) encoding: Encoding<K>,
}

impl<'a, K: Number + Key> LineSort<'a, K> {
    pub fn new<T: Element<Word = K>>(
        op: &'static str,
        keys: &'a ArrayRef<T, Rank<1>>,
        division: &Division,
        direction: Direction,
    ) -> Result<Self> {
        division.assert_holds(keys);
        division.require_countable(op)?;
        Ok(Self {
            op,
            keys: keys.retyped(),
            division: division.clone(),
            encoding: encoding::<T>(direction),
        })
    }

    pub fn keys(&self) -> Result<Vector<K>> {
        self.run(Outputs::VALUES).map(|(keys, _)| keys)
    }

    /// The place in its line that each sorted key came from.
    pub fn order(&self) -> Result<Vector<i64>> {
        self.run(Outputs::ORDER).map(|(_, order)| order)
    }

    pub fn keys_and_order(&self) -> Result<(Vector<K>, Vector<i64>)> {
        self.run(Outputs::BOTH)
    }

    pub(super) fn has_long_lines(&self) -> bool {
        self.division.length_bound() > LONGEST as usize
    }

    /// What is not wanted must not be read. Even lines that are short can give just a `head`.
    pub(super) fn run(
        &self,
        Outputs { values: wants_keys, order: wants_order, head }: Outputs,
    ) -> Result<(Vector<K>, Vector<i64>)> {
        let (device, is_even) = (self.keys.device(), self.division.bounds().are_even());
        assert!(head.is_none_or(|head| {
            is_even && !self.has_long_lines() && (1..=self.division.length_bound()).contains(&head)
        }));
        let len = head.map_or(self.keys.size(), |head| head * self.division.count());
        let if_wanted = |is_wanted: bool| [if is_wanted { len } else { 0 }];
        // SAFETY: each line is either long or short, and so written. With no room, an array is null. The long ones
        // go first, since they use the order as room to work in.
        unsafe {
            let mut sorted =
                Array::uninit(self.op, device, &if_wanted(wants_keys || self.has_long_lines()))?;
            let mut order = Array::<i64, _>::uninit(self.op, device, &if_wanted(wants_order))?;
            if len > 0 && self.has_long_lines() {
                let passes = Passes {
                    keys: self.keys.data(),
                    payloads: Global::from_address(0),
                    output: Pairs { keys: sorted.data_mut(), payloads: order.data_mut().cast() },
                    encoding: self.encoding,
                    digits: K::DIGITS,
                    keeps_keys: wants_keys,
                    widens_payloads: wants_order,
                };
                passes.queue(device, &self.division, LONGEST as usize)?;
            }
            if len > 0 && !(is_even && self.has_long_lines()) {
                let keys = if wants_keys { sorted.data_mut() } else { GlobalMut::from_address(0) };
                let outputs = (keys, order.data_mut().cast(), head.unwrap_or(0) as u32);
                self.merge_short(outputs, Quantiles::none(self.encoding))?;
            }
            Ok((sorted, order))
        }
    }

    /// # Safety
    /// The outputs must be as [`ShortSort`] says, or the quantiles be of these lines. Even lines must be short, and not empty.
    pub(super) unsafe fn merge_short(
        &self,
        (sorted, order, head): (GlobalMut<K>, GlobalMut<u64>, u32),
        wanted: Quantiles<K>,
    ) -> Result<()> {
        let device = self.keys.device();
        let (shares, step, cuts) = match &self.division {
            Division::Even { count, len } => {
                (*count, THREADS as usize / len.div_ceil(ITEMS), Global::from_address(0))
            }
            Division::Segments(segments) => {
                let enough = BLOCKS_PER_MULTIPROCESSOR * device.limits().multiprocessors;
                (
                    segments.tiles(),
                    (segments.tiles() / enough).clamp(1, MOST_TILES),
                    segments.tiling().cuts,
                )
            }
        };
        let plan = ShortSort {
            keys: self.keys.data(),
            encoding: self.encoding,
            bounds: self.division.bounds(),
            step: step as u64,
            shares: shares as u64,
            cuts,
            sorted,
            order,
            head,
        };
        // SAFETY: as the caller promises, and the blocks cover the shares.
        unsafe {
            device.launch(sort_short_lines::<K>::kernel(), shares.div_ceil(step), (plan, wanted))
        }
    }
}
