//! Triangular solves: halves are solved in turn, with a product between them, down to triangles
//! small enough for substitution. A few right-hand sides take one launch instead, whatever the size.
//! No block is ever inverted, so it is backward stable.

use warpmat_kernels::Value;
use warpmat_kernels::linalg::products::substitute::{COLUMNS_PER_BLOCK, largest_side, substitute};
use warpmat_kernels::linalg::products::substitute_vector::substitute_vector;
use warpmat_kernels::linalg::products::{Mailboxes, band_rows};
use warpmat_std::Divisor;

use super::tuning::{BANDS_PER_MULTIPROCESSOR, EXTRA_BANDS, FEW_SIDES};
use super::{Window, gemm};
use crate::device::{Limits, Scratch};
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
        let (a, b) = as_lower(a, b);
        let per_matrix = (b.columns as u64).div_ceil(COLUMNS_PER_BLOCK.into());
        let (blocks, arguments) =
            (per_matrix as usize * b.count as usize, (a, b, Divisor::new(per_matrix)));
        // SAFETY: the grid covers every column; the caller vouches for the windows.
        return unsafe { device.launch(substitute::<T>::kernel(), blocks, arguments) };
    }
    if has_few_sides(b, device.limits()) {
        // SAFETY: as the caller promises.
        return unsafe { solve_each_side(device, a, b) };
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

/// Whether reading the triangle once for each column of `b` costs less than the launches of halving it.
fn has_few_sides<T>(b: Window<T>, limits: Limits) -> bool {
    let bands = (b.rows as usize).div_ceil(band_rows::<T>() as usize);
    let work = (b.count * b.columns) as usize * (bands + EXTRA_BANDS);
    let is_little = work <= limits.multiprocessors * BANDS_PER_MULTIPROCESSOR;
    b.columns == 1 || (b.columns <= FEW_SIDES && is_little)
}

/// Solves for each column of `b` by itself, all in one launch.
///
/// # Safety
/// As [`solve`].
unsafe fn solve_each_side<T: Field>(device: &Device, a: Window<T>, b: Window<T>) -> Result<()> {
    let (a, b) = as_lower(a, b);
    let (rows, vectors) = (b.rows as usize, (b.count * b.columns) as usize);
    // The counter of tickets comes last, so that one fill clears both.
    let box_words = vectors * rows * Mailboxes::<T>::WORDS;
    let words = Scratch::<u64>::filled(device, box_words + 1, 0)?;
    let (mailboxes, tickets) =
        (Mailboxes::new(words.ptr_mut()), words.ptr_mut().at(box_words).cast());
    let blocks = vectors * rows.div_ceil(band_rows::<T>() as usize);
    let [columns, vectors] = [b.columns as u64, vectors as u64].map(Divisor::new);
    let arguments = (a, b, columns, vectors, mailboxes, tickets);
    // SAFETY: each vector has its blocks and its empty boxes; the caller vouches for the windows.
    unsafe { device.launch(substitute_vector::<T>::kernel(), blocks, arguments) }
}

/// An upper triangle is a lower one, read from the far corner.
fn as_lower<T: Field>(a: Window<T>, b: Window<T>) -> (Window<T>, Window<T>) {
    if a.part.below { (a, b) } else { (upside_down(upside_down(a).t()).t(), upside_down(b)) }
}

fn upside_down<T: Field>(window: Window<T>) -> Window<T> {
    Window { data: window.at(window.rows - 1, 0), row_stride: -window.row_stride, ..window }
}

#[cfg(test)]
mod tests {
    use warpmat_std::GlobalMut;

    use super::*;

    #[test]
    fn a_small_card_halves_sooner_but_never_for_one_side() {
        let has_few = |count, rows, sides| {
            let b = Window::<f64>::new(GlobalMut::from_address(0), [rows, sides], [sides, 1]);
            Limits::of_three_sizes()
                .map(|limits| has_few_sides(b.batched(count, rows * sides), limits))
        };
        assert_eq!(has_few(1000, 1 << 14, 1), [true; 3]);
        assert_eq!(has_few(1, 128, 2), [true; 3]);
        assert_eq!(has_few(1, 1 << 14, 8), [false, false, true]);
        assert_eq!(has_few(1000, 128, 2), [false; 3]);
        assert_eq!(has_few(1, 128, FEW_SIDES + 1), [false; 3]);
    }
}
