//! Cholesky of small matrices, each by one thread or half a warp.
//!
//! A team of `SIDE x SIDE` threads holds the matrix in registers, dealt out cyclically so that all
//! stay busy to the end. For each column in turn, its owners post it in shared memory, and everyone
//! subtracts its outer product.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::Status;
use super::root::{reciprocal_root, root};
use crate::linalg::products::Window;
use crate::{Field, Scalar, Value};

pub const THREADS: u32 = 128;

/// Writes the factor of the lower triangle of `source` to `target`, which may be the same, with
/// zeros above it. Of the diagonal, only the real parts count.
///
/// # Safety
/// Both must be batches of the same squares, of order at most `SIDE * SPAN`.
#[kernel(unlisted, threads = THREADS, min_blocks = 3)]
pub unsafe fn cholesky_small<T: Field, const SIDE: u32, const SPAN: usize>(
    target: Window<T>,
    source: Window<T>,
    status: Status,
) {
    let (team, member) =
        (thread::thread_idx_x() / SIDE.pow(2), thread::thread_idx_x() % SIDE.pow(2));
    let matrix = grid::thread_index() / u64::from(SIDE.pow(2));
    let (row, column) = target.place_in_square(member, SIDE);
    // A team past the end of the batch keeps the rest of its warp company, and touches nothing.
    let order = if matrix < target.count as u64 { target.rows as u32 } else { 0 };
    // Room for two columns in turn, and a little more to keep teams off each other's banks.
    let posts = shared![T; (THREADS / SIDE) as usize * (2 * SPAN + 1)]
        .at(team * SIDE * (2 * SPAN as u32 + 1));

    let mut share =
        Share::<T, SIDE, SPAN> { elements: [[T::ZERO; SPAN]; SPAN], row, column, order };
    share.load(source.matrix(matrix).corner(row, column));
    // Registers cannot be indexed at run time, so each group of `SIDE` columns has its own loop.
    for group in 0..SPAN {
        share.factor_group(group, posts, target.rows as u32);
    }
    if let Some(pivot) = share.first_bad_pivot() {
        status.report(matrix, pivot);
    }
    let bands = shared![T; THREADS as usize * (SPAN + 1)];
    share.store(target.matrix(matrix), bands.at(team * SIDE.pow(2) * (SPAN as u32 + 1)), member);
}

/// A thread's elements: every `SIDE`th row and column, from its first ones.
struct Share<T, const SIDE: u32, const SPAN: usize> {
    /// Only the lower triangle is used.
    elements: [[T; SPAN]; SPAN],
    row: u32,
    column: u32,
    order: u32,
}

impl<T: Field, const SIDE: u32, const SPAN: usize> Share<T, SIDE, SPAN> {
    fn step(index: usize) -> u32 {
        index as u32 * SIDE
    }

    fn is_lower(&self, i: usize, k: usize) -> bool {
        k < i || (k == i && self.column <= self.row)
    }

    /// # Safety
    /// `own` must start at this thread's first element of its matrix.
    unsafe fn load(&mut self, own: Window<T>) {
        for i in 0..SPAN {
            for k in 0..SPAN {
                if self.is_lower(i, k) && self.row + Self::step(i) < self.order {
                    self.elements[i][k] = own.get(Self::step(i), Self::step(k));
                }
            }
        }
    }

    /// # Safety
    /// The warp must call it, and `posts` be the team's own.
    unsafe fn factor_group(&mut self, group: usize, posts: Shared<T>, order: u32) {
        let first = Self::step(group);
        let (mut own_pivot, mut own_scale) = (T::Part::ONE, T::Part::ONE);
        for owner in 0..thread::opaque(order.saturating_sub(first).min(SIDE)) {
            let turn = (first + owner) % 2 * Self::step(SPAN);
            // Hidden from the optimiser, which would keep each element's address in a register.
            let [of_row, of_column] =
                [self.row, self.column].map(|line| posts.at(thread::opaque(turn + line)));
            for i in 0..SPAN {
                if i >= group && self.column == owner {
                    of_row.store(Self::step(i), self.elements[i][group]);
                }
            }
            Self::sync();
            let pivot = posts.load(turn + first + owner).parts().0;
            let read = |post: Shared<T>| {
                from_fn(|i| if i >= group { post.load(Self::step(i)) } else { T::ZERO })
            };
            let (down, across): ([T; SPAN], [T; SPAN]) = (read(of_row), read(of_column));
            let scale = reciprocal_root(pivot);
            self.subtract(
                group,
                owner,
                down.map(|x| x.scaled(scale)),
                across.map(|x| x.conjugate().scaled(scale)),
            );
            if self.column == owner {
                (own_pivot, own_scale) = (pivot, scale);
            }
        }
        for i in 0..SPAN {
            self.elements[i][group] = self.elements[i][group].scaled(own_scale);
        }
        if self.row == self.column {
            self.elements[group][group] = root(own_pivot, own_scale).cast();
        }
    }

    /// Subtracts an outer product from the columns after that of `owner` in `group`.
    fn subtract(&mut self, group: usize, owner: u32, down: [T; SPAN], across: [T; SPAN]) {
        for k in 0..SPAN {
            for i in 0..SPAN {
                if i >= k && (k > group || (k == group && self.column > owner)) {
                    self.elements[i][k] = self.elements[i][k].minus_product(down[i], across[k]);
                }
            }
        }
    }

    fn first_bad_pivot(&self) -> Option<u32> {
        let mut first = None;
        for i in (0..SPAN).rev() {
            let pivot = self.row + Self::step(i);
            if self.row == self.column && pivot < self.order && self.elements[i][i].is_nan() {
                first = Some(pivot);
            }
        }
        first
    }

    /// `SIDE` lines at a time pass through `band`, so that the team writes long runs of memory.
    ///
    /// # Safety
    /// The warp must call it, and `target` and `band` be the team's own.
    unsafe fn store(&self, target: Window<T>, band: Shared<T>, member: u32) {
        let (by_rows, pitch) = (target.is_row_major(), Self::step(SPAN + 1));
        let lines = if by_rows { target } else { target.t() }.corner(0, member);
        let value =
            |i: usize, k: usize| if self.is_lower(i, k) { self.elements[i][k] } else { T::ZERO };
        let own = band.at(member / SIDE * pitch + member % SIDE);
        for i in 0..SPAN {
            for k in 0..SPAN {
                own.store(Self::step(k), if by_rows { value(i, k) } else { value(k, i) });
            }
            Self::sync();
            for index in 0..SPAN as u32 {
                let (line, start) = (index % SIDE, index / SIDE * SIDE.pow(2));
                if Self::step(i) + line < self.order && start + member < self.order {
                    lines.set(
                        Self::step(i) + line,
                        start,
                        band.at(member).load(line * pitch + start),
                    );
                }
            }
            Self::sync();
        }
    }

    /// # Safety
    /// The warp must call it.
    unsafe fn sync() {
        if SIDE > 1 {
            warp::sync();
        }
    }
}
