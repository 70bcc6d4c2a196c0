//! Checks of what a caller says about a square matrix.

use warpmat_std::prelude::*;

use super::Status;
use super::pivot::is_usable;
use crate::linalg::products::{Sweep, Window};
use crate::{Field, Scalar};

pub const THREADS: u32 = 256;

/// Reports each element of a diagonal that is zero or NaN. A thread takes one.
///
/// # Safety
/// `order` must be that of the matrices.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn check_diagonal<T: Field>(a: Window<T>, order: Divisor, status: Status) {
    let (matrix, index) = order.div_rem(grid::thread_index());
    if matrix < a.count as u64 && !is_usable(a.matrix(matrix).get(index as u32, index as u32)) {
        status.report(matrix, index as u32);
    }
}

/// What the elements above the diagonal must be.
#[derive(Clone, Copy)]
#[repr(C, u32)]
pub enum Upper {
    Zero,
    /// The conjugates of their mirror images, to within this fraction of the geometric mean of the two elements on
    /// the diagonal in their row and column.
    Mirrored(f64),
}

/// Reports each row that is not as `upper` says.
///
/// # Safety
/// `sweep` must be over the matrices, which must be square.
#[kernel(unlisted, threads = Sweep::THREADS)]
pub unsafe fn check_upper<T: Field>(a: Window<T>, sweep: Sweep, upper: Upper, status: Status) {
    let Some(share) = sweep.share() else { return };
    let (a, column) = (a.of_batch(share.matrix), share.column);
    let get = |row, column| a.at(row, column).load(0);
    let root = |index| get(index, index).largest_part().sqrt().cast::<f64>();
    let mut first_bad = i64::MAX;
    share.for_each(
        |row| match upper {
            Upper::Zero if row < column => [get(row, column), T::ZERO],
            Upper::Mirrored(_) if row <= column => [get(row, column), get(column, row).conjugate()],
            _ => [T::ZERO; 2],
        },
        |row, [found, wanted]| {
            let is_near = || match upper {
                Upper::Zero => false,
                Upper::Mirrored(tolerance) => {
                    found.minus(wanted).largest_part().cast::<f64>()
                        <= tolerance * root(row) * root(column)
                }
            };
            // A NaN on both sides is for the factorisation to refuse.
            if found != wanted && !(found.is_nan() && wanted.is_nan()) && !is_near() {
                first_bad = first_bad.min(row);
            }
        },
    );
    if first_bad <= column {
        status.report(share.matrix as u64, first_bad as u32);
    }
}
