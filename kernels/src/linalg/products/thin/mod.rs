//! Products with few columns, which memory bounds, and in which a square tile would be mostly padding.
//!
//! A block takes all columns of some rows, or of several small matrices, and brings both factors into shared
//! memory a slice at a time. A thread sums a square of 4 x 4; if those are few, several lanes take its terms in
//! turn. The sums go out through shared memory too. Where blocks would be few, the terms are also split among
//! them, and a second kernel adds the pieces in a fixed order.

mod staged;

pub use staged::Staged;
use staged::{Extents, afresh};
use warpmat_std::prelude::*;

use super::Window;
use crate::array::from_fn;
use crate::{Floating, Real, Scalar, Value};

pub const THREADS: u32 = 256;
/// The side of a thread's square.
pub const SQUARE: u32 = 4;
const SIDE: usize = SQUARE as usize;
/// The elements of the result that a block of [`add_thin_pieces()`] takes.
pub const ADDED_PER_BLOCK: u32 = 16;

type Sums<F> = [[F; SIDE]; SIDE];

/// `c = alpha a b + beta c`. All of each matrix counts.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ThinProduct<T: Floating> {
    pub a: Window<T>,
    pub b: Window<T>,
    pub c: Window<T>,
    pub alpha: T::Wide,
    pub beta: T::Wide,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct ThinPlan {
    /// A block's share. With several matrices, it has all their rows and terms.
    pub matrices: u32,
    pub rows: u32,
    pub slice_len: u32,
    pub piece_len: i64,
    pub blocks_per_matrix: Divisor,
    /// The threads of a matrix, from the quickest to change.
    pub squares_across: Divisor,
    pub squares_down: Divisor,
    pub lanes: Divisor,
    pub of_a: Staged,
    pub of_b: Staged,
    /// It takes the place of those, with a copy for each lane.
    pub of_sums: Staged,
}

/// A thread's part in its block's share. Its rows are as far apart as there are squares, and so are its columns.
#[derive(Clone, Copy)]
struct Square {
    matrix: u32,
    rows: [u32; SIDE],
    columns: [u32; SIDE],
    lane: u32,
}

impl<T: Floating> ThinProduct<T> {
    /// # Safety
    /// `element` must be one of `c`, unless `beta` is zero.
    unsafe fn old(&self, element: GlobalMut<T>) -> T::Wide {
        if self.beta == Value::ZERO { Value::ZERO } else { element.load(0).widened() }
    }

    fn result(&self, sum: T::Wide, old: T::Wide) -> T {
        self.alpha.mul_add(sum, self.beta * old).cast()
    }
}

impl ThinPlan {
    fn square(&self, thread: u32) -> Square {
        let spread =
            |squares: Divisor, first: u32| from_fn(|i| first + i as u32 * squares.get() as u32);
        let (rest, column) = self.squares_across.div_rem_u32(thread);
        let (rest, row) = self.squares_down.div_rem_u32(rest);
        let (matrix, lane) = self.lanes.div_rem_u32(rest);
        Square {
            matrix,
            rows: spread(self.squares_down, row),
            columns: spread(self.squares_across, column),
            lane,
        }
    }

    /// Adds a slice of `terms` to the sums. Past the last row or column, that one stands in.
    ///
    /// # Safety
    /// The slice of these `extents` must be in shared memory.
    unsafe fn accumulate<F: Real>(
        &self,
        [matrices, rows, columns]: Extents,
        terms: u32,
        sums: &mut Sums<F>,
    ) {
        let (square, [a_matrix, a_row, a_term], [b_matrix, b_term, b_column]) = (
            self.square(afresh(thread::thread_idx_x(), terms)),
            self.of_a.strides,
            self.of_b.strides,
        );
        let a = shared::dynamic::<F>().at(self.of_a.start + square.matrix * a_matrix);
        let b = shared::dynamic::<F>().at(self.of_b.start + square.matrix * b_matrix);
        let of_rows = square.rows.map(|row| a.at(row.min(rows - 1) * a_row));
        let of_columns = square.columns.map(|column| b.at(column.min(columns - 1) * b_column));
        let mut term = if square.matrix < matrices { square.lane } else { terms };
        while term < terms {
            let (down, across) = (
                of_rows.map(|it| it.load(term * a_term)),
                of_columns.map(|it| it.load(term * b_term)),
            );
            *sums = from_fn(|i| from_fn(|j| down[i].mul_add(across[j], sums[i][j])));
            term += self.lanes.get() as u32;
        }
    }

    /// Leaves the sums of all lanes in the first copy.
    ///
    /// # Safety
    /// The block must call it, with the `extents` of its share.
    unsafe fn collect<F: Real>(&self, [matrices, rows, columns]: Extents, sums: &Sums<F>) {
        let (square, [matrix, row, column], memory) =
            (self.square(thread::thread_idx_x()), self.of_sums.strides, shared::dynamic::<F>());
        let (own, lanes) = (
            memory.at(square.lane * self.of_sums.end + square.matrix * matrix),
            self.lanes.get() as u32,
        );
        block::sync();
        for i in 0..SIDE {
            for j in 0..SIDE {
                if (square.matrix < matrices)
                    & (square.rows[i] < rows)
                    & (square.columns[j] < columns)
                {
                    own.store(square.rows[i] * row + square.columns[j] * column, sums[i][j]);
                }
            }
        }
        block::sync();
        if lanes > 1 {
            let total = |at: u32| {
                (0..lanes)
                    .fold(F::ZERO, |sum, lane| sum + memory.load(at + lane * self.of_sums.end))
            };
            self.of_sums.for_each::<1, _>(
                [matrices, rows, columns],
                |_, at| total(at),
                |_, at, sum| memory.store(at, sum),
            );
        }
    }
}

