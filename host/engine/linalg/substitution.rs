//! Triangular solves: halves are solved in turn, with a product between them, down to triangles
//! small enough for substitution. No block is ever inverted, so it is backward stable.

use warpmat_kernels::Value;
use warpmat_kernels::linalg::products::substitute::{COLUMNS_PER_BLOCK, largest_side, substitute};
use warpmat_std::Divisor;

use super::{Window, gemm};
use crate::engine::Shipped;
use crate::{Device, Field, Result};

/// Queues `b = a^-1 b` for each matrix of `b`. The part of `a` says which triangle it is.
///
/// # Safety
/// `a` must be square with the rows of `b`, and both lie in live memory of `device`, with no element
/// of `b` in the part of `a`.
pub(crate) unsafe fn solve<T: Field>(device: &Device, a: Window<T>, b: Window<T>) -> Result<()> {
    let (n, is_lower) = (a.rows, a.part.below);
    if b.is_empty() {
        return Ok(());
    }
    if n <= largest_side::<T>().into() {
        // An upper triangle is a lower one, read from the far corner.
        let (a, b) =
            if is_lower { (a, b) } else { (upside_down(upside_down(a).t()).t(), upside_down(b)) };
        let per_matrix = (b.columns as u64).div_ceil(COLUMNS_PER_BLOCK.into());
        let (blocks, arguments) =
            (per_matrix as usize * b.count as usize, (a, b, Divisor::new(per_matrix)));
        // SAFETY: the grid covers every column; the caller vouches for the windows.
        return unsafe { device.launch(substitute::<T>::kernel(), blocks, arguments) };
    }
    // Cutting at a power of two keeps all blocks aligned, and all but the last whole.
    let cut = (n as u64).next_power_of_two() as i64 / 2;
    let (first, second) = if is_lower { (0..cut, cut..n) } else { (cut..n, 0..cut) };
    let (solved, rest) = (b.row_block(first.clone()), b.row_block(second.clone()));
    let between = a.block(second.clone(), first.clone()).only(super::Part::ALL);
    // SAFETY: these are blocks of the caller's windows, and the two of `b` are apart.
    unsafe {
        solve(device, a.block(first.clone(), first), solved)?;
        gemm(device, -T::Modulus::ONE, between, solved, T::Modulus::ONE, rest)?;
        solve(device, a.block(second.clone(), second), rest)
    }
}

fn upside_down<T: Field>(window: Window<T>) -> Window<T> {
    Window { data: window.at(window.rows - 1, 0), row_stride: -window.row_stride, ..window }
}
