//! Solving and inverting symmetric positive definite matrices, by their Cholesky factor.

use super::cholesky::{as_lower, new_factor};
use super::square::Square;
use super::tuning::INVERSE_LEAF;
use crate::layout::Layout;
use crate::linalg::products::{Part, Window, gemm, solve, window};
use crate::{AnyRank, Array, ArrayRef, Deferred, Device, Float, Result, Triangle};

impl<T: Float, R> ArrayRef<T, R> {
    /// The X with A X = B, where this is A's [`cholesky`](Self::cholesky) factor in `triangle`, and
    /// `b` is as in [`solve`](Self::solve). Does not wait.
    ///
    /// # Errors
    /// If the factors are not square, or `b` does not fit them.
    ///
    /// ```
    /// # use warpmat::{Device, Triangle::Lower};
    /// # let dev = Device::from_env()?;
    /// let l = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?.cholesky(Lower)?;
    /// assert_eq!(l.cholesky_solve(Lower, &dev.vector(&[8.0, 12.0])?)?.to_vec()?, [1.0, 2.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cholesky_solve<Q>(&self, triangle: Triangle, b: &ArrayRef<T, Q>) -> Result<Array<T, Q>> {
        let mut x = b.try_clone()?;
        substitute("cholesky_solve", self.any_rank(), triangle, x.any_rank_mut())?;
        Ok(x)
    }

    /// As [`cholesky_solve`](Self::cholesky_solve), but overwrites `b` with X.
    ///
    /// # Errors
    /// As `cholesky_solve`.
    pub fn cholesky_solve_in_place<Q>(
        &self,
        triangle: Triangle,
        b: &mut ArrayRef<T, Q>,
    ) -> Result<()> {
        substitute("cholesky_solve_in_place", self.any_rank(), triangle, b.any_rank_mut())
    }

    /// The inverse of a symmetric positive definite matrix, or of each in a batch of rank 3. Waits.
    ///
    /// It takes A itself, not its factor, and only the named triangle counts. The result is whole
    /// and exactly symmetric.
    ///
    /// # Errors
    /// As [`cholesky`](Self::cholesky).
    pub fn inverse_cholesky(&self, triangle: Triangle) -> Result<Array<T, R>> {
        self.inverse_cholesky_deferred(triangle)?.wait()
    }

    /// As [`inverse_cholesky`](Self::inverse_cholesky), but does not wait.
    ///
    /// # Errors
    /// If the matrices are not square. A bad pivot is the verdict.
    pub fn inverse_cholesky_deferred(&self, triangle: Triangle) -> Result<Deferred<Array<T, R>>> {
        let square = Square::of("inverse_cholesky", self.shape())?;
        let (mut factor, verdict) = new_factor(square, self, triangle)?;
        if !square.is_empty() {
            invert_from_factor(factor.any_rank_mut(), triangle)?;
        }
        Ok(verdict.unless_indefinite(factor))
    }
}

fn substitute<T: Float>(
    op: &'static str,
    factor: &ArrayRef<T>,
    triangle: Triangle,
    b: &mut ArrayRef<T>,
) -> Result<()> {
    let dev = factor.device();
    let (x, l) = (Square::of(op, factor.shape())?.sides(dev, b)?, as_lower(factor, triangle));
    // SAFETY: the sides fit the factors, and are held mutably.
    unsafe {
        solve(dev, l.only(Part::LOWER), x)?;
        solve(dev, l.t().only(Part::UPPER), x)
    }
}

/// Overwrites the square factors with A⁻¹ = L⁻ᵀ L⁻¹.
fn invert_from_factor<T: Float>(factor: &mut ArrayRef<T>, triangle: Triangle) -> Result<()> {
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
        gemm(dev, T::ONE, x.t(), x, T::ZERO, window(factor).only(Part::LOWER))?;
    }
    factor.mirror(Triangle::Lower)
}

/// Turns the identity `x` into L⁻¹, and works in the upper triangle of `l`.
///
/// Small diagonal blocks are inverted by substitution. Then neighbours are joined, doubling their
/// size each time: X₂₁ = -X₂₂ (L₂₁ X₁₁).
///
/// # Safety
/// Both must be writable square matrices on `dev`, of one shape and apart.
unsafe fn invert_lower<T: Float>(dev: &Device, l: Window<T>, x: Window<T>) -> Result<()> {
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
            let product = l.block(first(), second()).t();
            // SAFETY: the blocks lie apart.
            unsafe {
                gemm(dev, T::ONE, l.block(second(), first()), x11, T::ZERO, product)?;
                gemm(dev, -T::ONE, x22, product, T::ZERO, x.block(second(), first()))?;
            }
        }
        half *= 2;
    }
    Ok(())
}

/// The blocks along the diagonal, in batches: the whole ones of a single matrix make one.
fn diagonal_blocks<T: Float>(a: Window<T>, side: i64) -> Vec<Window<T>> {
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
