//! Cumulative sums of lines that lie side by side, such as a matrix's columns.
//!
//! Each thread walks a strip of one line, and its neighbours walk the lines beside it. Where there
//! are too few lines to fill a warp, a team of its lanes shares each strip, taking turns.
//!
//! Lines of several strips take two launches: the first finds the total of each strip, and the
//! second starts from the cumulative sums of those totals.

use warpmat_std::prelude::*;

use super::lanes::scan_lanes;
use super::{Carry, Landing, RunningSum, Scanner, Summand};
use crate::closure::{Field, Variant, heaviest_variant};
use crate::{Indexer, Scalar};

pub const THREADS: u32 = 256;
/// Loads in flight. Each batch is summed apart from the carry, which keeps the error small.
pub const BATCH: usize = 16;

const LONGEST_SHORT: usize = BATCH / 2;

const ONLY_TOTALS: Field = Field::first(1);
/// That of lines of up to [`LONGEST_SHORT`] that have no teams. Zero for any other.
const SHORT_LEN: Field = ONLY_TOTALS.next(4);

/// As many blocks as have the registers for a batch.
const fn min_blocks<T: Summand>() -> u32 {
    match (size_of::<T>(), T::Carry::PARTS) {
        (..=4, _) => 4,
        (_, 1) => 3,
        _ => 2,
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct StripsPlan {
    /// The first element of each line, in the input and the output.
    pub lines: Indexer<2>,
    pub line_count: u64,
    /// Threads side by side: one for each line, or with teams the next power of two.
    pub width: Divisor,
    /// The lanes that share a strip: as many as fill the warp.
    pub team: u32,
    /// The step along a line, in the input and the output.
    pub steps: [i64; 2],
    pub line_len: u64,
    pub strips_per_line: u64,
    pub strip_len: u32,
}

impl StripsPlan {
    /// That of [`sum_strips()`].
    pub fn variant(&self, only_totals: bool) -> Variant {
        let is_short = self.team == 1 && self.line_len <= LONGEST_SHORT as u64;
        let variant = Variant(0).with(ONLY_TOTALS, only_totals);
        variant.with(SHORT_LEN, if is_short { self.line_len as u32 } else { 0 })
    }
}

/// `carries` and `landings` have an element for each strip, line by line. A launch for only the totals writes
/// them, and not the output; any other reads all but the last of each line.
///
/// # Safety
/// The plan must describe both arrays, and those two be that long. The launch must have its [variant](StripsPlan::variant).
#[kernel(unlisted, threads = THREADS, min_blocks = min_blocks::<T>())]
pub unsafe fn sum_strips<T: Summand>(
    input: Global<T>,
    output: GlobalMut<T::Sum>,
    plan: StripsPlan,
    carries: GlobalMut<T::Carry>,
    landings: GlobalMut<Landing>,
    variant: Variant,
) {
    heaviest_variant!(0);
    let variant = variant.known();
    let (row, line) = plan.width.div_rem(grid::thread_index());
    let (strip, member) = (row >> plan.team.trailing_zeros(), row as u32 & (plan.team - 1));
    if strip >= plan.strips_per_line {
        return;
    }
    let first = strip * u64::from(plan.strip_len);
    let len = (plan.line_len - first).min(plan.strip_len.into()) as u32;
    let has_line = line < plan.line_count;
    let ([from, to], [step_in, step_out]) =
        (plan.lines.offsets(line.min(plan.line_count - 1)), plan.steps);
    if variant.has(SHORT_LEN) {
        return sum_short(input.at(from), output.at(to), plan.steps, variant.get(SHORT_LEN));
    }
    let input = input.at(from + first as i64 * step_in);
    let output = output.at(to + first as i64 * step_out);
    let (own, share) =
        (line * plan.strips_per_line + strip, Share { len, team: plan.team, member });

    if variant.has(ONLY_TOTALS) {
        let (total, landing) = share.total(input, step_in);
        if has_line && member == plan.team - 1 {
            carries.store(own, total);
            landings.store(own, landing);
        }
        return;
    }
    let zero = T::Carry::ZERO;
    let mut carry = if has_line && strip > 0 { carries.load(own - 1) } else { zero };
    let (mut landing, mut end) = (Landing::FREE, zero);
    if T::IS_FLOAT && has_line && strip + 1 < plan.strips_per_line {
        (landing, end) = (landings.load(own), carries.load(own));
    }
    let (end, written) = (T::sum(end), if has_line { len } else { 0 });
    for batch in 0..share.batches() {
        let values = share.load(input, step_in, batch);
        let (value, mut place) = (
            |i: u32| RunningSum::<T>::read(values[i as usize]),
            thread::opaque(share.place(batch, 0)),
        );
        let mut write = |result| {
            if place < written {
                let has_landed = landing.has_landed::<RunningSum<T>>(place, result, end);
                output.store(i64::from(place) * step_out, if has_landed { end } else { result });
            }
            place += plan.team;
        };
        // A pair cannot hold a carry that is far beyond its type.
        if T::IS_PAIRED && plan.team == 1 && T::sum(carry).cast::<f32>().is_finite() {
            carry =
                RunningSum::<T>::run(carry, (BATCH as u32, 0), value, |_, _, result| write(result));
            continue;
        }
        let mut total = zero;
        for i in 0..BATCH as u32 {
            let sum;
            (sum, total) = add_turn(total, T::carry(value(i)), plan.team);
            write(T::sum(carry.plus(sum)));
        }
        carry = carry.plus(total);
    }
}

/// A whole line, of a `len` that the driver's compiler knows. A batch would spend most of its work past the end.
///
/// # Safety
/// Both must have such a line, with these `steps`.
#[inline(always)]
unsafe fn sum_short<T: Summand>(
    input: Global<T>,
    output: GlobalMut<T::Sum>,
    steps: [i64; 2],
    len: u32,
) {
    let load = |i: usize| if (i as u32) < len { input.load(i as i64 * steps[0]) } else { T::ZERO };
    let values: [T; LONGEST_SHORT] = core::array::from_fn(load);
    let value = |i: u32| RunningSum::<T>::read(values[i as usize]);
    RunningSum::<T>::run(T::Carry::ZERO, (LONGEST_SHORT as u32, 0), value, |i, _, result| {
        if i < len {
            output.store(i64::from(i) * steps[1], result);
        }
    });
}

/// One thread's part in a strip of `len` elements.
#[derive(Clone, Copy)]
struct Share {
    len: u32,
    team: u32,
    member: u32,
}

impl Share {
    fn batches(self) -> u32 {
        self.len.div_ceil(self.team * BATCH as u32)
    }

    fn place(self, batch: u32, i: usize) -> u32 {
        (batch * BATCH as u32 + i as u32) * self.team + self.member
    }

    /// Past the end the last element stands in, and spoils only a total that nothing uses.
    ///
    /// # Safety
    /// The strip must start at `input`, and have its elements `step` apart.
    unsafe fn load<T: Copy>(self, input: Global<T>, step: i64, batch: u32) -> [T; BATCH] {
        core::array::from_fn(|i| {
            input.load(i64::from(self.place(batch, i).min(self.len - 1)) * step)
        })
    }

    /// What the last member gets is that of the whole strip.
    ///
    /// # Safety
    /// As for [`load`](Self::load), and the warp must call it.
    unsafe fn total<T: Summand>(self, input: Global<T>, step: i64) -> (T::Carry, Landing) {
        let mut total = T::Carry::ZERO;
        let mut landing = if T::IS_FLOAT { Landing::LEVEL } else { Landing::FREE };
        for batch in 0..self.batches() {
            let (values, mut place) =
                (self.load(input, step, batch), thread::opaque(self.place(batch, 0)));
            let value = |i: u32| RunningSum::<T>::read(values[i as usize]);
            total = total.plus(RunningSum::<T>::run(
                T::Carry::ZERO,
                (BATCH as u32, 0),
                value,
                |_, value, _| {
                    (landing, place) =
                        (landing.with::<RunningSum<T>>(place, value), place + self.team);
                },
            ));
        }
        let width = WARP_SIZE >> self.team.trailing_zeros();
        (scan_lanes(total, width, T::Carry::plus), scan_lanes(landing, width, Landing::join))
    }
}

/// Adds a `value` from each member of a team to `total`. Returns the sum up to this member, and the
/// new total.
///
/// # Safety
/// The warp must call it.
unsafe fn add_turn<C: Carry>(total: C, value: C, team: u32) -> (C, C) {
    if team == 1 {
        return (total.plus(value), total.plus(value));
    }
    let width = WARP_SIZE >> team.trailing_zeros();
    let sum = total.plus(scan_lanes(value, width, C::plus));
    (sum, warp::shuffle(sum, warp::lane_id() | (WARP_SIZE - width)))
}
