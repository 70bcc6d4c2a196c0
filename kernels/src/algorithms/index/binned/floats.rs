//! Adds floats to bins, in fixed point.
//!
//! Nearly always one peak serves all bins and loses no bit, and a sample of the items tells which. If the items
//! prove that wrong, they are added again. Where no peak serves, a further pass finds each bin's own.
//!
//! An `f32` leaves a slot of `f64` room to count the items, in the same access, and so to give their mean.

use core::hint::select_unpredictable;

use warpmat_std::prelude::*;

use super::exponents::Exponents;
use super::fixed_point::{Binary, Digits, FixedPoint, MAX_DIGITS, plus};
use super::{BLOCKS, Binned, NOWHERE, Slot, THREADS, TILE};
use crate::Scalar;
use crate::array::{every, from_fn};

/// How far the exponent of an item may lie above all of a sample, before it costs a second pass.
const MARGIN: u32 = 4;

/// The bytes of a slot that most items reach: all digits but the last.
pub const fn busy_bytes(float_bytes: usize) -> usize {
    2 * float_bytes
}

/// The size of the table, for so many slots and blocks.
pub const fn table_bytes(float_bytes: usize, slots: usize, blocks: usize) -> usize {
    slots * (busy_bytes(float_bytes) + size_of::<i64>() + size_of::<u32>())
        + 2 * blocks * size_of::<Exponents>()
}

/// The host works its parts out, which spares registers.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Table {
    /// All digits but the last, slot by slot.
    leading: GlobalMut<i64>,
    last: GlobalMut<i64>,
    /// Zero for a bin that has had no term but minus zero.
    peaks: GlobalMut<u32>,
    /// What each block found in its sample, and in all its items.
    sampled: GlobalMut<Exponents>,
    seen: GlobalMut<Exponents>,
}

impl Table {
    /// Over [`table_bytes`].
    pub fn new(memory: GlobalMut<u8>, float_bytes: usize, slots: usize, blocks: usize) -> Self {
        let last = memory.at(slots * busy_bytes(float_bytes)).cast::<i64>();
        let peaks = last.at(slots).cast::<u32>();
        let sampled = peaks.at(slots).cast::<Exponents>();
        Self { leading: memory.cast(), last, peaks, sampled, seen: sampled.at(blocks) }
    }

    fn digit<const LEN: usize>(self, slot: u32, place: usize) -> GlobalMut<i64> {
        match LEN - 1 {
            last if place == last => self.last.at(slot),
            leading => self.leading.at(slot * leading as u32 + place as u32),
        }
    }

    /// # Safety
    /// The slot must be one of the table, or [`NOWHERE`].
    unsafe fn add_digit<const LEN: usize>(self, slot: u32, place: usize, digit: i64) {
        if slot != NOWHERE && digit != 0 {
            self.digit::<LEN>(slot, place).post_add(0, digit);
        }
    }

    /// # Safety
    /// The warp must call it, with slots of the table.
    unsafe fn add<const LEN: usize>(self, slot: u32, digits: Digits) {
        self.add_digit::<LEN>(slot, LEN - 1, digits[LEN - 1]);
        if LEN < MAX_DIGITS {
            return self.add_digit::<LEN>(slot, 0, digits[0]);
        }
        // The cache takes neighbouring words at a stroke, so two lanes add the digits of one, and then of the other.
        let is_odd = warp::lane_id() % 2 == 1;
        let pick = |is_second: bool| select_unpredictable(is_second, digits[1], digits[0]);
        let (kept, given) = (pick(is_odd), pick(!is_odd));
        let (own, theirs) =
            ((slot, kept), (warp::shuffle_xor(slot, 1), warp::shuffle_xor(given, 1)));
        for turn in 0..2 {
            let is_own = turn == u32::from(is_odd);
            let slot = select_unpredictable(is_own, own.0, theirs.0);
            let digit = select_unpredictable(is_own, own.1, theirs.1);
            if slot != NOWHERE {
                self.leading.post_add(2 * slot + u32::from(is_odd), digit);
            }
        }
    }
}

fn is_minus_zero<T: Binary>(value: T) -> bool {
    value.is_zero() && value.is_negative()
}

/// The steps of one launch.
#[derive(Clone, Copy)]
struct Adding<'a, T, const LEN: usize> {
    plan: &'a Binned,
    table: Table,
    format: FixedPoint,
    values: Global<T>,
    target: GlobalMut<T>,
}

