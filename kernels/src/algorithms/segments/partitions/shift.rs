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
/// What a thread of [`shift_flat()`] writes, tuned on an H100.
pub const PACKS: usize = 2;
/// What a thread of [`shift_rows()`] writes.
pub const ITEMS: usize = 4;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Shift {
    pub starts: Starts,
    /// No further from zero than there are rows.
    pub offset: i64,
    /// The elements of a row.
    pub width: Divisor,
}

impl Shift {
    /// The place `offset` on from `place`, or the last where there is none.
    pub(super) fn source_of(&self, place: u64) -> u64 {
        place.wrapping_add_signed(self.offset).min(self.starts.rows - 1)
    }

    fn size(&self) -> u64 {
        self.starts.rows * self.width.get()
    }

    /// As [`Starts::crossings`], for `len` elements rather than rows.
    ///
    /// # Safety
    /// As for [`Starts::crossings`].
    unsafe fn crossings_of_elements(&self, first: u64, len: u64) -> u32 {
        let width = self.width.get();
        let (row, mut column) = if width == 1 { (first, 0) } else { self.width.div_rem(first) };
        let mut of_rows = self.starts.crossings(row, self.offset);
        if width == 1 {
            return of_rows;
        }
        let mut of_elements = 0;
        for element in 0..len {
            of_elements |= (of_rows & 1) << element;
            column += 1;
            if column == width {
                (column, of_rows) = (0, of_rows >> 1);
            }
        }
        of_elements
    }
}

/// For rows that stand in the order of their partitions, with all elements `stride` apart. Stores
/// are 16 bytes wide; loads are single, since a shift spoils their alignment, and the cache joins
/// them.
///
/// # Safety
/// The starts must be valid. Both arrays must have their rows, and not be empty; `target` must be
/// contiguous and aligned to 16 bytes.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn shift_flat<W: Scalar>(
    target: GlobalMut<W>,
    source: Global<W>,
    stride: i64,
    shift: Shift,
    fill: W,
) {
    let (size, len) = (shift.size(), Pack::<W>::LEN as u64);
    let lane = u64::from(warp::lane_id());
    let first_pack = (grid::thread_index() - lane) * PACKS as u64 + lane;
    let first_of = |pack: usize| (first_pack + pack as u64 * u64::from(WARP_SIZE)) * len;
    let reach = shift.offset * shift.width.get() as i64;
    let load = |at: u64| source.load(at.wrapping_add_signed(reach).min(size - 1) as i64 * stride);
    let loaded: [Pack<W>; PACKS] =
        array::from_fn(|pack| Pack::from_fn(|i| load(first_of(pack) + i as u64)));

    for pack in 0..PACKS {
        let first = first_of(pack);
        let crossings = shift.crossings_of_elements(first, len);
        let values =
            Pack::from_fn(|i| if crossings >> i & 1 == 1 { fill } else { loaded[pack][i] });
        if first + len <= size {
            target.at(first).packs().store(0, values);
        } else {
            for i in 0..len {
                if first + i < size {
                    target.store(first + i, values[i as usize]);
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

    /// # Safety
    /// The order must have that place.
    pub(super) unsafe fn row_at(self, place: u64) -> u64 {
        if self.is_unchanged() { place } else { self.0.load(place).into() }
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Rows {
    pub source_order: Order,
    pub target_order: Order,
    /// From one row of the source to the next.
    pub stride: i64,
    /// Where the elements are in a row of the source.
    pub columns: Indexer<1>,
}

/// For rows of any shape, in any order: a thread to an element. With an offset of zero it only
/// reorders them.
///
/// # Safety
/// The starts must be valid, and each order name every row once. Both arrays must have those rows,
/// and not be empty; `target` must be contiguous.
#[kernel(unlisted, threads = THREADS, min_blocks = 3)]
pub unsafe fn shift_rows<W: Scalar>(
    target: GlobalMut<W>,
    source: Global<W>,
    shift: Shift,
    rows: Rows,
    fill: W,
) {
    let size = shift.size();
    let first = u64::from(block::index()) * u64::from(THREADS) * ITEMS as u64
        + u64::from(thread::thread_idx_x());
    let element = |item: usize| first + item as u64 * u64::from(THREADS);
    let at: [(u64, u64); ITEMS] =
        array::from_fn(|item| shift.width.div_rem(element(item).min(size - 1)));

    let from: [u64; ITEMS] =
        array::from_fn(|item| rows.source_order.row_at(shift.source_of(at[item].0)));
    let to: [u64; ITEMS] = array::from_fn(|item| rows.target_order.row_at(at[item].0));
    let values: [W; ITEMS] = array::from_fn(|item| {
        let [column] = rows.columns.offsets(at[item].1);
        source.load(from[item] as i64 * rows.stride + column)
    });

    for item in 0..ITEMS {
        let (place, column) = at[item];
        if element(item) < size {
            let crosses = shift.offset != 0 && shift.starts.crossings(place, shift.offset) & 1 == 1;
            let value = if crosses { fill } else { values[item] };
            target.store(to[item] * shift.width.get() + column, value);
        }
    }
}
