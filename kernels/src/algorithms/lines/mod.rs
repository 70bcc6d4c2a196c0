//! Lines that lie end to end: the rows of an array, or segments. Sorts, selections and windows take either.

mod long;

use core::ops::Range;

pub use long::{LineTile, Listed, LongLines, list_long_lines};
use warpmat_std::prelude::*;

pub const THREADS: u32 = 256;
/// The elements from one entry of a directory to the next.
const STRETCH: u64 = 1024;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct LineBounds {
    /// Where each line starts, and then the number of elements. Null if all have one `len`, which is not zero.
    pub offsets: Global<u64>,
    /// What [`fill_directory()`] wrote. Only [`around`](Self::around) needs it, and only with offsets.
    pub directory: Global<u64>,
    pub len: Divisor,
    pub count: u64,
    pub elements: u64,
}

impl LineBounds {
    pub fn are_even(&self) -> bool {
        self.offsets.address() == 0
    }

    pub fn directory_len(&self) -> u64 {
        self.elements / STRETCH + 2
    }

    /// # Safety
    /// There must be such a line.
    #[inline]
    pub unsafe fn of_line(&self, line: u64) -> Range<u64> {
        if self.are_even() {
            return line * self.len.get()..(line + 1) * self.len.get();
        }
        self.offsets.load(line)..self.offsets.load(line + 1)
    }

    /// The elements of the line that holds this one.
    ///
    /// # Safety
    /// There must be such an element.
    #[inline]
    pub unsafe fn around(&self, element: u64) -> Range<u64> {
        if self.are_even() {
            return self.of_line(self.len.div_rem(element).0);
        }
        let entry = self.directory.at(element / STRETCH);
        self.of_line(self.line_of(element, entry.load(0), entry.load(1)))
    }

    /// # Safety
    /// There must be offsets, and the element lie in a line from `first` to `last`.
    #[inline]
    unsafe fn line_of(&self, element: u64, mut first: u64, mut last: u64) -> u64 {
        while first < last {
            let middle = last - (last - first) / 2;
            if self.offsets.load(middle) <= element {
                first = middle;
            } else {
                last = middle - 1;
            }
        }
        first
    }
}

/// Notes the line at the start of each stretch of elements, a thread for each.
///
/// # Safety
/// There must be offsets and elements, and room for [`LineBounds::directory_len`] entries.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn fill_directory(directory: GlobalMut<u64>, bounds: LineBounds) {
    let entry = grid::thread_index();
    if entry < bounds.directory_len() {
        let element = (entry * STRETCH).min(bounds.elements - 1);
        directory.store(entry, bounds.line_of(element, 0, bounds.count - 1));
    }
}

/// The greatest distance up to `limit` that passes `test`, as all lesser ones must. Near ones are found soonest.
#[inline]
pub fn furthest(limit: u64, test: impl Fn(u64) -> bool) -> u64 {
    const GROWTH: u64 = 16;
    let (mut passed, mut failed) = (0, limit + 1);
    while failed - passed > 1 {
        let tried = (passed * GROWTH + 1).min(passed + (failed - passed) / 2);
        if test(tried) {
            passed = tried;
        } else {
            failed = tried;
        }
    }
    passed
}
