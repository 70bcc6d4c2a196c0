//! Lead and lag: each row takes the value `offset` rows on, or a fill if that is in another
//! partition.
//!
//! Values are loaded before the bits say whether they are wanted, so that neither waits for the
//! other.

use core::array;

use warpmat_std::prelude::*;

use super::starts::Starts;
use crate::{Indexer, Scalar};

pub const THREADS: u32 = 256;
/// What a thread of [`shift_vector`] writes, tuned on an H100.
pub const PACKS: usize = 2;
/// What a thread of [`shift_rows`] writes.
pub const ITEMS: usize = 4;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Shift {
    pub starts: Starts,
    /// No further from zero than there are rows.
    pub offset: i64,
    /// From one row of the source to the next.
    pub row_stride: i64,
}

impl Shift {
    /// The place `offset` on from `place`, or the last where there is none.
    fn source_of(&self, place: u64) -> u64 {
        place.wrapping_add_signed(self.offset).min(self.starts.rows - 1)
    }
}

/// For a vector whose rows stand in the order of their partitions. Stores are 16 bytes wide; loads
/// are single, since a shift spoils their alignment, and the cache joins them.
#[kernel(threads = THREADS, for W in [u8, u32, u64])]
pub unsafe fn shift_vector<W: Scalar>(
    target: GlobalMut<W>,
    source: Global<W>,
    shift: Shift,
    fill: W,
) {
    let (rows, width) = (shift.starts.rows, Pack::<W>::LEN as u64);
    let lane = u64::from(warp::lane_id());
    let first_pack = (grid::thread_index() - lane) * PACKS as u64 + lane;
    let first_row = |pack: usize| (first_pack + pack as u64 * u64::from(WARP_SIZE)) * width;
    let load = |row: u64| source.load(shift.source_of(row) as i64 * shift.row_stride);
    let loaded: [Pack<W>; PACKS] =
        array::from_fn(|pack| Pack::from_fn(|i| load(first_row(pack) + i as u64)));

    for pack in 0..PACKS {
        let row = first_row(pack);
        let crossings = shift.starts.crossings(row, shift.offset);
        let values =
            Pack::from_fn(|i| if crossings >> i & 1 == 1 { fill } else { loaded[pack][i] });
        if row + width <= rows {
            target.at(row).packs().store(0, values);
        } else {
            for i in 0..width {
                if row + i < rows {
                    target.store(row + i, values[i as usize]);
                }
            }
        }
    }
}

/// The row at each place in the order of the partitions. With a null pointer, the place itself.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Order(pub Global<u32>);

impl Order {
    pub const UNCHANGED: Self = Self(Global::from_address(0));

    pub fn is_unchanged(self) -> bool {
        self.0.address() == 0
    }

    unsafe fn row_at(self, place: u64) -> u64 {
        if self.is_unchanged() { place } else { self.0.load(place).into() }
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Rows {
    pub source_order: Order,
    pub target_order: Order,
    /// The elements of a row.
    pub width: Divisor,
    /// Where they are in a row of the source.
    pub columns: Indexer<1>,
}

/// For rows of any shape, in any order: a thread to an element. With an offset of zero it only
/// reorders them.
#[kernel(threads = THREADS, min_blocks = 3, for W in [u8, u32, u64])]
pub unsafe fn shift_rows<W: Scalar>(
    target: GlobalMut<W>,
    source: Global<W>,
    shift: Shift,
    rows: Rows,
    fill: W,
) {
    let size = shift.starts.rows * rows.width.get();
    let first = u64::from(block::index()) * u64::from(THREADS) * ITEMS as u64
        + u64::from(thread::thread_idx_x());
    let element = |item: usize| first + item as u64 * u64::from(THREADS);
    let at: [(u64, u64); ITEMS] =
        array::from_fn(|item| rows.width.div_rem(element(item).min(size - 1)));

    let from: [u64; ITEMS] =
        array::from_fn(|item| rows.source_order.row_at(shift.source_of(at[item].0)));
    let to: [u64; ITEMS] = array::from_fn(|item| rows.target_order.row_at(at[item].0));
    let values: [W; ITEMS] = array::from_fn(|item| {
        let [column] = rows.columns.offsets(at[item].1);
        source.load(from[item] as i64 * shift.row_stride + column)
    });

    for item in 0..ITEMS {
        let (place, column) = at[item];
        if element(item) < size {
            let crosses = shift.offset != 0 && shift.starts.crossings(place, shift.offset) & 1 == 1;
            let value = if crosses { fill } else { values[item] };
            target.store(to[item] * rows.width.get() + column, value);
        }
    }
}