impl<T: Binary, const LEN: usize> Adding<'_, T, LEN> {
    /// Whether the second word of a slot is a count.
    const COUNTS: bool = LEN > T::DIGITS;

    /// From one block's tile of the sample to the next.
    fn sample_spacing(&self) -> u32 {
        self.plan.item_count.div_ceil(thread::grid_dim_x())
    }

    /// A minus zero in the target counts as not finite, since only a bin's own peak tells whether it must keep its
    /// sign. So does a gap, whose contents must not sway the rounding.
    ///
    /// # Safety
    /// As for [`add_floats()`].
    unsafe fn sample(&self) -> Exponents {
        let Self { plan, values, target, .. } = *self;
        let (items, _) = plan.items_from(block::index() * self.sample_spacing());
        let sample = plan.items.offsets_of_each(items).map(|[_, at, _]| values.load(at));
        let mut found = sample.iter().fold(Exponents::NONE, |found, &value| found.with(value));
        for bin in every(grid::thread_index() as u32, plan.bin_count, grid::thread_count() as u32) {
            if plan.has_gaps || is_minus_zero(target.load(plan.places.offsets_u32(bin)[0])) {
                found = found.with(T::NAN);
            }
        }
        found
    }

    /// # Safety
    /// As for [`add_floats()`].
    unsafe fn clear(&self, first: u32) {
        self.plan.for_each_slot(first, |Slot { number, .. }| {
            if number != NOWHERE {
                (0..LEN).for_each(|place| self.table.digit::<LEN>(number, place).store(0, 0));
                self.table.peaks.store(number, 0);
            }
        });
    }

    /// # Safety
    /// As for [`add_floats()`]. The window must be clear.
    unsafe fn find_peaks(&self, first: u32) {
        let peaks = self.table.peaks;
        self.plan.for_each_item(
            first,
            |_, offset| self.values.load(offset),
            |bin, value| {
                if bin != NOWHERE
                    && !is_minus_zero(value)
                    && value.exponent() > peaks.load_relaxed(bin)
                {
                    peaks.post_max(bin, value.exponent());
                }
            },
        );
    }

    /// # Safety
    /// As for [`add_floats()`]. Without a `common` one, the window's peaks must be found.
    unsafe fn peak(&self, bin: u32, common: Option<u32>) -> u32 {
        common.unwrap_or_else(|| if bin == NOWHERE { 0 } else { self.table.peaks.load(bin) })
    }

    /// Returns the exponents of this thread's items. Few have a last digit, so the block's own bins leave that out.
    ///
    /// # Safety
    /// As for [`add_floats()`]. The window must be clear, but for its peaks.
    unsafe fn add_items(&self, first: u32, common: Option<u32>) -> Exponents {
        let (Self { plan, table, .. }, mut seen) = (*self, Exponents::NONE);
        let (local, last) = (plan.local, LEN - 1);
        let scale = common
            .filter(|_| size_of::<T>() == size_of::<f32>())
            .map(|peak| self.format.scale(peak));
        let add = |bin: u32, value: T| {
            let digits = match scale {
                Some(scale) => self.format.scaled_digits(value.cast(), scale),
                None => self.format.digits(value, self.peak(bin, common)),
            };
            let digits = if Self::COUNTS { [digits[0], 1, digits[1]] } else { digits };
            seen = seen.with(value);
            if !local.is_used() {
                let (slot, digits) = plan.pooled(bin, digits, plus);
                table.add::<LEN>(slot, digits);
            } else if bin != NOWHERE {
                (0..last).for_each(|place| local.add(place as u32, bin, digits[place] as u64));
                table.add_digit::<LEN>(plan.slot(bin, block::index()), last, digits[last]);
            }
        };
        let flush = |bin: u32| {
            for place in 0..last {
                let total = local.total(place as u32, bin) as i64;
                table.add_digit::<LEN>(plan.slot(bin, block::index()), place, total);
            }
        };
        local
            .around(|| plan.for_each_item(first, |_, offset| self.values.load(offset), add), flush);
        seen
    }

    /// # Safety
    /// As for [`add_floats()`]. All blocks must have added their items.
    unsafe fn carry_over(&self, first: u32, common: Option<u32>) {
        let Self { plan, table, target, .. } = *self;
        plan.for_each_slot(first, |Slot { number, place }| {
            let is_there = |at: usize| number != NOWHERE && at < LEN;
            let own = from_fn(|at| {
                if is_there(at) { table.digit::<LEN>(number, at).load_from_l2(0) } else { 0 }
            });
            let sums = plan.of_all_copies(own, plus);
            let (sums, counted) = if Self::COUNTS {
                ([sums[0], sums[2], 0], Some(sums[1] as u64))
            } else {
                (sums, None)
            };
            let is_reached = || match common {
                Some(_) => sums[0] | sums[1] | sums[2] != 0,
                None => self.peak(number, common) != 0,
            };
            let is_mean = Self::COUNTS || plan.counts.address() != 0;
            if let Some(place) = place.filter(|_| is_mean || is_reached()) {
                let count = counted.or_else(|| is_mean.then(|| plan.counts.load(first + number)));
                let sum = self.format.value::<T>(sums, self.peak(number, common), count);
                target.store(place, (target.load(place).cast::<f64>() + sum).cast());
            }
        });
    }
}

/// A slot has `LEN` words: the digits of `T`, or one more for a mean.
///
/// # Safety
/// Every thread of a cooperative launch must call it. The plan must describe its arrays, with a table of
/// [`table_bytes`] for floats of as many digits.
#[kernel(unlisted, threads = THREADS, min_blocks = BLOCKS)]
pub unsafe fn add_floats<T: Binary, const LEN: usize>(plan: Binned) {
    let (table, format) = (plan.of_floats, FixedPoint::for_sums_of(plan.item_count));
    let (values, target) = (plan.values.cast::<T>(), plan.target.cast());
    let adding = Adding::<T, LEN> { plan: &plan, table, format, values, target };
    adding.sample().report(table.sampled);
    let (mut first, mut common) = (0, None);
    let (mut is_new, mut is_guess) = (true, adding.sample_spacing() > TILE);
    while first < plan.bin_count {
        adding.clear(first);
        grid::sync(plan.barrier);
        if core::mem::take(&mut is_new) {
            common = Exponents::of_all(table.sampled)
                .peak::<T>(if is_guess { MARGIN } else { 0 }, format);
        }
        if common.is_none() {
            adding.find_peaks(first);
            grid::sync(plan.barrier);
        }
        let seen = adding.add_items(first, common);
        let guess = common.filter(|_| core::mem::take(&mut is_guess));
        if guess.is_some() {
            seen.report(table.seen);
        }
        grid::sync(plan.barrier);

        if plan.lookup.verdict.is_bad_so_far() {
            return;
        }
        if let Some(peak) = guess {
            let all = Exponents::of_all(table.seen);
            if !all.fit_under::<T>(peak, format) {
                common = all.peak::<T>(0, format);
                continue;
            }
        }
        adding.carry_over(first, common);
        first += plan.window;
    }
}
