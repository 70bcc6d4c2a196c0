//! A block's share of some matrices, as it lies in shared memory: in the order of global memory, as lines of one
//! length with an odd pitch.
//!
//! To move it, the threads form a rectangle with neighbours along the lines, and step through the share. So an
//! element costs two additions and no division, whatever the shape.

use warpmat_std::prelude::*;

use super::THREADS;
use crate::array::from_fn;
use crate::linalg::products::Window;

/// Matrices, rows and columns.
pub type Extents = [u32; 3];

/// A way from one element to another, in both memories.
#[derive(Clone, Copy)]
#[repr(C)]
struct Step {
    global: i64,
    shared: u32,
}

impl Step {
    fn plus(self, other: Self, times: u32) -> Self {
        Self {
            global: self.global + other.global * i64::from(times),
            shared: self.shared + other.shared * times,
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Staged {
    /// In shared memory. That of the matrices is zero if they are all one.
    pub strides: [u32; 3],
    pub start: u32,
    pub end: u32,
    has_rows_as_lines: bool,
    /// The threads along a line.
    across: Divisor,
    /// A thread has more elements along the inner of the two ways, which is either along a line or down the lines.
    is_inner_along: bool,
    threads: [u32; 2],
    steps: [Step; 2],
}

/// `value`, for any `len` below 2^31. As it seems to change from slice to slice, what follows from it is worked out
/// afresh, and takes up no registers in between. ptxas would see through [`thread::opaque`], which binds only LLVM.
pub fn afresh(value: u32, len: u32) -> u32 {
    value + (len >> (u32::BITS - 1))
}

fn has_rows_as_lines<T: Copy>(window: Window<T>) -> bool {
    window.rows == 1 || (window.columns > 1 && window.is_row_major())
}

impl Staged {
    /// Whether a share of these may have several matrices: the lines of all must be evenly spaced.
    pub fn takes_several<T: Copy>(window: Window<T>) -> bool {
        let lines = if has_rows_as_lines(window) { window } else { window.t() };
        lines.rows == 1
            || lines.batch_stride == 0
            || lines.batch_stride == lines.rows * lines.row_stride
    }

    /// For shares of at most these extents, none of them zero.
    pub fn new<T: Copy>(window: Window<T>, [matrices, rows, columns]: Extents, start: u32) -> Self {
        let has_rows_as_lines = has_rows_as_lines(window);
        let (window, lines, len) =
            if has_rows_as_lines { (window, rows, columns) } else { (window.t(), columns, rows) };
        let (pitch, is_one) = (len | 1, window.batch_stride == 0);
        let all_lines = if is_one { lines } else { matrices * lines };
        let across = len.div_ceil(len.div_ceil(THREADS));
        let line_stride = if window.rows == 1 { window.batch_stride } else { window.row_stride };
        let mut threads = [THREADS / across, across];
        let mut steps = [
            Step { global: line_stride, shared: pitch },
            Step { global: window.column_stride, shared: 1 },
        ];
        let is_inner_along = len.div_ceil(across) > all_lines.div_ceil(threads[0]);
        if !is_inner_along {
            threads.reverse();
            steps.reverse();
        }
        let (matrix_stride, [row, column]) = (
            if is_one { 0 } else { lines * pitch },
            if has_rows_as_lines { [pitch, 1] } else { [1, pitch] },
        );
        Self {
            strides: [matrix_stride, row, column],
            start,
            end: start + all_lines * pitch,
            has_rows_as_lines,
            across: Divisor::new(across.into()),
            is_inner_along,
            threads,
            steps,
        }
    }

    /// Calls `load` with the offsets in global and in shared memory of `N` of this thread's elements, and then
    /// `store` with those and what was loaded, until it has been through them all.
    #[inline(always)]
    pub fn for_each<const N: usize, V: Copy>(
        &self,
        [matrices, rows, columns]: Extents,
        load: impl Fn(i64, u32) -> V,
        store: impl Fn(i64, u32, V),
    ) {
        let (lines, len) = if self.has_rows_as_lines { (rows, columns) } else { (columns, rows) };
        let lines = if self.strides[0] == 0 { lines } else { matrices * lines };
        let (line, along) = self.across.div_rem_u32(afresh(thread::thread_idx_x(), len));
        let ((mut outer, outer_len), (inner, inner_len)) = if self.is_inner_along {
            ((line, lines), (along, len))
        } else {
            ((along, len), (line, lines))
        };
        let ([outer_threads, inner_threads], [outer_step, inner_step]) = (self.threads, self.steps);
        let first = Step { global: 0, shared: self.start }.plus(inner_step, inner);
        while outer < outer_len && thread::thread_idx_x() < outer_threads * inner_threads {
            let (mut next, mut place) = (first.plus(outer_step, thread::opaque(outer)), inner);
            while thread::opaque(place) < inner_len {
                let step =
                    Step { global: 0, shared: 0 }.plus(inner_step, afresh(inner_threads, place));
                // Past the end the last element stands in, so that no load needs a test.
                let mut ahead = next;
                let values: [V; N] = from_fn(|i| {
                    if i > 0 && place + i as u32 * inner_threads < inner_len {
                        ahead = ahead.plus(step, 1);
                    }
                    load(ahead.global, ahead.shared)
                });
                for i in 0..N {
                    if place < inner_len {
                        store(next.global, next.shared, values[i]);
                    }
                    (next, place) = (next.plus(step, 1), place + inner_threads);
                }
            }
            outer += outer_threads;
        }
    }
}
