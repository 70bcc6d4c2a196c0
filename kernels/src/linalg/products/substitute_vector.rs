//! Forward substitution with one right-hand side and a lower triangle of any size, in one launch.
//!
//! A block takes a band of rows by ticket. It goes along the band a square at a time: it loads the
//! square, waits for the unknowns that an earlier block finds, and subtracts their product. One warp
//! then substitutes with the triangle at the band's end, and posts its unknowns in turn. So between
//! one band's unknowns and the next's, nothing is read from global memory but the unknowns.

use warpmat_std::prelude::*;

use super::Window;
use super::band::{LANES, MAX_TERMS, band_rows, own_row, own_rows, place, terms};
use super::band_triangle::BandTriangle;
use super::mailboxes::Mailboxes;
use crate::Field;

/// Sums that a thread keeps apart, so that few additions wait for each other.
const SUMS: usize = 4;

/// Overwrites each column of `b` with the solution of `a x = b`.
///
/// # Safety
/// `a` must be squares with the rows of `b`. `columns` must count those of one matrix of `b`, and
/// `vectors` those of all. Each vector needs a block for each band, and a mailbox for each row.
/// `tickets` must start at zero.
#[kernel(unlisted, threads = band_rows::<T>() * LANES, min_blocks = 3)]
pub unsafe fn substitute_vector<T: Field>(
    a: Window<T>,
    b: Window<T>,
    columns: Divisor,
    vectors: Divisor,
    mailboxes: Mailboxes<T>,
    tickets: GlobalMut<u32>,
) {
    // The first bands of all vectors come first, so that in a long batch no block has to wait.
    let (band, vector) = vectors.div_rem_u32(grid::ticket(tickets));
    let (matrix, column) = columns.div_rem_u32(vector);
    let mailboxes = mailboxes.after(i64::from(vector) * a.rows);
    let first = i64::from(band) * i64::from(band_rows::<T>());
    let rows = first..first + i64::from(band_rows::<T>());
    let a = a.of_batch(matrix.into()).row_block(rows.clone());
    let b = b.of_batch(matrix.into()).block(rows.clone(), column.into()..b.columns);

    let triangle = BandTriangle::load(a.column_block(rows));
    let (row, lane) = place();
    let has_side = lane == 0 && i64::from(row) < b.rows;
    let side = if has_side { b.at(row.into(), 0).load(0) } else { T::ZERO };
    let rest = side.plus(opposite_of_known_terms(a, band, mailboxes));
    let rests = shared![T; band_rows::<T>()];
    if lane == 0 {
        rests.store(row, rest);
    }
    block::sync();
    if block::warp_index() == 0 {
        let unknowns = triangle.solve(rests);
        for i in 0..own_rows::<T>() {
            let row = i64::from(own_row::<T>(i));
            if row < b.rows {
                mailboxes.post(first + row, unknowns[i]);
                b.at(row, 0).store(0, unknowns[i]);
            }
        }
    }
}

/// Minus the product of this thread's row with the unknowns of the earlier `bands`. Only the row's
/// first lane gets it.
///
/// # Safety
/// The block must call it, with its band as `a`. Blocks with earlier tickets must post those unknowns.
unsafe fn opposite_of_known_terms<T: Field>(
    a: Window<T>,
    bands: u32,
    mailboxes: Mailboxes<T>,
) -> T {
    let (thread, (row, lane), width) = (thread::thread_idx_x(), place(), band_rows::<T>());
    // Past the end the last row stands in, so that no load needs a test.
    let mut next = a.at(i64::from(row).min(a.rows - 1), lane.into());
    let mut sums = [T::ZERO; SUMS];
    for band in 0..bands {
        let mut elements = [T::ZERO; MAX_TERMS];
        for i in 0..terms::<T>() {
            elements[i] = next.load(0);
            next = next.at(a.column_stride * i64::from(LANES));
        }
        // Two sets in turn need only one barrier.
        let known = shared![T; 2 * band_rows::<T>()].at(band % 2 * width);
        if thread < width {
            known.store(thread, mailboxes.wait_for([(band * width + thread).into()])[0].opposite());
        }
        block::sync();
        for i in 0..terms::<T>() {
            let opposite = known.load(lane + i as u32 * LANES);
            sums[i % SUMS] = sums[i % SUMS].plus_product(a.meaning(elements[i]), opposite);
        }
    }
    warp::reduce_groups(sums[0].plus(sums[1]).plus(sums[2].plus(sums[3])), LANES, T::plus)
}
