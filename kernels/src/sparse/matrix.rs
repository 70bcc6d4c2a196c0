//! A sparse matrix times a dense one, in two launches of one kernel.
//!
//! A team of lanes spans a strip of the dense columns, so each entry gathers whole sectors. A block takes a strip of a
//! tile, or where those are few, of a share of its rows.
//!
//! 1. Neighbouring teams take neighbouring rows, which tend to gather the same. All teams share a long row.
//! 2. A row that crosses tiles has left a piece in each. The block of the tile in which it ends adds them up.
//!
//! The offsets and the size of a team fix the order of every sum.

use core::ops::Range;

use warpmat_std::prelude::*;

use super::Entries;
use crate::Real;
use crate::algorithms::segments::balance::{Pass, Reduction, SLOTS, THREADS};
use crate::array::{every, from_fn};

/// A team takes a row alone if it has no more entries than this.
const SHORT_ROW: u32 = 64;
/// Left to itself, the assembler would take too few registers to have a batch in flight.
const BLOCKS: u32 = 8;
const WARPS: u32 = THREADS / WARP_SIZE;

/// The factor and the result, both with adjacent columns. The result's rows lie end to end.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Dense<T> {
    pub factor: Global<T>,
    /// Between the factor's rows.
    pub pitch: i64,
    pub output: GlobalMut<T>,
    pub width: u64,
    /// A team has 2 to this power lanes, at most a warp.
    pub team_bits: u32,
    pub strips: Divisor,
    /// So many blocks, as a power of two, share the rows of a tile. In the second launch it is one.
    pub share_bits: u32,
}

fn added<T: Real, const N: usize>(a: [T; N], b: [T; N]) -> [T; N] {
    from_fn(|at| a[at] + b[at])
}

/// A thread's place among the teams, and its `N` columns, which it loads of a `BATCH` of dense rows at once.
struct Member<const N: usize, const BATCH: usize> {
    team: u32,
    team_bits: u32,
    /// A lane past the width reads the first columns, and writes nothing.
    column: Option<u64>,
}

impl<const N: usize, const BATCH: usize> Member<N, BATCH> {
    fn teams(&self) -> u32 {
        THREADS >> self.team_bits
    }

    /// The sum of every `step`th of the `terms`, each a weight and a dense row.
    ///
    /// # Safety
    /// Each of those rows must have this member's columns.
    unsafe fn sum<T: Real>(
        &self,
        terms: Range<u32>,
        step: u32,
        term: impl Fn(u32) -> (T, Global<T>),
    ) -> [T; N] {
        let mut sum = [T::ZERO; N];
        for start in every(terms.start, terms.end, BATCH as u32 * step) {
            let index = |turn: usize| start + turn as u32 * step;
            let found: [_; BATCH] = from_fn(|turn| term(index(turn).min(terms.end - 1)));
            let rows: [[T; N]; BATCH] =
                from_fn(|turn| found[turn].1.load_array(self.column.unwrap_or(0)));
            let mut batch = [T::ZERO; N];
            for turn in 0..BATCH {
                if index(turn) < terms.end {
                    batch = from_fn(|at| batch[at].plus_product(found[turn].0, rows[turn][at]));
                }
            }
            sum = added(sum, batch);
        }
        sum
    }

    /// # Safety
    /// The row must have this member's columns.
    unsafe fn store<T: Real>(&self, row: GlobalMut<T>, sum: [T; N]) {
        if let Some(column) = self.column {
            row.store_array(column, sum);
        }
    }

    /// Stores the sum of all `terms`, which the teams share.
    ///
    /// # Safety
    /// The block must call it.
    unsafe fn sum_together<T: Real>(
        &self,
        terms: Range<u32>,
        term: impl Fn(u32) -> (T, Global<T>),
        row: GlobalMut<T>,
    ) {
        let (of_warps, thread) = (shared![[T; N]; THREADS], thread::thread_idx_x());
        let (mut sum, run) = ([T::ZERO; N], SHORT_ROW * self.teams());
        // By runs, lest rounding errors add up along a chain of thousands.
        for start in every(terms.start + self.team, terms.end, run) {
            sum = added(sum, self.sum(start..terms.end.min(start + run), self.teams(), &term));
        }
        for bit in self.team_bits..WARP_SIZE.ilog2() {
            sum = added(sum, warp::shuffle_xor(sum, 1 << bit));
        }
        of_warps.store(thread, sum);
        block::sync();
        if self.team == 0 {
            for warp in 1..WARPS {
                sum = added(sum, of_warps.load(warp * WARP_SIZE + thread));
            }
            self.store(row, sum);
        }
        block::sync();
    }
}

