//! Row programs: a closure is written for a whole row, and a team of threads runs it together.
//!
//! Each lane of a team keeps some packs of each row in registers, so the row is read once, however often
//! the closure goes over it. A [`Row`] is lazy: it is worked out anew in each reduction, and when it is
//! stored. A row too long for a block's registers is streamed instead, and read again from the L2 cache.
//!
//! Reductions give every lane the same bits, and an element's closure cannot reach a row. So all lanes
//! take the same way through the program, and meet at each of its barriers.

mod operators;
mod parameter;
mod result;
mod row;
mod softmax;
mod team;

use core::marker::PhantomData;

pub use parameter::{RowOf, RowParameters};
pub use result::{Along, RowResults};
pub use row::{Elements, Row};
pub use softmax::{LogSoftmax, Normalisation, Softmax, Wide, normalise};
use team::Team;
pub use team::{IS_STREAMED, LANE_BITS, MAX_PACKS, MAX_THREADS, PACK, PACKS};

use super::{
    Access, FIRST_PARAMETER, Facts, Field, Function, Launch, MAX_RESULTS, Options, Program,
};
use crate::Indexer;
use crate::array::from_fn;
use result::Turn;

/// The last [`MAX_RESULTS`] lanes are those of the results.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Plan<const W: usize> {
    pub rows: Indexer<W>,
    pub row_count: u64,
    pub row_len: u64,
    /// The strides along a row.
    pub steps: [i64; W],
    /// If results are summed, the rows of a team, which writes one sum of them all. Those sums lie
    /// end to end, and their lanes are not used.
    pub rows_per_team: u64,
    pub results: [u64; MAX_RESULTS],
}

/// With `SUMS`, the results of several rows are added up.
pub struct Rows<P, R, F, const SUMS: bool, const W: usize>(F, PhantomData<fn(P) -> R>);

impl<P, R, F: Copy, const SUMS: bool, const W: usize> Clone for Rows<P, R, F, SUMS, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P, R, F: Copy, const SUMS: bool, const W: usize> Copy for Rows<P, R, F, SUMS, W> {}

impl<P: RowParameters, R, F: Function<P::Loaded, R>, const SUMS: bool, const W: usize>
    Rows<P, R, F, SUMS, W>
{
    #[inline(always)]
    pub fn new(function: F) -> Self {
        Self(function, PhantomData)
    }
}

impl<
    P: RowParameters,
    R: RowResults + 'static,
    F: Function<P::Loaded, R>,
    const SUMS: bool,
    const W: usize,
> Program for Rows<P, R, F, SUMS, W>
{
    type Launch = Launch<P, Plan<W>>;
    const THREADS: u32 = MAX_THREADS;
    const MIN_BLOCKS: u32 = 1;
    const SIZES: [usize; 2] = [P::DIGEST as usize, size_of::<R::Plain>()];

    fn facts(_: Options) -> Facts {
        let result_bytes = from_fn(|i| R::BYTES.get(i).copied().unwrap_or(0));
        Facts { result_bytes, ..Facts::of::<R::Plain>() }
    }

    #[inline(always)]
    unsafe fn run(self, Launch { variant, parameters, plan, .. }: &Self::Launch) {
        let variant = variant.known();
        let (team, number) = Team::of_thread(variant, plan.row_len);
        let first = if SUMS { number * plan.rows_per_team } else { number };
        let end = plan.row_count.min(first + if SUMS { plan.rows_per_team } else { 1 });
        let steps: [_; W] = from_fn(|lane| variant.step(lane, plan.steps[lane]));
        let rows = plan.rows.of_depth(variant.get(Field::DEPTH));
        let (mut row, mut sums) = (first, R::no_sums());
        while row < end {
            let place = rows.offsets(row);
            let mut loaded =
                parameters.load(FIRST_PARAMETER, team, |lane| (place[lane], steps[lane]));
            // No load is in flight while a team computes, so it sends for its next row now.
            if SUMS && row + 1 < end && team.share() < plan.row_len {
                let next = rows.offsets(row + 1);
                parameters.prefetch(FIRST_PARAMETER, |lane| {
                    let is_new = variant.is(lane, Access::Adjacent) && next[lane] != place[lane];
                    is_new.then_some(next[lane] + team.share() as i64)
                });
            }
            let turn = Turn { is_first: !SUMS || row == first, is_last: !SUMS || row + 1 == end };
            let target = |result: usize, is_row: bool| {
                let (lane, len) = (W - MAX_RESULTS + result, if is_row { plan.row_len } else { 1 });
                (
                    plan.results[result],
                    lane,
                    if SUMS { (number * len) as i64 } else { place[lane] },
                    steps[lane],
                )
            };
            (self.0)(&mut loaded).write(team, target, turn, &mut sums);
            parameters.store(FIRST_PARAMETER, team, &place, &loaded);
            if !SUMS {
                break;
            }
            row += 1;
        }
    }
}
