//! Plans and queues the radix sort.

use warpmat_kernels::algorithms::sort::pass::{self, Pairs, SortPlan, sort_by_digit};
use warpmat_kernels::algorithms::sort::{DIGIT_BITS, Key, Progress, count, few, pick};
use warpmat_std::{Global, GlobalMut};

use super::encoding::encoding;
use crate::device::{Grid, Scratch};
use crate::engine::Shipped;
use crate::error::ensure;
use crate::{Array, ArrayRef, Direction, Element, IndexElement, Rank, Result, Vector};

/// More would only add to the atomics that gather the counts.
const COUNTING_BLOCKS_PER_MULTIPROCESSOR: usize = 4;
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
            let keys = lined_up.as_deref().unwrap_or(self.keys).data();
            // SAFETY: all three are contiguous, apart, and have room for every key.
            unsafe { self.queue(keys.cast(), sorted.data_mut().cast(), order, keeps_keys) }?;
        }
        Ok(sorted)
    }

    /// The keys, contiguous and in the starting order, unless they already are.
    fn lined_up(&self) -> Result<Option<Vector<T>>> {
        let (keys, len) = (self.keys, self.keys.size());
        let Some(order) = self.start else {
            return (!keys.is_contiguous()).then(|| keys.try_clone()).transpose();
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

    /// # Safety
    /// `keys` must be this sort's keys. `sorted`, and `order` unless it is null, must each have
    /// room for as many, apart from them.
    unsafe fn queue(
        &self,
        keys: Global<T::Word>,
        sorted: GlobalMut<T::Word>,
        order: OrderOutput,
        keeps_keys: bool,
    ) -> Result<()> {
        let (device, len) = (self.keys.device(), self.keys.size());
        let digits = self.bits.div_ceil(DIGIT_BITS).clamp(1, T::Word::DIGITS);
        let tiles = len.div_ceil(pass::tile_len::<T::Word>() as usize);
        let are_few =
            len.saturating_mul(len) <= PAIRS_PER_MULTIPROCESSOR * device.limits().multiprocessors;
        let cells =
            Scratch::filled(device, if are_few { 0 } else { Progress::cells_for(tiles) }, 0)?;
        let spare_len = if digits > 1 && !are_few { len } else { 0 };
        let spare_keys = Scratch::new(device, spare_len)?;
        let spare_order =
            Scratch::new(device, if order.pointer.address() == 0 { 0 } else { spare_len })?;
        let plan = SortPlan {
            keys,
            payloads: self.start.map_or(Global::from_address(0), |order| order.data()),
            output: Pairs { keys: sorted, payloads: order.pointer },
            spare: Pairs { keys: spare_keys.ptr_mut(), payloads: spare_order.ptr_mut() },
            progress: Progress::new(cells.ptr_mut()),
            encoding: encoding::<T>(self.direction),
            len: len as u32,
            digits,
            keeps_keys,
            widens_payloads: order.is_wide,
        };
        if are_few {
            let blocks = len.div_ceil(few::KEYS_PER_BLOCK);
            // SAFETY: the caller vouches for its pointers.
            return unsafe { device.launch(few::sort_few::<T::Word>::kernel(), blocks, (plan,)) };
        }
        let counters = len
            .div_ceil(count::THREADS as usize * count::ITEMS)
            .min(device.limits().multiprocessors * COUNTING_BLOCKS_PER_MULTIPROCESSOR);
        let grid = Grid::from(tiles).shared_bytes(pass::shared_bytes::<T::Word>());
        // SAFETY: the caller vouches for its pointers; the scratch has the sizes of the plan.
        unsafe {
            let arguments = (keys, plan.len, plan.encoding, digits, plan.progress);
            device.launch(count::count_digits::<T::Word>::kernel(), counters, arguments)?;
            (0..digits).try_for_each(|place| {
                device.launch(sort_by_digit::<T::Word>::kernel(), grid, (plan, place))
            })
        }
    }
}
