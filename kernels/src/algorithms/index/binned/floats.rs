//! Adds floats to bins, in fixed point.
//!
//! A first pass finds the range of the exponents. Nearly always one peak then serves all bins, and loses no
//! bit. If not, another pass finds each bin's own.

use core::hint::select_unpredictable;

use warpmat_std::prelude::*;

use super::fixed_point::{Binary, Digits, FixedPoint, MAX_DIGITS, plus};
use super::{BLOCKS, Binned, NOWHERE, Slot, THREADS};
use crate::Scalar;
use crate::array::from_fn;

/// The bytes of a slot that most items reach: all digits but the last.
pub const fn busy_bytes(float_bytes: usize) -> usize {
    2 * float_bytes
}

/// The size of the table, for so many slots and blocks.
pub const fn table_bytes(float_bytes: usize, slots: usize, blocks: usize) -> usize {
    slots * (busy_bytes(float_bytes) + size_of::<i64>() + size_of::<u32>())
        + blocks * size_of::<Exponents>()
}

/// Those of some floats that are not zero.
#[derive(Clone, Copy)]
#[repr(C)]
struct Exponents {
    least: u32,
    greatest: u32,
}

impl Exponents {
    const NONE: Self = Self { least: u32::MAX, greatest: 1 };

    fn join(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), greatest: self.greatest.max(other.greatest) }
    }
}

#[derive(Clone, Copy)]
struct Table {
    /// All digits but the last, slot by slot.
    leading: GlobalMut<i64>,
    last: GlobalMut<i64>,
    /// Zero for a bin that has had no term but minus zero.
    peaks: GlobalMut<u32>,
    /// What each block found.
    surveys: GlobalMut<Exponents>,
}

impl Table {
    fn of<T: Binary>(plan: &Binned) -> Self {
        let leading = plan.table.cast::<i64>();
        let last = leading.at(plan.slots() * (T::DIGITS as u32 - 1));
        let peaks = last.at(plan.slots()).cast::<u32>();
        Self { leading, last, peaks, surveys: peaks.at(plan.slots()).cast() }
    }

    fn digit<T: Binary>(self, slot: u32, place: usize) -> GlobalMut<i64> {
        match T::DIGITS - 1 {
            last if place == last => self.last.at(slot),
            leading => self.leading.at(slot * leading as u32 + place as u32),
        }
    }

    /// # Safety
    /// The warp must call it, with slots of the table.
    unsafe fn add<T: Binary>(self, slot: u32, digits: Digits) {
        let add = |slot: u32, place: usize, digit: i64| {
            if slot != NOWHERE && digit != 0 {
                self.digit::<T>(slot, place).atomic_add(0, digit);
            }
        };
        add(slot, T::DIGITS - 1, digits[T::DIGITS - 1]);
        if T::DIGITS < MAX_DIGITS {
            return add(slot, 0, digits[0]);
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
                self.leading.atomic_add(2 * slot + u32::from(is_odd), digit);
            }
        }
    }
}

fn is_minus_zero<T: Binary>(value: T) -> bool {
    value.is_zero() && value.is_negative()
}

/// The exponents of this block's items. A minus zero in the target counts as not finite, since only a bin's
/// own peak tells whether it must keep its sign. So does a gap, whose contents must not sway the rounding.
///
/// # Safety
/// The block must call it, and the plan describe its arrays.
unsafe fn survey<T: Binary>(plan: &Binned) -> Exponents {
    let mut found = Exponents::NONE;
    plan.for_each_turn(|items, _| {
        let values: [T; _] =
            items.map(|item| plan.values.cast().load(plan.items.offsets_u32(item)[1]));
        for &value in &values {
            let own = Exponents { least: value.exponent(), greatest: value.exponent() };
            found = found.join(if value.is_zero() { Exponents::NONE } else { own });
        }
    });
    let mut bin = grid::thread_index() as u32;
    while bin < plan.bin_count {
        if plan.has_gaps
            || is_minus_zero::<T>(plan.target.cast().load(plan.places.offsets_u32(bin)[0]))
        {
            found.greatest = T::NOT_FINITE;
        }
        bin += grid::thread_count() as u32;
    }
    block::reduce(found, Exponents::NONE, Exponents::join)
}

/// The peak that serves all bins, if one does.
///
/// # Safety
/// The block must call it, once every block has stored its survey.
unsafe fn common_peak<T: Binary>(table: Table, format: FixedPoint) -> Option<u32> {
    let (mut found, mut block) = (Exponents::NONE, thread::thread_idx_x());
    while block < thread::grid_dim_x() {
        found = found.join(table.surveys.load_from_l2(block));
        block += THREADS;
    }
    let Exponents { least, greatest } = block::reduce(found, Exponents::NONE, Exponents::join);
    (greatest < T::NOT_FINITE && greatest.saturating_sub(least) <= format.reach::<T>())
        .then_some(greatest)
}

/// # Safety
/// Every thread of a cooperative launch must call it. The plan must describe its arrays, with a table of
/// [`table_bytes`].
#[kernel(unlisted, threads = THREADS, min_blocks = BLOCKS)]
pub unsafe fn add_floats<T: Binary>(plan: Binned) {
    let (table, format) = (Table::of::<T>(&plan), FixedPoint::for_sums_of(plan.item_count));
    let (target, load) =
        (plan.target.cast::<T>(), |_, offset| plan.values.cast::<T>().load(offset));
    let found = survey::<T>(&plan);
    if thread::thread_idx_x() == 0 {
        table.surveys.store(block::index(), found);
    }
    plan.for_each_window(|first| {
        plan.for_each_slot(first, |Slot { number, .. }| {
            if number != NOWHERE {
                (0..T::DIGITS).for_each(|place| table.digit::<T>(number, place).store(0, 0));
                table.peaks.store(number, 0);
            }
        });
        grid::sync(plan.barrier);

        let common = common_peak::<T>(table, format);
        if common.is_none() {
            plan.for_each_item(first, load, |bin, value| {
                if bin != NOWHERE
                    && !is_minus_zero(value)
                    && value.exponent() > table.peaks.load_relaxed(bin)
                {
                    table.peaks.atomic_max(bin, value.exponent());
                }
            });
            grid::sync(plan.barrier);
        }
        let peak_of = |bin: u32| {
            common.unwrap_or_else(|| if bin == NOWHERE { 0 } else { table.peaks.load(bin) })
        };

        plan.for_each_item(first, load, |bin, value| {
            let (slot, digits) = plan.pooled(bin, format.digits(value, peak_of(bin)), plus);
            table.add::<T>(slot, digits);
        });
        grid::sync(plan.barrier);

        let is_good = !plan.lookup.verdict.is_bad_so_far();
        plan.for_each_slot(first, |Slot { number, place }| {
            let is_there = |at: usize| number != NOWHERE && at < T::DIGITS;
            let own = from_fn(|at| {
                if is_there(at) { table.digit::<T>(number, at).load_from_l2(0) } else { 0 }
            });
            let sums = plan.of_all_copies(own, plus);
            let is_reached = || {
                if common.is_some() {
                    sums[0] | sums[1] | sums[2] != 0
                } else {
                    peak_of(number) != 0
                }
            };
            if let Some(place) = place.filter(|_| is_good && is_reached()) {
                let sum = format.value::<T>(sums, peak_of(number));
                target.store(place, (target.load(place).cast::<f64>() + sum).cast());
            }
        });
        is_good
    });
}
