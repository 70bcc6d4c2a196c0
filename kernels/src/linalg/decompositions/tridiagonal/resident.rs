//! The steps on a matrix that lies in the shared memory of several blocks, in one launch.
//!
//! The blocks take turns at the rows, from the last one up, and a warp takes a row. One pass over it applies a reflection
//! and multiplies by the next v. Its product and its element of the next column go to all blocks, and each
//! advances for itself. So they wait for each other once a step.

use warpmat_std::prelude::*;

use super::super::reflector::reflected;
use super::super::units::element;
use super::{Reduction, THREADS, advance};
use crate::Field;
use crate::array::{every, from_fn, in_batches};
use crate::linalg::products::{Mailboxes, Window};

/// Those that a block holds beside its rows.
pub const VECTORS: usize = 3;
/// The static shared memory is less than this.
pub const STATIC_BYTES: usize = 1 << 10;
/// The elements that a thread has in flight, of a row and of the vectors.
const IN_FLIGHT: usize = 3;
const BATCH: usize = 2;

/// The mailboxes of the steps with up to so many `rows` left.
pub const fn boxes(rows: u32) -> i64 {
    rows as i64 * (rows as i64 + 1)
}

/// Reduces the last rows and columns, whose lower triangles are `a`.
///
/// # Safety
/// Each matrix needs `blocks` of any number of warps, in a cooperative launch if they are several, and empty
/// [`boxes`]. A block needs shared memory for its rows and the [`VECTORS`].
#[kernel(unlisted, threads = THREADS, min_blocks = if T::IS_COMPLEX { 1 } else { 2 })]
pub unsafe fn tridiagonalise<T: Field>(
    a: Window<T>,
    out: Reduction<T>,
    blocks: u32,
    mailboxes: Mailboxes<T>,
) {
    let (matrix, block, n) = (block::index() / blocks, block::index() % blocks, a.rows as u32);
    let (a, out) = (a.matrix(matrix.into()), out.of_batch(matrix.into()));
    let (mailboxes, skipped) = (mailboxes.after(i64::from(matrix) * boxes(n)), out.order - n);
    let (thread, threads, lane) = (thread::thread_idx_x(), thread::block_dim_x(), warp::lane_id());
    let [mut v, w, mut next] = [0, 1, 2].map(|i| shared::dynamic::<T>().at(i * n));
    // This warp's rows from `first` on, and where each lies.
    let own_rows = |first: u32| {
        every(block::warp_index(), (n - first + blocks - 1 - block) / blocks, threads / WARP_SIZE)
            .map(|slot| {
                (
                    n - 1 - block - slot * blocks,
                    shared::dynamic::<T>().at((VECTORS as u32 + slot) * n),
                )
            })
    };

    every(thread, VECTORS as u32 * n, threads).for_each(|i| v.store(i, T::ZERO));
    for (row, elements) in own_rows(0) {
        let load = |column: u32| element(a, row.into(), column.into());
        in_batches::<IN_FLIGHT, _>((lane, n, WARP_SIZE), load, |column, value| {
            elements.store(column, value)
        });
    }
    block::sync();

    for k in 0..n - block {
        let letters = mailboxes.after(boxes(n - k - 1));
        for (row, elements) in own_rows(k) {
            let product = reflect_and_multiply(elements, row, [v, w, next], k, n);
            if lane == 0 {
                letters.post((2 * (row - k)).into(), product);
                letters.post((2 * (row - k) + 1).into(), elements.load(k));
            }
        }
        block::sync();
        collect(letters, [w.at(k), v.at(k)], n - k);
        block::sync();
        (v, next) = (next, v);
        let found = advance::<T, BATCH>([v, w, next], k, n);
        if block == 0 {
            let stored = out.reflector_before(skipped + k + 1).at(skipped);
            every(k + thread, n, threads).for_each(|i| stored.store(i, next.load(i)));
            if thread == 0 {
                out.note(skipped + k, found);
            }
        }
        block::sync();
    }
}

/// Gives the first lane the product of the reflected `row` with `next`.
///
/// # Safety
/// The warp must call it, with a row of its own.
unsafe fn reflect_and_multiply<T: Field>(
    elements: Shared<T>,
    row: u32,
    [v, w, next]: [Shared<T>; 3],
    first: u32,
    end: u32,
) -> T {
    let (own, mut sum) = ([v.load(row), w.load(row)], T::ZERO);
    let load = |j| [elements.load(j), v.load(j), w.load(j), next.load(j)];
    in_batches::<IN_FLIGHT, _>(
        (first + warp::lane_id(), end, WARP_SIZE),
        load,
        |j, [old, v, w, next]| {
            let new = reflected(old, own, [v, w]);
            elements.store(j, new);
            sum = sum.plus_product(new, next);
        },
    );
    warp::reduce_groups(sum, WARP_SIZE, T::plus)
}

/// Sorts the two letters of each row into two vectors.
///
/// # Safety
/// Running blocks must post them.
unsafe fn collect<T: Field>(letters: Mailboxes<T>, vectors: [Shared<T>; 2], rows: u32) {
    const LETTERS: usize = 2 * BATCH;
    let (thread, threads) = (thread::thread_idx_x(), thread::block_dim_x());
    let vector = if thread.is_multiple_of(2) { vectors[0] } else { vectors[1] };
    for first in every(thread, 2 * rows, LETTERS as u32 * threads) {
        let index = |i: usize| first + i as u32 * threads;
        let values: [T; LETTERS] = letters.wait_for(from_fn(|i| index(i).min(2 * rows - 1).into()));
        for i in 0..LETTERS {
            if index(i) < 2 * rows {
                vector.store(index(i) / 2, values[i]);
            }
        }
    }
}
