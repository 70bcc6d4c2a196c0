//! Plans and queues the radix sort.

use warpmat_kernels::algorithms::sort::pass::{self, Pairs, SortPlan, sort_by_digit};
use warpmat_kernels::algorithms::sort::{DIGIT_BITS, Encoding, Key, Progress, count, few, pick};
use warpmat_std::{Global, GlobalMut};

use super::encoding::encoding;
use crate::device::{Grid, Scratch};
use crate::engine::Shipped;
use crate::engine::lines::{Division, Long};
use crate::error::ensure;
use crate::{Array, ArrayRef, Device, Direction, Element, IndexElement, Rank, Result, Vector};

/// Up to so many pairs of keys, comparing them all takes less than the launches of a few passes. Tuned on an H100.
const PAIRS_PER_MULTIPROCESSOR: usize = 1 << 19;

/// A stable sort of fewer than 2^32 keys, which never waits. The device skips each byte that is the
/// same in all keys.
pub(crate) struct RadixSort<'a, T> {
    op: &'static str,
    keys: &'a ArrayRef<T, Rank<1>>,
    direction: Direction,
    bits: u32,
    start: Option<&'a Vector<u32>>,
}

/// Where the order goes.
#[derive(Clone, Copy)]
struct OrderOutput {
    /// Null if it is not wanted.
    pointer: GlobalMut<u32>,
    is_wide: bool,
}

impl<'a, T: Element> RadixSort<'a, T> {
    /// Ascending.
    pub fn new(op: &'static str, keys: &'a ArrayRef<T, Rank<1>>) -> Self {
        Self { op, keys, direction: Direction::Ascending, bits: u64::BITS, start: None }
    }

    pub fn direction(self, direction: Direction) -> Self {
        Self { direction, ..self }
    }

    /// For integer keys in `0..2^bits`: spares the launches that would find nothing to do.
    pub fn bits(self, bits: u32) -> Self {
        Self { bits, ..self }
    }

    /// Takes the keys in this order, which then settles ties. Sorting by several columns starts with
    /// the least important, and each of the others starts from the order so far.
    pub fn starting_from(self, order: Option<&'a Vector<u32>>) -> Self {
        assert!(order.is_none_or(|order| order.size() == self.keys.size()), "a place for each key");
        Self { start: order, ..self }
    }

    /// The sorted keys.
    pub fn keys(self) -> Result<Vector<T>> {
        let unwanted = OrderOutput { pointer: GlobalMut::from_address(0), is_wide: false };
        self.require_within_limit()?;
        self.run(unwanted, true)
    }

    /// The position that each sorted key came from.
    pub fn order<I: IndexElement>(self) -> Result<Vector<I>> {
        self.run_with_order(false).map(|(_unsorted, order)| order)
    }

    pub fn keys_and_order<I: IndexElement>(self) -> Result<(Vector<T>, Vector<I>)> {
        self.run_with_order(true)
    }

    fn require_within_limit(&self) -> Result<()> {
        let len = self.keys.size();
        let fits = u32::try_from(len).is_ok();
        ensure!(fits, Shape, self.op, "{len} elements are past the limit of 2^32 - 1 for a sort");
        Ok(())
    }

    fn run_with_order<I: IndexElement>(&self, keeps_keys: bool) -> Result<(Vector<T>, Vector<I>)> {
        self.require_within_limit()?;
        // SAFETY: the last pass writes every element.
        let mut order: Vector<I> =
            unsafe { Array::uninit(self.op, self.keys.device(), self.keys.shape()) }?;
        let output = OrderOutput { pointer: order.data_mut().cast(), is_wide: size_of::<I>() == 8 };
        Ok((self.run(output, keeps_keys)?, order))
    }