/// # Safety
/// The tiling must be valid, with an entry for each element, a head and a tail of `width` numbers for each tile, and a
/// block for each tile, strip and share. The passes must come in order. The factor must have a row for each of the columns, and
/// all rows be aligned for `N` numbers at once.
#[kernel(unlisted, threads = THREADS, min_blocks = BLOCKS)]
pub unsafe fn multiply_sparse_matrix<T: Real, const N: usize, const BATCH: usize>(
    entries: Entries<T>,
    dense: Dense<T>,
    job: Reduction<T>,
) {
    let (tile, strip) = dense.strips.div_rem((block::index() >> dense.share_bits).into());
    let share = block::index() & ((1 << dense.share_bits) - 1);
    let (thread, team_bits) = (thread::thread_idx_x(), dense.team_bits);
    let column = ((strip << team_bits) + u64::from(thread & ((1 << team_bits) - 1))) * N as u64;
    let member = Member::<N, BATCH> {
        team: thread >> team_bits,
        team_bits,
        column: (column < dense.width).then_some(column),
    };
    match job.pass {
        Pass::WithinTiles => within_tile(&member, entries, dense, job, (tile, share)),
        Pass::AcrossTiles => across_tiles(&member, dense, job, tile),
    }
}

/// # Safety
/// As for [`multiply_sparse_matrix()`].
unsafe fn within_tile<T: Real, const N: usize, const BATCH: usize>(
    member: &Member<N, BATCH>,
    entries: Entries<T>,
    dense: Dense<T>,
    Reduction { tiling, heads, tails, .. }: Reduction<T>,
    (index, share): (u64, u32),
) {
    let (long_pieces, long_count) = (shared![u32; SLOTS / SHORT_ROW], shared![u32; 1]);
    let tile = tiling.tile(index);
    let term = |place: u32| {
        let entry = tile.first_element + u64::from(place);
        (
            entries.values.load(entry),
            dense.factor.at(i64::from(entries.columns.load(entry)) * dense.pitch),
        )
    };
    // A row that ends here, or after those the tail: its entries in the tile, and where their sum goes.
    let piece = |number: u32| {
        let row = tile.first_segment + u64::from(number);
        let place = |entry: u64| entry.saturating_sub(tile.first_element) as u32;
        let start = tiling.offsets.load(row);
        if number == tile.ends {
            return (place(start)..tile.len, tails.at(index * dense.width));
        }
        let target = if start < tile.first_element {
            heads.at(index * dense.width)
        } else {
            dense.output.at(row * dense.width)
        };
        (place(start)..place(tiling.offsets.load(row + 1)), target)
    };

    if thread::thread_idx_x() == 0 {
        long_count.store(0, 0);
    }
    block::sync();
    for number in every(
        share * member.teams() + member.team,
        tile.ends + 1,
        member.teams() << dense.share_bits,
    ) {
        let (places, target) = piece(number);
        if places.end - places.start <= SHORT_ROW {
            member.store(target, member.sum(places, 1, term));
        } else if thread::thread_idx_x() == member.team << member.team_bits {
            long_pieces.store(long_count.atomic_add(0, 1), number);
        }
    }
    block::sync();
    for listed in 0..long_count.load(0) {
        let (places, target) = piece(long_pieces.load(listed));
        member.sum_together(places, term, target);
    }
}

/// # Safety
/// As for [`multiply_sparse_matrix()`].
unsafe fn across_tiles<T: Real, const N: usize, const BATCH: usize>(
    member: &Member<N, BATCH>,
    dense: Dense<T>,
    Reduction { tiling, heads, tails, .. }: Reduction<T>,
    index: u64,
) {
    let tile = tiling.tile(index);
    let (row, start) = (tile.first_segment, tiling.offsets.load(tile.first_segment));
    if tile.ends > 0 && start < tile.first_element {
        let (began_in, here) = (((start + row) / u64::from(SLOTS)) as u32, index as u32);
        let piece =
            |tile: u32| if tile == here { heads } else { tails }.at(u64::from(tile) * dense.width);
        let term = |tile: u32| (T::ONE, piece(tile).read_only());
        member.sum_together(began_in..here + 1, term, dense.output.at(row * dense.width));
    }
}