/// Starts to bring a share into shared memory, widened.
///
/// # Safety
/// The share must lie in `source`, and no thread be reading its place.
unsafe fn fetch<T: Floating>(staged: &Staged, extents: Extents, source: GlobalMut<T>) {
    let target = shared::dynamic::<T::Wide>();
    if const { size_of::<T>() == size_of::<T::Wide>() } {
        let copy = |from, to, ()| {
            shared::copy_async(target.at(to), source.at(from).cast(), size_of::<T>() as u32)
        };
        staged.for_each::<4, ()>(extents, |_, _| {}, copy);
    } else {
        staged.for_each::<12, T>(
            extents,
            |from, _| source.load(from),
            |_, to, value| target.store(to, value.widened()),
        );
    }
}

/// The grid is the shares by the pieces. With several pieces, their sums go to `partial`, one contiguous batch
/// after another.
///
/// # Safety
/// The windows must describe matrices of matching shapes, and the plan be theirs, with its shared memory.
#[kernel(unlisted, threads = THREADS, min_blocks = if size_of::<T>() > 4 { 3 } else { 4 })]
pub unsafe fn multiply_thin<T: Floating>(
    product: ThinProduct<T>,
    plan: ThinPlan,
    partial: GlobalMut<T::Wide>,
) {
    let ThinProduct { a, b, c, .. } = product;
    let (group, band) = plan.blocks_per_matrix.div_rem_u32(block::index());
    let (matrix, row) =
        (i64::from(group) * i64::from(plan.matrices), i64::from(band) * i64::from(plan.rows));
    let (matrices, rows) = (
        (c.count - matrix).min(plan.matrices.into()) as u32,
        (c.rows - row).min(plan.rows.into()) as u32,
    );
    let (extents, piece) = ([matrices, rows, c.columns as u32], i64::from(thread::block_idx_y()));

    let mut sums = [[T::Wide::ZERO; SIDE]; SIDE];
    let (mut first, end) = (piece * plan.piece_len, a.columns.min((piece + 1) * plan.piece_len));
    while first < end {
        let terms = (end - first).min(plan.slice_len.into()) as u32;
        block::sync();
        fetch(&plan.of_a, [matrices, rows, terms], a.of_batch(matrix).at(row, first));
        fetch(&plan.of_b, [matrices, terms, extents[2]], b.of_batch(matrix).at(first, 0));
        shared::commit_copies();
        shared::wait_for_copies::<0>();
        block::sync();
        plan.accumulate(extents, terms, &mut sums);
        first += i64::from(terms);
    }

    plan.collect(extents, &sums);
    let sum = |at: u32| shared::dynamic::<T::Wide>().load(at);
    if thread::grid_dim_y() > 1 {
        let partial = partial.at(((piece * c.count + matrix) * c.rows + row) * c.columns);
        plan.of_sums.for_each::<1, _>(
            extents,
            |_, at| sum(at),
            |to, _, sum| partial.store(to, sum),
        );
    } else {
        let c = c.of_batch(matrix).at(row, 0);
        let store = |to, _, (sum, old)| c.store(to, product.result(sum, old));
        plan.of_sums.for_each::<4, _>(extents, |to, at| (sum(at), product.old(c.at(to))), store);
    }
}

/// `rows` and `columns` are those of the result.
///
/// # Safety
/// [`multiply_thin()`] must have filled `partial` with so many `pieces` of this product.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn add_thin_pieces<T: Floating>(
    product: ThinProduct<T>,
    partial: Global<T::Wide>,
    pieces: u32,
    rows: Divisor,
    columns: Divisor,
) {
    const LANES: u32 = THREADS / ADDED_PER_BLOCK;
    const IN_FLIGHT: usize = 8;
    let (c, lane) = (product.c, thread::thread_idx_x() % LANES);
    let (element, len) =
        (grid::thread_index() / u64::from(LANES), (c.count * c.rows * c.columns) as u64);
    let (mut sum, mut first) = (T::Wide::ZERO, lane);
    while first < pieces && element < len {
        let piece = |i: usize| first + i as u32 * LANES;
        let load = |i: usize| {
            if piece(i) < pieces {
                partial.load(u64::from(piece(i)) * len + element)
            } else {
                Value::ZERO
            }
        };
        sum += from_fn::<_, IN_FLIGHT>(load).iter().fold(T::Wide::ZERO, |sum, &value| sum + value);
        first = piece(IN_FLIGHT);
    }
    let sum = warp::reduce_groups(sum, LANES, Value::plus);
    if lane == 0 && element < len {
        let (line, column) = columns.div_rem(element);
        let (matrix, row) = rows.div_rem(line);
        let element = c.of_batch(matrix as i64).at(row as i64, column as i64);
        element.store(0, product.result(sum, product.old(element)));
    }
}