    /// Unless it `keeps_keys`, what it returns was only room to work in, and must not be read.
    fn run(&self, order: OrderOutput, keeps_keys: bool) -> Result<Vector<T>> {
        // SAFETY: the last pass writes every element, or the caller drops the array.
        let mut sorted = unsafe { Array::uninit(self.op, self.keys.device(), self.keys.shape()) }?;
        if !self.keys.is_empty() {
            let lined_up = self.lined_up()?;
            let passes = Passes {
                keys: lined_up.as_deref().unwrap_or(self.keys).data().cast(),
                payloads: self.start.map_or(Global::from_address(0), |order| order.data()),
                output: Pairs { keys: sorted.data_mut().cast(), payloads: order.pointer },
                encoding: encoding::<T>(self.direction),
                digits: self.bits.div_ceil(DIGIT_BITS).clamp(1, T::Word::DIGITS),
                keeps_keys,
                widens_payloads: order.is_wide,
            };
            // SAFETY: all arrays are contiguous, apart, and have room for every key.
            unsafe { passes.queue(self.keys.device(), &Division::whole(self.keys.size()), 0) }?;
        }
        Ok(sorted)
    }

    /// The keys, contiguous and in the starting order, unless they already are.
    fn lined_up(&self) -> Result<Option<Vector<T>>> {
        let (keys, len) = (self.keys, self.keys.size());
        let Some(order) = self.start else {
            return keys.packed();
        };
        // SAFETY: the kernel writes every element, and keeps each position within the keys.
        unsafe {
            let mut picked: Vector<T> = Array::uninit(self.op, keys.device(), &[len])?;
            let (to, step) = (picked.data_mut().cast(), keys.strides()[0] as i64);
            let arguments = (to, keys.data().cast(), step, order.data(), len as u32);
            let blocks = len.div_ceil(pick::THREADS as usize);
            keys.device().launch(pick::pick_keys::<T::Word>::kernel(), blocks, arguments)?;
            Ok(Some(picked))
        }
    }
}

/// What a [`SortPlan`] reads and writes.
pub(super) struct Passes<K> {
    pub keys: Global<K>,
    pub payloads: Global<u32>,
    pub output: Pairs<K>,
    pub encoding: Encoding<K>,
    pub digits: u32,
    pub keeps_keys: bool,
    pub widens_payloads: bool,
}

impl<K: Key> Passes<K> {
    /// Sorts the lines with more than `longest_short` keys, of which there may be some.
    ///
    /// # Safety
    /// Each array that is not null must have a place for each element of the division, apart from the others.
    pub unsafe fn queue(
        self,
        device: &Device,
        division: &Division,
        longest_short: usize,
    ) -> Result<()> {
        let Self { keys, payloads, output, encoding, digits, keeps_keys, widens_payloads } = self;
        let (len, multiprocessors) = (division.elements(), device.limits().multiprocessors);
        let are_few = division.count() == 1
            && len.saturating_mul(len) <= PAIRS_PER_MULTIPROCESSOR * multiprocessors;
        let long = Long::new(device, division, longest_short, pass::tile_len::<K>() as usize)?;
        let cells = Progress::cells_for(long.most_tiles, long.most_lines * digits as usize);
        let cells = Scratch::filled(device, if are_few { 0 } else { cells }, 0)?;
        let spare_len = if digits > 1 && !are_few { len } else { 0 };
        let spare_keys = Scratch::new(device, spare_len)?;
        let spare_order =
            Scratch::new(device, if output.payloads.address() == 0 { 0 } else { spare_len })?;
        let plan = SortPlan {
            keys,
            payloads,
            output,
            spare: Pairs { keys: spare_keys.ptr_mut(), payloads: spare_order.ptr_mut() },
            progress: Progress::new(cells.ptr_mut(), long.most_tiles),
            encoding,
            lines: long.lines,
            digits,
            keeps_keys,
            widens_payloads,
        };
        let counters = long.most_tiles.min(multiprocessors * count::BLOCKS as usize);
        let grid = Grid::from(long.most_tiles).shared_bytes(pass::shared_bytes::<K>());
        // SAFETY: the caller vouches for its pointers; the scratch has the sizes of the plan.
        unsafe {
            if are_few {
                return device.launch(
                    few::sort_few::<K>::kernel(),
                    len.div_ceil(few::KEYS_PER_BLOCK),
                    (plan,),
                );
            }
            device.launch(count::count_digits::<K>::kernel(), counters, (plan,))?;
            (0..digits).try_for_each(|place| {
                device.launch(sort_by_digit::<K>::kernel(), grid, (plan, place))
            })
        }
    }
}
