//! Forward substitution with a small lower triangle.
//!
//! The triangle lies in shared memory. Eight lanes hold a right-hand side in registers, each every
//! eighth row of it, and hand each unknown round as it is found.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::Window;
use crate::{Field, Real};

const SIDE: u32 = 64;
const THREADS: u32 = 256;
/// The lanes on one right-hand side.
const LANES: u32 = 8;
const COLUMNS_PER_WARP: u32 = WARP_SIZE / LANES;
pub const COLUMNS_PER_BLOCK: u32 = THREADS / LANES;
const ROWS_PER_LANE: usize = (SIDE / LANES) as usize;
const PITCH: u32 = SIDE + 1;

/// That of the largest triangle that fits shared memory.
pub const fn largest_side<T>() -> u32 {
    if size_of::<T>() > size_of::<f64>() { SIDE / 2 } else { SIDE }
}

/// Overwrites `b` with the solution of `a x = b`.
///
/// # Safety
/// `a` must be squares of at most [`largest_side`] rows, and `b` have as many. Each matrix needs
/// `blocks_per_matrix` blocks.
#[kernel(unlisted, threads = THREADS, min_blocks = 2)]
pub unsafe fn substitute<T: Field>(a: Window<T>, b: Window<T>, blocks_per_matrix: Divisor) {
    let (matrix, block) = blocks_per_matrix.div_rem_u32(block::index());
    let (a, b, n) = (a.of_batch(matrix.into()), b.of_batch(matrix.into()), a.rows as u32);
    let (own_row, own_column) =
        (warp::lane_id() / COLUMNS_PER_WARP, warp::lane_id() % COLUMNS_PER_WARP);
    let first_column = i64::from(block) * i64::from(COLUMNS_PER_BLOCK)
        + i64::from(block::warp_index() * COLUMNS_PER_WARP);
    let column = first_column + i64::from(own_column);
    let row = |i: usize| own_row + i as u32 * LANES;
    let exists = |i: usize| row(i) < n && column < b.columns;
    let place = |i: usize| b.at(row(i).into(), column);
    let mut x: [T; ROWS_PER_LANE] = from_fn(|i| if exists(i) { place(i).load(0) } else { T::ZERO });

    let (triangle, lifts) = (shared![T; largest_side::<T>() * PITCH], shared![T::Part; SIDE]);
    load_triangle(a, triangle, lifts);
    if first_column >= b.columns {
        return;
    }
    let groups = (largest_side::<T>() / LANES) as usize;
    for group in 0..groups {
        if group as u32 * LANES >= n {
            continue;
        }
        let (reciprocal, lift) = (triangle.load(row(group) * (PITCH + 1)), lifts.load(row(group)));
        for owner in 0..LANES {
            let own = x[group].scaled(lift).times(reciprocal);
            let unknown = warp::shuffle(own, owner * COLUMNS_PER_WARP + own_column);
            let multipliers = triangle.at((group as u32 * LANES + owner) * PITCH);
            for i in group..groups {
                if i > group || own_row > owner {
                    x[i] = x[i].minus_product(multipliers.load(row(i)), unknown);
                }
            }
        }
        if exists(group) {
            place(group).store(0, x[group].scaled(lift).times(reciprocal));
        }
    }
}

/// Stores `a` column by column, with the reciprocals of its diagonal, and zeros around it. A pivot
/// whose reciprocal would overflow is first multiplied by its lift, which for all others is one.
///
/// # Safety
/// The block must call it, with a square of at most [`largest_side`] rows.
unsafe fn load_triangle<T: Field>(a: Window<T>, triangle: Shared<T>, lifts: Shared<T::Part>) {
    const LINES_PER_PASS: u32 = THREADS / SIDE;
    let (thread, n) = (thread::thread_idx_x(), a.rows as u32);
    let position = |pass: usize| {
        let (line, along) = (thread / SIDE + pass as u32 * LINES_PER_PASS, thread % SIDE);
        if a.is_row_major() { (line, along) } else { (along, line) }
    };
    let has_pivot = thread < n && !a.part.unit;
    let pivot = if has_pivot { a.at(thread.into(), thread.into()).load(0) } else { T::ONE };
    let values: [T; (SIDE / LINES_PER_PASS) as usize] = from_fn(|pass| {
        let (row, column) = position(pass);
        if column < row && row < n { a.at(row.into(), column.into()).load(0) } else { T::ZERO }
    });
    for pass in 0..values.len() {
        let (row, column) = position(pass);
        if column < row && row < largest_side::<T>() {
            triangle.store(column * PITCH + row, a.meaning(values[pass]));
        }
    }
    if thread < largest_side::<T>() {
        let lift = lift_for(pivot.largest_part());
        triangle.store(thread * (PITCH + 1), T::ONE.over(a.meaning(pivot).scaled(lift)));
        lifts.store(thread, lift);
    }
    block::sync();
}

/// What a pivot of this size is multiplied by, so that its reciprocal does not overflow.
pub(super) fn lift_for<F: Real>(size: F) -> F {
    if size < F::MIN_POSITIVE { F::ONE / F::EPSILON } else { F::ONE }
}
