//! Householder's QR of a panel of columns, in one launch.
//!
//! Blocks share out the rows. They hold the first ones in registers, and stream any others. A pass over the rows applies
//! one reflection, and gathers the products of the next column with all others, from which the next reflection follows.
//! So the blocks exchange sums once for each column.

use core::hint::select_unpredictable;

use warpmat_std::prelude::*;

use super::Reflector;
use super::reflector::polar;
use crate::Real;
use crate::array::{every, from_fn};
use crate::linalg::products::{Mailboxes, Window};

pub const THREADS: u32 = 256;
pub const COLUMNS_PER_LANE: usize = 2;
pub const MAX_WIDTH: u32 = WARP_SIZE * COLUMNS_PER_LANE as u32;
pub const HELD_ROWS: usize = 16;
const STREAMED_ROWS: usize = 8;
/// The row on the diagonal, and the sums of each warp.
const PARTS: u32 = 1 + THREADS / WARP_SIZE;
/// With these, one wait covers the parts of 32 blocks.
const LETTERS: usize = 9;

/// A lane's elements of a row.
type Row<T> = [T; COLUMNS_PER_LANE];

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Panel<T> {
    /// All rows of the panel's columns. They become the stored [`Reflector`]s, with zeros above them.
    pub a: Window<T>,
    /// The same columns of R, whose rows are multiplied by their signs.
    pub r: Window<T>,
    /// For each row of R, the one that makes its diagonal positive.
    pub signs: GlobalMut<T>,
    /// The number of the first column.
    pub start: u32,
    /// The lanes that share a row: a power of two.
    pub lanes: u32,
    pub blocks_per_matrix: u32,
}

/// The mailboxes of one matrix.
pub const fn boxes(blocks_per_matrix: usize) -> usize {
    (blocks_per_matrix + 1) * (MAX_WIDTH * MAX_WIDTH) as usize
}

/// # Safety
/// The panel must be at least as high as it is wide, below its start, and the lanes cover its columns. A block has a
/// power of two of warps. If several share a matrix they need all [`THREADS`], a cooperative launch, and empty [`boxes`].
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn reflect_panel<T: Real>(panel: Panel<T>, mailboxes: Mailboxes<T>) {
    let (matrix, blocks) = (block::index() / panel.blocks_per_matrix, panel.blocks_per_matrix);
    let (a, r) = (panel.a.matrix(matrix.into()), panel.r.matrix(matrix.into()));
    let (signs, start) = (panel.signs.at(i64::from(matrix) * r.rows), i64::from(panel.start));
    let mailboxes = mailboxes.after(i64::from(matrix) * boxes(blocks as usize) as i64);
    let place = Place { lanes: panel.lanes, block: block::index() % blocks, blocks };
    move_finished_rows(place, a.row_block(0..start), r, signs);

    let (a, r, signs) = (a.row_block(start..a.rows), r.row_block(start..r.rows), signs.at(start));
    let mut held: [Row<T>; HELD_ROWS] = place.load(a, place.first_held());
    let (mut update, mut stored) = ([T::ZERO; COLUMNS_PER_LANE], [[T::ZERO; 2]; COLUMNS_PER_LANE]);
    for k in 0..a.columns as u32 {
        let parts = shared![T; 2 * PARTS * MAX_WIDTH].at(k % 2 * PARTS * MAX_WIDTH);
        let step = Step { place, k, update, parts };
        let mut sums = step.apply(place.first_held(), &mut held).map(T::cast::<f64>);
        place.for_streamed_rows(a, |first, rows| {
            let more = step.apply(first, rows);
            sums = from_fn(|c| sums[c] + more[c].cast::<f64>());
        });
        let (parts, count) = step.share(sums.map(T::from_f64), mailboxes);
        let total =
            |column| (2..count).fold(part(parts, 1, column), |sum, i| sum + part(parts, i, column));

        let reflector = Reflector::new(parts.load(k), total(k));
        let (sign, is_writer) = (polar(reflector.image).1, place.first_held() == 0);
        for c in 0..COLUMNS_PER_LANE {
            let (column, head) = (place.column(c), parts.load(place.column(c)));
            let multiple = reflector.multiple(head, total(column));
            update[c] = if column > k { multiple * reflector.scale } else { T::ZERO };
            let element = if column == k { reflector.image } else { head - multiple };
            if is_writer && (k..a.columns as u32).contains(&column) {
                r.set(k, column, T::ZERO.plus_product(element, sign));
            }
            if column == k {
                stored[c] = reflector.stored();
                if is_writer {
                    signs.store(k, sign);
                }
            }
        }
    }
    // Hidden, or the addresses of the loads would be kept in registers until here.
    let first = thread::opaque(place.first_held() as u32).into();
    place.finish(first, &mut held, stored);
    place.store(a, first, held);
    place.for_streamed_rows(a, |first, rows| place.finish(first, rows, stored));
}

