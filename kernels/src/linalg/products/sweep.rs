//! A pass over every element of a batch of matrices, in which a thread takes a few rows of a column.

use warpmat_std::prelude::*;

use super::Window;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Sweep {
    columns: Divisor,
    /// The threads that share a column.
    shares: Divisor,
    rows: i64,
    threads: u64,
}

/// A thread's elements.
#[derive(Clone, Copy)]
pub struct Share {
    pub matrix: i64,
    pub column: i64,
    first_row: i64,
    rows: i64,
}

impl Sweep {
    pub const THREADS: u32 = 256;
    /// Enough loads in flight for an H100.
    const ROWS: usize = 8;

    pub fn over<T>(a: Window<T>) -> Self {
        let shares = (a.rows as u64).div_ceil(Self::ROWS as u64);
        Self {
            columns: Divisor::new(a.columns.max(1) as u64),
            shares: Divisor::new(shares.max(1)),
            rows: a.rows,
            threads: a.count as u64 * shares * a.columns as u64,
        }
    }

    pub fn blocks(self) -> usize {
        self.threads.div_ceil(Self::THREADS.into()) as usize
    }

    /// This thread's elements, if it has any.
    pub(crate) fn share(self) -> Option<Share> {
        let (line, column) = self.columns.div_rem(grid::thread_index());
        let (matrix, share) = self.shares.div_rem(line);
        (grid::thread_index() < self.threads).then_some(Share {
            matrix: matrix as i64,
            column: column as i64,
            first_row: share as i64 * Self::ROWS as i64,
            rows: self.rows,
        })
    }
}

impl Share {
    /// Calls `load` with each row, and then `visit` with each row and what was loaded for it.
    pub fn for_each<V: Copy>(self, load: impl Fn(i64) -> V, mut visit: impl FnMut(i64, V)) {
        let row = |i: usize| self.first_row + i as i64;
        // Past the end the last row stands in, so that no load needs a test.
        let loaded: [V; Sweep::ROWS] = core::array::from_fn(|i| load(row(i).min(self.rows - 1)));
        for i in 0..Sweep::ROWS {
            if row(i) < self.rows {
                visit(row(i), loaded[i]);
            }
        }
    }
}
