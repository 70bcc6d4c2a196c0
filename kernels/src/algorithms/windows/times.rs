//! Measures windows by a column of times, and checks that those never fall within a line.

use warpmat_std::prelude::*;

use crate::Scalar;
use crate::algorithms::lines::{LineBounds, furthest};
use crate::algorithms::map::convert::AnyArray;

pub const THREADS: u32 = 256;

/// A window takes the earlier elements less than `before` away, and, if it `is_centred`, the later ones up to `after` away.
/// Integers are as far apart as their difference says as a `u64`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Span<T> {
    pub before: T,
    pub after: T,
    pub is_centred: bool,
}

#[inline]
fn is_below<T: Scalar>(a: T, b: T) -> bool {
    if T::IS_FLOAT { a < b } else { a.cast::<u64>() < b.cast::<u64>() }
}

/// Writes how many elements each window takes on either side, a thread for each. If `reaches` is null, it lowers
/// `first_fault` to each element whose time is not finite, or below the one before.
///
/// # Safety
/// There must be a time and any reaches for each element, and lines be shorter than 2^32.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn measure_windows<T: Scalar>(
    reaches: GlobalMut<[u32; 2]>,
    times: AnyArray,
    bounds: LineBounds,
    span: Span<T>,
    first_fault: GlobalMut<u64>,
) {
    let own = grid::thread_index();
    if own >= bounds.elements {
        return;
    }
    let (line, time) = (bounds.around(own), times.load::<T>(own));
    if reaches.address() == 0 {
        let falls = own > line.start && time < times.load(own - 1);
        if (falls || time.minus(time) != T::ZERO) && own < first_fault.load_relaxed(0) {
            first_fault.atomic_min(0, own);
        }
        return;
    }
    let before = furthest(own - line.start, |back| {
        is_below(time.minus(times.load(own - back)), span.before)
    });
    let later = if span.is_centred { line.end - 1 - own } else { 0 };
    let after = furthest(later, |on| !is_below(span.after, times.load::<T>(own + on).minus(time)));
    reaches.store(own, [before as u32, after as u32]);
}