/// Those above the panel belong to R.
///
/// # Safety
/// `r` must have those rows, and `signs` theirs.
unsafe fn move_finished_rows<T: Real>(
    place: Place,
    a: Window<T>,
    r: Window<T>,
    signs: GlobalMut<T>,
) {
    let step = STREAMED_ROWS as u32 * place.slots();
    for first in every(place.block * step + place.slot(), a.rows as u32, place.blocks * step) {
        let rows: [Row<T>; STREAMED_ROWS] = place.load(a, first.into());
        let sign = |i: usize| signs.load((first + i as u32 * place.slots()).min(a.rows as u32 - 1));
        let signed: [_; STREAMED_ROWS] =
            from_fn(|i| rows[i].map(|it| T::ZERO.plus_product(it, sign(i))));
        place.store(r.row_block(0..a.rows), first.into(), signed);
        place.store(a, first.into(), [[T::ZERO; COLUMNS_PER_LANE]; STREAMED_ROWS]);
    }
}

/// # Safety
/// There must be that many parts.
unsafe fn part<T: Copy>(parts: Shared<T>, index: u32, column: u32) -> T {
    parts.load(index * MAX_WIDTH + column)
}

/// Which elements a thread has.
#[derive(Clone, Copy)]
struct Place {
    lanes: u32,
    block: u32,
    blocks: u32,
}

impl Place {
    /// The rows that a block takes side by side.
    fn slots(self) -> u32 {
        thread::block_dim_x() >> self.lanes.trailing_zeros()
    }

    fn slot(self) -> u32 {
        thread::thread_idx_x() >> self.lanes.trailing_zeros()
    }

    fn first_held(self) -> i64 {
        (self.block * HELD_ROWS as u32 * self.slots() + self.slot()).into()
    }

    /// Which of this thread's rows from `first` on is that `row` of the top square. If none is, the number is large.
    fn index_of(self, first: i64, row: u32) -> u32 {
        let (distance, slots) =
            (row.wrapping_sub(first.min(MAX_WIDTH.into()) as u32), self.slots());
        if distance & (slots - 1) == 0 { distance >> slots.trailing_zeros() } else { u32::MAX }
    }

    /// Shows `visit` the index of each of this thread's elements from row `first` on, if `a` has it.
    #[inline(always)]
    fn for_each<T: Real, const N: usize>(
        self,
        a: Window<T>,
        first: i64,
        mut visit: impl FnMut(usize, usize, GlobalMut<T>),
    ) {
        let rows = (a.rows - first).clamp(0, u32::MAX.into()) as u32;
        for c in 0..COLUMNS_PER_LANE {
            let (column, step) = (self.column(c).into(), i64::from(self.slots()) * a.row_stride);
            let (mut element, mut left) =
                (a.at(first, column), if column < a.columns { rows } else { 0 });
            for i in 0..N {
                if left > 0 {
                    visit(i, c, element);
                }
                (element, left) = (element.at(step), left.saturating_sub(self.slots()));
            }
        }
    }

    fn column(self, c: usize) -> u32 {
        (warp::lane_id() & (self.lanes - 1)) + c as u32 * self.lanes
    }

    /// What `a` lacks is zero.
    ///
    /// # Safety
    /// No other thread may write this one's elements.
    unsafe fn load<T: Real, const N: usize>(self, a: Window<T>, first: i64) -> [Row<T>; N] {
        let mut rows = [[T::ZERO; COLUMNS_PER_LANE]; N];
        self.for_each::<T, N>(a, first, |i, c, element| rows[i][c] = element.load(0));
        rows
    }

    /// # Safety
    /// No other thread may use this one's elements.
    unsafe fn store<T: Real, const N: usize>(self, a: Window<T>, first: i64, rows: [Row<T>; N]) {
        self.for_each::<T, N>(a, first, |i, c, element| element.store(0, rows[i][c]));
    }

    /// # Safety
    /// As [`store`](Self::store).
    unsafe fn for_streamed_rows<T: Real>(
        self,
        a: Window<T>,
        mut change: impl FnMut(i64, &mut [Row<T>; STREAMED_ROWS]),
    ) {
        let step = i64::from(STREAMED_ROWS as u32 * self.slots());
        let held = i64::from(self.blocks * HELD_ROWS as u32 * self.slots());
        let mut start = held + i64::from(self.block) * step;
        while start < a.rows {
            let first = start + i64::from(self.slot());
            let mut rows = self.load(a, first);
            change(first, &mut rows);
            self.store(a, start + i64::from(thread::opaque(self.slot())), rows);
            start += i64::from(self.blocks) * step;
        }
    }

