//! The passes before and after the product that makes a covariance.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::Window;
use crate::Real;

pub const THREADS: u32 = 256;
/// The elements that a thread centres.
pub const ITEMS: usize = 8;

/// The weights of the rows.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Weights<T> {
    pub are_given: bool,
    /// A column of them, which add up to one.
    pub shares: Window<T>,
}

/// Writes the column `weights` over its `total` to `shares`.
#[kernel(threads = THREADS, for T in [f32, f64])]
pub unsafe fn share_out<T: Real>(shares: GlobalMut<T>, weights: Window<T>, total: Global<T>) {
    let row = grid::thread_index() as i64;
    if row < weights.rows {
        let weight = weights.at(row, 0).load(0);
        shares.store(row, if weight < T::ZERO { T::NAN } else { weight / total.load(0) });
    }
}

/// Writes `data` less the `means` of its columns, each row times the root of its share.
/// `line_len` is the length of the rows of a row-major `data`, or else of its columns.
#[kernel(threads = THREADS, for T in [f32, f64])]
pub unsafe fn centre<T: Real>(
    centred: Window<T>,
    data: Window<T>,
    means: Global<T>,
    weights: Weights<T>,
    line_len: Divisor,
) {
    let first = block::index() * THREADS * ITEMS as u32 + thread::thread_idx_x();
    let index = |item: usize| first + item as u32 * THREADS;
    let exists = |item: usize| index(item) < (data.rows * data.columns) as u32;
    let position = |item: usize| -> (i64, i64) {
        let (line, along) = line_len.div_rem_u32(index(item));
        if data.is_row_major() { (line.into(), along.into()) } else { (along.into(), line.into()) }
    };
    let values: [[T; 3]; ITEMS] = from_fn(|item| {
        let (row, column) = position(item);
        let mut values = [T::ONE; 3];
        if exists(item) {
            (values[0], values[1]) = (data.at(row, column).load(0), means.load(column));
            if weights.are_given {
                values[2] = weights.shares.at(row, 0).load(0);
            }
        }
        values
    });
    for item in 0..ITEMS {
        let ([value, mean, share], (row, column)) = (values[item], position(item));
        if exists(item) {
            let deviation =
                if weights.are_given { (value - mean) * share.sqrt() } else { value - mean };
            centred.at(row, column).store(0, deviation);
        }
    }
}

/// What becomes of the means of the products of the deviations.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Finish<T> {
    /// Each is divided by the roots of the two on the diagonal, which stay as they are.
    pub correlates: bool,
    /// Otherwise it is divided by one less `ddof` times the sum of the squared shares,
    pub ddof: f64,
    /// which is here if the rows have weights,
    pub squared_shares: Global<T>,
    pub has_weights: bool,
    /// or else one over this.
    pub rows: f64,
}

/// Fills the `n` x `n` `matrix` from its lower triangle, a thread to an element. For correlations,
/// `diagonal` is a copy of its diagonal.
#[kernel(threads = THREADS, for T in [f32, f64])]
pub unsafe fn finish<T: Real>(
    matrix: GlobalMut<T>,
    diagonal: Global<T>,
    n: Divisor,
    how: Finish<T>,
) {
    let (row, column) = n.div_rem(grid::thread_index());
    if row >= n.get() || column > row {
        return;
    }
    let moment = matrix.load(row * n.get() + column);
    let value = if how.correlates {
        let ratio = moment / diagonal.load(row).sqrt() / diagonal.load(column).sqrt();
        let is_exactly_one = row == column && !ratio.is_nan();
        if is_exactly_one { T::ONE } else { ratio.least(T::ONE).greatest(-T::ONE) }
    } else {
        let lost = if how.has_weights {
            how.ddof * how.squared_shares.load(0).cast::<f64>()
        } else {
            how.ddof / how.rows
        };
        if lost < 1.0 { T::from_f64(moment.cast::<f64>() / (1.0 - lost)) } else { T::NAN }
    };
    matrix.store(row * n.get() + column, value);
    matrix.store(column * n.get() + row, value);
}
