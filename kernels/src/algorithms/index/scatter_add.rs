//! Adds values to the places that sorted keys name, in a fixed order and with no atomics.
//!
//! A thread takes one piece of each of a chunk of moves, and sums every run of equal keys. It adds
//! a run that starts in its chunk to the target. The rest of a run that started earlier is its
//! carry, and the carries are the values of the next launch. So the work is balanced however the
//! keys fall, and a long run is summed as a tree.
//!
//! Rows too odd for wide accesses straddle lines of memory, and warps that share a line hold each
//! other up. There a warp takes a whole span of a row, and each thread several pieces of it.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::THREADS;
use super::moves::{CHUNK, Move};
use super::scatter::Scatter;
use crate::Scalar;
use crate::ops::paired::Paired;

/// The most pieces that a thread takes of a span. Tuned on an H100.
pub const SPAN_PIECES: usize = 3;

/// How contiguous rows of items are cut into spans, one to a warp.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Spans {
    row_len: u64,
    per_row: Divisor,
    len: u64,
}

impl Spans {
    /// As few as can be, of about equal length.
    pub fn new(row_len: u64) -> Self {
        let per_row = row_len.div_ceil(SPAN_PIECES as u64 * u64::from(WARP_SIZE));
        Self { row_len, per_row: Divisor::new(per_row), len: row_len.div_ceil(per_row) }
    }

    /// The threads that so many items take.
    pub fn threads(self, items: u64) -> u64 {
        items / self.row_len * self.per_row.get() * u64::from(WARP_SIZE)
    }

    /// This thread's first item, and how many it has, each a warp after the last.
    fn share(self) -> (u64, u32) {
        let (row, span) = self.per_row.div_rem(grid::thread_index() / u64::from(WARP_SIZE));
        let column = span * self.len + u64::from(warp::lane_id());
        let left = self.row_len.min((span + 1) * self.len).saturating_sub(column);
        (row * self.row_len + column, (left as u32).div_ceil(WARP_SIZE))
    }
}

/// An item is one piece, of `N` elements, of one chunk. Sums are kept as `S`, and `BATCH` moves are
/// in flight at a time. Tuned on an H100.
///
/// # Safety
/// The plan must describe its arrays, in aligned pieces, and `carries` have room for each item.
/// Unless the verdict is bad, each run that starts in a chunk must have a place of its own in the
/// target.
#[kernel(unlisted, threads = THREADS, min_blocks = 3)]
pub unsafe fn scatter_add<T: Scalar, S: Subtotal<T>, const N: usize, const BATCH: usize>(
    plan: Scatter,
    carries: GlobalMut<u8>,
) {
    add_chunk::<T, S, N, 1, BATCH>(plan, carries.cast(), grid::thread_index(), 1);
}

/// The same for pieces of one element, with a warp to a span.
///
/// # Safety
/// As [`scatter_add()`], and the rows of `spans` must be contiguous in values and target.
#[kernel(unlisted, threads = THREADS, min_blocks = 3)]
pub unsafe fn scatter_add_spans<T: Scalar, S: Subtotal<T>, const BATCH: usize>(
    plan: Scatter,
    carries: GlobalMut<u8>,
    spans: Spans,
) {
    let (item, pieces) = spans.share();
    add_chunk::<T, S, 1, SPAN_PIECES, BATCH>(plan, carries.cast(), item, pieces);
}

/// Adds up `pieces` items of one chunk, at most `PIECES`, which lie a warp apart from `item` on.
///
/// # Safety
/// As [`scatter_add()`], and no other thread may take these items.
unsafe fn add_chunk<
    T: Scalar,
    S: Subtotal<T>,
    const N: usize,
    const PIECES: usize,
    const BATCH: usize,
>(
    plan: Scatter,
    carries: GlobalMut<T>,
    item: u64,
    pieces: u32,
) {
    if item >= plan.items || pieces == 0 || plan.verdict.is_bad() {
        return;
    }
    let [to, from, first] = plan.indexer.offsets(item);
    let target = plan.target.cast::<T>().at(to * N as i64);
    let values = plan.values.cast::<T>().at(from * N as i64);
    let carry = carries.at(item * N as u64);
    let (chunk, len) = (plan.moves.at(first), CHUNK.min(plan.move_count - first as u64) as u32);
    let has = |piece: usize| (piece as u32) < pieces;
    let offset = |piece: usize| piece * N * WARP_SIZE as usize;

    let (no_sum, no_old) = ([S::empty(); N], [T::from_f32(-0.0); N]);
    // Were this a constant, each value would be converted, and so waited for, where it is loaded.
    let unused = [T::from_u32(thread::opaque(0)); N];
    let (mut sums, mut done) = ([no_sum; PIECES], 0);
    while done < len {
        let moves: [Move; BATCH] = from_fn(|i| match done + i as u32 {
            number if number < len => chunk.load(number),
            _ => Move { from: 0, to: Move::NOTHING },
        });
        let added: [[[T; N]; PIECES]; BATCH] = moves.map(|Move { from, to }| {
            let (place, is_wanted) = (values.at(from * N as i64), to != Move::NOTHING);
            from_fn(|p| if is_wanted & has(p) { place.load_array(offset(p)) } else { unused })
        });
        let olds: [[[T; N]; PIECES]; BATCH] = moves.map(|Move { to, .. }| {
            let place = target.at(to * N as i64);
            from_fn(|p| if (to >= 0) & has(p) { place.load_array(offset(p)) } else { no_old })
        });
        for i in 0..BATCH {
            let to = moves[i].to;
            let place = if to == Move::CARRY { carry } else { target.at(to * N as i64) };
            for p in 0..PIECES {
                let sum: [S; N] = from_fn(|k| sums[p][k].with(added[i][p][k]));
                if (to >= 0 || to == Move::CARRY) & has(p) {
                    place.store_array::<N>(offset(p), from_fn(|k| sum[k].added_to(olds[i][p][k])));
                }
                sums[p] = if to == Move::GOES_ON { sum } else { no_sum };
            }
        }
        done += BATCH as u32;
    }
}

/// The sum of a chunk's terms for one place.
pub trait Subtotal<T>: Copy + 'static {
    fn empty() -> Self;
    fn with(self, term: T) -> Self;
    fn added_to(self, old: T) -> T;
}

/// Bytes that are truth values must add as `bool`.
impl<T: Scalar, S: Scalar> Subtotal<T> for S {
    /// Adding plus zero would lose the sign of a minus zero.
    fn empty() -> S {
        S::from_f32(-0.0)
    }

    fn with(self, term: T) -> S {
        self.plus(term.cast())
    }

    fn added_to(self, old: T) -> T {
        self.with(old).cast()
    }
}

impl Subtotal<f32> for Paired {
    fn empty() -> Self {
        Self::EMPTY
    }

    fn with(self, term: f32) -> Self {
        self.plus(term)
    }

    fn added_to(self, old: f32) -> f32 {
        old + self.rounded()
    }
}