    /// Turns the tails into what is [stored](Reflector::stored) for their columns.
    fn finish<T: Real, const N: usize>(
        self,
        first: i64,
        rows: &mut [Row<T>; N],
        stored: Row<[T; 2]>,
    ) {
        for i in 0..N {
            for c in 0..COLUMNS_PER_LANE {
                let is_head = self.index_of(first, self.column(c)) == i as u32;
                rows[i][c] = select_unpredictable(is_head, stored[c][0], rows[i][c] * stored[c][1]);
            }
        }
    }

    /// # Safety
    /// The warp must call it.
    unsafe fn element_of<T: Real>(self, row: Row<T>, column: u32) -> T {
        let own = if column < self.lanes { row[0] } else { row[1] };
        warp::shuffle(own, warp::lane_id() & !(self.lanes - 1) | column & (self.lanes - 1))
    }
}

/// The pass before column `k` is reflected.
#[derive(Clone, Copy)]
struct Step<T> {
    place: Place,
    k: u32,
    /// The multiples of the column before, which its reflection takes from this lane's.
    update: Row<T>,
    /// Row `k`, and after it the sums of each warp.
    parts: Shared<T>,
}

impl<T: Real> Step<T> {
    /// Returns the products of the tails. Row `k` moves to the parts and leaves zeros, so that later steps need no test.
    ///
    /// # Safety
    /// The warp must call it.
    #[inline(always)]
    unsafe fn apply<const N: usize>(self, first: i64, rows: &mut [Row<T>; N]) -> Row<T> {
        let Self { place, k, update, parts } = self;
        let top_index = place.index_of(first, k);
        let (mut sums, mut top, mut has_top) =
            ([T::ZERO; COLUMNS_PER_LANE], [T::ZERO; COLUMNS_PER_LANE], false);
        for i in 0..N {
            let is_top = top_index == i as u32;
            let earlier = place.element_of(rows[i], k.wrapping_sub(1));
            for c in 0..COLUMNS_PER_LANE {
                let element = rows[i][c].minus_product(earlier, update[c]);
                top[c] = select_unpredictable(is_top, element, top[c]);
                rows[i][c] =
                    select_unpredictable(is_top & (place.column(c) >= k), T::ZERO, element);
            }
            let own = place.element_of(rows[i], k);
            sums = from_fn(|c| sums[c].plus_product(own, rows[i][c]));
            has_top |= is_top;
        }
        if has_top {
            (0..COLUMNS_PER_LANE).for_each(|c| parts.store(place.column(c), top[c]));
        }
        sums
    }

    /// Returns row `k` and then parts that add up to the `sums` of all threads, and how many rows that makes.
    ///
    /// # Safety
    /// All blocks of the matrix must call it.
    unsafe fn share(self, mut sums: Row<T>, mailboxes: Mailboxes<T>) -> (Shared<T>, u32) {
        let Self { place: place @ Place { lanes, block, blocks }, k, parts, .. } = self;
        for flip in (0..WARP_SIZE.ilog2()).map(|bit| 1 << bit).filter(|&flip| flip >= lanes) {
            let theirs = warp::shuffle_xor(sums, flip);
            sums = from_fn(|c| sums[c] + theirs[c]);
        }
        for c in 0..COLUMNS_PER_LANE {
            if warp::lane_id() < lanes {
                parts.store((1 + block::warp_index()) * MAX_WIDTH + place.column(c), sums[c]);
            }
        }
        block::sync();
        if blocks == 1 {
            return (parts, 1 + thread::block_dim_x() / WARP_SIZE);
        }

        let width = lanes * COLUMNS_PER_LANE as u32;
        let (group, column) = (thread::thread_idx_x() / width, thread::thread_idx_x() % width);
        let letter = |index: u32| i64::from((k * (blocks + 1) + index) * width + column);
        if group == 0 {
            let sum = (1..PARTS).fold(T::ZERO, |sum, warp| sum + part(parts, warp, column));
            mailboxes.post(letter(1 + block), sum);
        } else if group == 1 && block == 0 {
            mailboxes.post(letter(0), parts.load(column));
        }
        let (collected, groups) = (shared![T; PARTS * MAX_WIDTH], (THREADS / width).min(PARTS - 1));
        if group < groups {
            let mut sum = T::ZERO;
            for first in every(group, blocks + 1, LETTERS as u32 * groups) {
                let index = |i: usize| first + i as u32 * groups;
                let values: [T; LETTERS] =
                    mailboxes.wait_for(from_fn(|i| letter(index(i).min(blocks))));
                if first == 0 {
                    collected.store(column, values[0]);
                }
                let is_sum = |i: usize| (1..=blocks).contains(&index(i));
                sum =
                    (0..LETTERS).fold(sum, |sum, i| if is_sum(i) { sum + values[i] } else { sum });
            }
            collected.store((1 + group) * MAX_WIDTH + column, sum);
        }
        block::sync();
        (collected, 1 + groups)
    }
}
