//! The inverse of a positive definite matrix, from its Cholesky factor.

use warpmat_kernels::Value;

use super::cholesky::{as_lower, new_factor};
use super::condition::{Condition, Inverse};
use super::square::Square;
use super::tuning::INVERSE_LEAF;
use super::{Part, Window, gemm, solve, window};
use crate::layout::Layout;
use crate::{AnyRank, Array, ArrayRef, Deferred, Device, Field, Result, Triangle};

pub(crate) fn factor_and_invert<T: Field, R>(
    square: Square,
    a: &ArrayRef<T, R>,
    triangle: Triangle,
) -> Result<Deferred<Array<T, R>>> {
    let (factor, verdict) = new_factor(square, a, triangle)?;
    let (l, mut inverse) = (as_lower(&factor, triangle), factor);
    // The factor is about to be overwritten, and its noise is all that the verdict needs of it.
    let condition = Condition::of_cholesky(a.device(), square, l)?;
    invert_from_factor(inverse.any_rank_mut(), triangle)?;
    condition.judge(Inverse::Known(window(&inverse)), &verdict)?;
    Ok(verdict.defer(square.op, inverse))
}

/// Overwrites the square factors with A⁻¹ = L⁻ᵀ L⁻¹.
pub(crate) fn invert_from_factor<T: Field>(
    factor: &mut ArrayRef<T>,
    triangle: Triangle,
) -> Result<()> {
    if factor.is_empty() {
        return Ok(());
    }
    let (dev, l) = (factor.device(), as_lower(factor, triangle));
    let mut inverse: Array<T> = dev.zeros(factor.shape())?;
    let x = window(&inverse);
    let diagonals =
        [(x.count as usize, x.batch_stride as isize), (x.rows as usize, x.rows as isize + 1)];
    inverse.view_mut().with_layout::<AnyRank>(Layout::from_axes(0, diagonals)).fill(T::ONE)?;
    // SAFETY: the two arrays have one shape, and are ours to write.
    unsafe {
        invert_lower(dev, l, x)?;
        let x = x.only(Part::LOWER);
        gemm(dev, Value::ONE, x.adjoint(), x, Value::ZERO, window(factor).only(Part::LOWER))?;
    }
    factor.part_mut::<T::Modulus>(0).mirror(Triangle::Lower)?;
    if const { T::IS_COMPLEX } {
        let mut imaginary = factor.part_mut::<T::Modulus>(1);
        let below = imaginary.tril(-1)?;
        imaginary.copy_from(&below.sub(&below.matrix_transpose()?)?)?;
    }
    Ok(())
}

/// Turns the identity `x` into L⁻¹, and works in the upper triangle of `l`.
///
/// Small diagonal blocks are inverted by substitution. Then neighbours are joined, doubling their
/// size each time: X₂₁ = -X₂₂ (L₂₁ X₁₁).
///
/// # Safety
/// Both must be writable square matrices on `dev`, of one shape and apart.
unsafe fn invert_lower<T: Field>(dev: &Device, l: Window<T>, x: Window<T>) -> Result<()> {
    let blocks = |side| diagonal_blocks(l, side).into_iter().zip(diagonal_blocks(x, side));
    for (l, x) in blocks(INVERSE_LEAF) {
        // SAFETY: as the caller promises.
        unsafe { solve(dev, l.only(Part::LOWER), x) }?;
    }
    let mut half = INVERSE_LEAF;
    while half < l.rows {
        for (l, x) in blocks(2 * half).filter(|(l, _)| l.rows > half) {
            let (first, second) = (|| 0..half, || half..2 * half);
            let [x11, x22] =
                [first(), second()].map(|both| x.block(both.clone(), both).only(Part::LOWER));
            let product = Window { is_conjugate: false, ..l.block(first(), second()).t() };
            // SAFETY: the blocks lie apart.
            unsafe {
                gemm(dev, Value::ONE, l.block(second(), first()), x11, Value::ZERO, product)?;
                gemm(dev, -T::Modulus::ONE, x22, product, Value::ZERO, x.block(second(), first()))?;
            }
        }
        half *= 2;
    }
    Ok(())
}

/// The blocks along the diagonal, in batches: the whole ones of a single matrix make one.
fn diagonal_blocks<T: Field>(a: Window<T>, side: i64) -> Vec<Window<T>> {
    let block =
        |index: i64| a.block(index * side..(index + 1) * side, index * side..(index + 1) * side);
    let whole = a.rows / side;
    let mut blocks: Vec<_> = match a.count {
        1 => vec![block(0).batched(whole, side * (a.row_stride + a.column_stride))],
        _ => (0..whole).map(block).collect(),
    };
    blocks.push(block(whole));
    blocks.retain(|block| !block.is_empty());
    blocks
}
