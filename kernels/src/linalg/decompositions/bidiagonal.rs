//! Reduces a square matrix to an upper bidiagonal one, by a reflection on each side in turn.
//!
//! A step takes two launches. The first reads by columns what the left reflection takes from each. The second applies that
//! to a row, finds the right reflection for itself, and applies it too.

use warpmat_std::prelude::*;

use super::Reflector;
use crate::Real;
use crate::array::in_batches;
use crate::linalg::products::Window;

/// The most threads on a strip of columns, and the elements that each has in flight.
pub const STRIP_THREADS: u32 = 512;
pub const STRIP_BATCH: usize = 8;
/// The same for a row.
pub const ROW_THREADS: u32 = 256;
pub const ROW_BATCH: usize = 4;

/// A batch at the step that reduces column and row `k`. All is contiguous.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Step<T: Real> {
    pub a: Window<T>,
    pub k: u32,
    /// Row `k` of each becomes the stored [`Reflector`] of its side. They start as zeros.
    pub left: Window<T>,
    pub right: Window<T>,
    /// The diagonal and the elements beside it, in turns.
    pub band: GlobalMut<f64>,
    /// Column `k`.
    pub column: GlobalMut<T>,
    /// That column's reflector.
    pub reflector: GlobalMut<Reflector<T>>,
    /// For each later column, the multiple of column `k` that it loses, and what becomes of its element in row `k`.
    pub changes: GlobalMut<[T; 2]>,
}

impl<T: Real> Step<T> {
    /// This block's matrix, and its place among the `blocks` of that.
    fn of_block(self, blocks: u32) -> (Self, u32) {
        let matrix = i64::from(block::index() / blocks);
        let ([a, left, right], first) =
            ([self.a, self.left, self.right].map(|it| it.of_batch(matrix)), matrix * self.a.rows);
        let (band, column, changes) =
            (self.band.at(2 * first), self.column.at(first), self.changes.at(first));
        let reflector = self.reflector.at(matrix);
        (
            Self { a, k: self.k, left, right, band, column, reflector, changes },
            block::index() % blocks,
        )
    }
}

/// A block takes a strip of as many columns as `lanes`, a power of two up to a warp.
///
/// # Safety
/// The earlier steps must be done. Each matrix needs `blocks` of any number of warps, for the strips from that of column `k` on.
#[kernel(unlisted, threads = STRIP_THREADS, min_blocks = 2)]
pub unsafe fn reflect_columns<T: Real>(step: Step<T>, lanes: u32, blocks: u32) {
    let ((step, strip), thread) = (step.of_block(blocks), thread::thread_idx_x());
    let (k, n, x) = (step.k, step.a.rows as u32, step.column.read_only());
    let column = (k / lanes + strip) * lanes + thread % lanes;
    let elements = step.a.element(0, column.min(n - 1)).read_only();
    let load = |row: u32| [x.load(row), elements.load(u64::from(row) * u64::from(n))];
    let (heads, mut sums) = (load(k), [T::ZERO; 2]);
    let rows = (k + 1 + thread / lanes, n, thread::block_dim_x() / lanes);
    in_batches::<STRIP_BATCH, _>(rows, load, |_, [x, own]| {
        sums = [sums[0].plus_product(x, x), sums[1].plus_product(x, own)]
    });
    for flip in (0..WARP_SIZE.ilog2()).map(|bit| 1 << bit).filter(|&flip| flip >= lanes) {
        sums = add(sums, warp::shuffle_xor(sums, flip));
    }
    let parts = shared![[T; 2]; STRIP_THREADS];
    parts.store(thread, sums);
    block::sync();
    if thread >= lanes || !(k..n).contains(&column) {
        return;
    }

    let warps = thread::block_dim_x() / WARP_SIZE;
    let [tail, tails] =
        (1..warps).fold(sums, |sums, warp| add(sums, parts.load(warp * WARP_SIZE + thread)));
    let reflector = Reflector::new(heads[0], tail);
    let multiple = reflector.multiple(heads[1], tails);
    step.changes.store(column, [multiple * reflector.scale, heads[1] - multiple]);
    if column == k {
        step.reflector.store(0, reflector);
        step.band.store(2 * k, reflector.image.cast());
        step.left.set(k, k, reflector.stored()[0]);
    }
}

/// A block takes a row below row `k`.
///
/// # Safety
/// It must follow [`reflect_columns()`], with a block of any number of warps for each such row.
#[kernel(unlisted, threads = ROW_THREADS, min_blocks = 4)]
pub unsafe fn reflect_rows<T: Real>(step: Step<T>) {
    let (k, n, thread) = (step.k, step.a.rows as u32, thread::thread_idx_x());
    let (step, place) = step.of_block(n - k - 1);
    // The last rows are those that the cache still holds.
    let (row, changes) = (n - 1 - place, step.changes.read_only());
    let (x, elements) = (step.column.load(row), step.a.element(row, 0));
    // This row after the left reflection, and row `k`.
    let load = |column| {
        let [multiple, top] = changes.load(column);
        [elements.load(column).minus_product(x, multiple), top]
    };
    let ([head, top], tail, mut sums) =
        (load(k + 1), (k + 2 + thread, n, thread::block_dim_x()), [T::ZERO; 2]);
    in_batches::<ROW_BATCH, _>(tail, load, |_, [own, top]| {
        sums = [sums[0].plus_product(top, top), sums[1].plus_product(top, own)];
    });
    let [squares, tails] = block::reduce(sums, [T::ZERO; 2], add);

    let reflector = Reflector::new(top, squares);
    let (multiple, [stored_head, stored_scale]) =
        (reflector.multiple(head, tails), reflector.stored());
    in_batches::<ROW_BATCH, _>(tail, load, |column, [own, top]| {
        elements.store(column, own.minus_product(top, multiple * reflector.scale));
        if place == 0 {
            step.right.set(k, column, top * stored_scale);
        }
    });
    if thread == 0 {
        elements.store(k + 1, head - multiple);
        step.column.store(row, head - multiple);
        step.left.set(k, row, x * step.reflector.load(0).stored()[1]);
        if place == 0 {
            step.right.set(k, k + 1, stored_head);
            step.band.store(2 * k + 1, reflector.image.cast());
        }
    }
}

fn add<T: Real>(a: [T; 2], b: [T; 2]) -> [T; 2] {
    [a[0] + b[0], a[1] + b[1]]
}
