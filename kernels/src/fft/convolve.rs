//! Convolution by its definition, in two dimensions, of which a vector has one row.
//!
//! Neighbouring threads take neighbouring results, so they share their reads in the L1 cache. Only products of elements
//! that exist are formed: padding would make NaN of an infinite tap.

use warpmat_std::prelude::*;

use crate::array::from_fn;
use crate::{Field, Scalar, Value};

pub const THREADS: u32 = 256;
/// The results of a thread.
pub const ITEMS: usize = 4;
/// So many terms are added in their own type, and those sums in `f64`.
const RUN: u32 = 32;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Plane<T> {
    pub data: Global<T>,
    pub shape: [i64; 2],
    pub strides: [i64; 2],
}

/// The part of the full convolution that is wanted, in row-major order.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Window {
    pub corner: [i64; 2],
    pub columns: Divisor,
    pub size: u64,
}

/// The taps along one axis that meet an element of the signal.
#[derive(Clone, Copy)]
struct Reach {
    first: u32,
    count: u32,
}

impl Reach {
    fn of(place: i64, signal_len: i64, taps_len: i64) -> Self {
        let first = (place + 1 - signal_len).max(0);
        Self { first: first as u32, count: ((place + 1).min(taps_len) - first) as u32 }
    }

    fn has(self, tap: u32) -> bool {
        tap.wrapping_sub(self.first) < self.count
    }
}

#[derive(Clone, Copy)]
struct Item<T> {
    is_wanted: bool,
    reach: [Reach; 2],
    /// Where the element would lie that the first tap meets.
    origin: Global<T>,
}

/// If it `only_mends`, it leaves the finite results that are there.
///
/// # Safety
/// Neither plane may be empty, the taps' axes must be shorter than 2^32, and the window lie in the full convolution. There
/// must be room for it, and a thread for every [`ITEMS`].
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn convolve_directly<T: Field>(
    signal: Plane<T>,
    taps: Plane<T>,
    output: GlobalMut<T>,
    window: Window,
    only_mends: bool,
) {
    let first = u64::from(block::index()) * u64::from(THREADS) * ITEMS as u64;
    let index = |item: usize| first + u64::from(item as u32 * THREADS + thread::thread_idx_x());
    let mut are_wanted: [bool; ITEMS] = from_fn(|item| index(item) < window.size);
    if only_mends {
        let found: [T; ITEMS] =
            from_fn(|item| if are_wanted[item] { output.load(index(item)) } else { T::ZERO });
        are_wanted = from_fn(|item| !is_finite(found[item]));
    }
    if !are_wanted.contains(&true) {
        return;
    }
    let items: [Item<T>; ITEMS] = from_fn(|item| {
        let (row, column) = window.columns.div_rem(index(item));
        let place = [window.corner[0] + row as i64, window.corner[1] + column as i64];
        Item {
            is_wanted: are_wanted[item],
            reach: from_fn(|axis| Reach::of(place[axis], signal.shape[axis], taps.shape[axis])),
            origin: signal.data.at(place[0] * signal.strides[0] + place[1] * signal.strides[1]),
        }
    });
    let sums = sum_products(&items, signal.strides, taps);
    for item in 0..ITEMS {
        if are_wanted[item] {
            output.store(index(item), sums[item]);
        }
    }
}

fn is_finite<T: Field>(value: T) -> bool {
    value.largest_part() < Scalar::HIGHEST
}

/// The taps along an axis that any of the items needs.
fn needed<T>(items: &[Item<T>; ITEMS], axis: usize) -> core::ops::Range<u32> {
    let (mut start, mut end) = (u32::MAX, 0);
    for item in items {
        let Reach { first, count } = item.reach[axis];
        if item.is_wanted {
            (start, end) = (start.min(first), end.max(first + count));
        }
    }
    start..end
}

/// # Safety
/// The items must be of a signal with these strides, and of these taps.
unsafe fn sum_products<T: Field>(
    items: &[Item<T>; ITEMS],
    strides: [i64; 2],
    taps: Plane<T>,
) -> [T; ITEMS] {
    let (mut runs, mut totals, mut terms) = ([T::ZERO; ITEMS], [T::Double::ZERO; ITEMS], 0);
    let total = |totals: &[T::Double; ITEMS], runs: &[T; ITEMS]| -> [T::Double; ITEMS] {
        from_fn(|item| totals[item].plus(converted(runs[item])))
    };
    for row in needed(items, 0) {
        let in_row: [bool; ITEMS] =
            from_fn(|item| items[item].is_wanted && items[item].reach[0].has(row));
        for column in needed(items, 1) {
            let offset =
                |[down, across]: [i64; 2]| i64::from(row) * down + i64::from(column) * across;
            let tap = taps.data.load(offset(taps.strides));
            let meets: [bool; ITEMS] =
                from_fn(|item| in_row[item] && items[item].reach[1].has(column));
            let met: [T; ITEMS] = from_fn(|item| {
                if meets[item] { items[item].origin.load(-offset(strides)) } else { T::ZERO }
            });
            runs = from_fn(|item| {
                if meets[item] { runs[item].plus_product(met[item], tap) } else { runs[item] }
            });
            terms += 1;
            if terms == RUN {
                (totals, runs, terms) = (total(&totals, &runs), [T::ZERO; ITEMS], 0);
            }
        }
    }
    let totals = total(&totals, &runs);
    from_fn(|item| converted(totals[item]))
}

fn converted<T: Field, U: Field>(value: T) -> U {
    let (real, imaginary) = value.parts();
    U::from_parts(real.cast(), imaginary.cast())
}
