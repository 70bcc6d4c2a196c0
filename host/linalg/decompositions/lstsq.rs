//! Least squares: QR, and then the singular values of R unless that is clearly regular.

use super::basis::Basis;
use super::singular::{Singular, tolerance};
use crate::engine::linalg::decompositions::units::Each;
use crate::engine::linalg::decompositions::{Batch, Call, Matrices, sizes};
use crate::{
    Array, ArrayRef, Axis, Deferred, Float, Norm, Rank, RankMarker, Result, Side, Triangle, Vector,
};

/// The X that brings A X nearest to B, for a matrix or for each in a batch. `R` is the rank of B.
#[derive(Debug)]
#[non_exhaustive]
pub struct Lstsq<T: Float, R: RankMarker = Rank<1>> {
    /// X, shaped as B but with a row for each column of A. Where several fit as well, it is the shortest.
    pub solution: Array<T, R>,
    /// For each column of B, the sum of the squares of B - A X, whatever the rank.
    pub residuals: Array<T, R::Smaller>,
    /// The [`matrix_rank`](ArrayRef::matrix_rank) of each matrix, or of the only one, which [`item`](ArrayRef::item) gives.
    pub rank: Vector<i64>,
}

impl<T: Float, R: RankMarker> ArrayRef<T, R> {
    /// Solves A X = B in the sense of least squares, for an A of any shape and rank. `b` is shaped as for
    /// [`solve`](Self::solve). Singular values count as zero as in [`matrix_rank`](Self::matrix_rank), so give the columns
    /// of A like sizes. Waits.
    ///
    /// # Errors
    /// If the shapes do not fit, or an element of either is not finite.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([3, 2], &[1.0, 0.0, 0.0, 2.0, 0.0, 0.0])?;
    /// let fit = a.lstsq(&dev.vector(&[5.0, 8.0, 3.0])?)?;
    /// assert_eq!(fit.solution.to_vec()?, [5.0, 4.0]);
    /// assert_eq!((fit.residuals.item()?, fit.rank.item()?), (9.0, 2));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn lstsq<Q: RankMarker>(&self, b: &ArrayRef<T, Q>) -> Result<Lstsq<T, Q>> {
        Lstsq::of(self.any_rank(), b, None, true)?.wait()
    }

    /// As [`lstsq`](Self::lstsq), with singular values up to `tolerance` times the largest as zero.
    ///
    /// # Errors
    /// As `lstsq`; if `tolerance` is not from 0 to 1.
    pub fn lstsq_with<Q: RankMarker>(
        &self,
        b: &ArrayRef<T, Q>,
        tolerance: T,
    ) -> Result<Lstsq<T, Q>> {
        Lstsq::of(self.any_rank(), b, Some(tolerance), true)?.wait()
    }

    /// As [`lstsq`](Self::lstsq), but does not wait. So it always finds the singular values, which is slower.
    ///
    /// # Errors
    /// If the shapes do not fit. Whether the elements are finite is the verdict.
    pub fn lstsq_deferred<Q: RankMarker>(
        &self,
        b: &ArrayRef<T, Q>,
    ) -> Result<Deferred<Lstsq<T, Q>>> {
        Lstsq::of(self.any_rank(), b, None, false)
    }
}

impl<T: Float, R: RankMarker> Lstsq<T, R> {
    fn of(
        a: &ArrayRef<T>,
        b: &ArrayRef<T, R>,
        given: Option<T>,
        may_wait: bool,
    ) -> Result<Deferred<Self>> {
        let (call, a) = Call::on("lstsq", a)?;
        let (sides, tolerance) = (call.sides(b, a.shape()[1])?, tolerance(call.op, given, &a)?);
        let call = call.waiting(may_wait);
        let (solution, rank) = solve(&call, &a, &sides, tolerance)?;
        let mut errors = sides.try_clone()?;
        errors.gemm(-T::ONE, &a, &solution, T::ONE)?;
        let residuals = call.result_like(errors.dot_axis(&errors, Axis(1))?, b)?;
        Ok(call.defer(Self { solution: call.result_like(solution, b)?, residuals, rank }))
    }
}

/// Solutions, and ranks.
type Solved<T> = (Matrices<T>, Vector<i64>);

fn solve<T: Float>(call: &Call, a: &Batch<T>, b: &Batch<T>, tolerance: T) -> Result<Solved<T>> {
    let [_, m, n] = sizes(a);
    let (is_wide, (b, b_units)) = (m < n, call.measure(b, Each::Side)?);
    let tall = if is_wide { a.matrix_transpose()? } else { a.view() };
    // Cholesky's way succeeds only far from overflow and underflow, so it needs no units.
    let ((basis, r), units) = match Basis::by_cholesky(call, &tall)? {
        Some(factors) => (factors, None),
        None => {
            let (scaled, units) = call.measure(&tall, Each::Matrix)?;
            (Basis::by_reflections(call, &scaled)?, Some(units))
        }
    };
    let (x, rank) = if is_wide {
        let (y, rank) = solve_square(call, &*r.matrix_transpose()?, Triangle::Lower, b, tolerance)?;
        (basis.combine(&y)?, rank)
    } else {
        solve_square(call, &r, Triangle::Upper, basis.project(&b)?, tolerance)?
    };
    Ok((call.convert(&x, Each::Side, Some(&b_units), units.as_ref())?, rank))
}

fn solve_square<T: Float>(
    call: &Call,
    r: &Batch<T>,
    triangle: Triangle,
    mut b: Matrices<T>,
    tolerance: T,
) -> Result<Solved<T>> {
    let [count, n, _] = sizes(r);
    if call.may_wait && !r.is_empty() && is_clearly_regular(call, r, triangle, tolerance)? {
        r.triangular(triangle)?.substitute(Side::Left, b.any_rank_mut())?;
        return Ok((b, call.device.full([count], n as i64)?));
    }
    let found = Singular::of(call, r, true)?;
    let significant = found.significant(tolerance)?;
    let mut shares = found.u.matrix_transpose()?.matmul(&b)?;
    shares.mul_in_place(&found.reciprocals(&significant)?)?;
    Ok((found.vt.matrix_transpose()?.matmul(&shares)?, significant.count_nonzero_axis(Axis(1))?))
}

/// The Frobenius norms of a triangle and of its inverse bound its condition, to within a factor of its order. Those of their
/// squares do so to within the root of that.
fn is_clearly_regular<T: Float>(
    call: &Call,
    r: &Batch<T>,
    triangle: Triangle,
    tolerance: T,
) -> Result<bool> {
    let mut inverse = call.identities(sizes(r))?;
    r.triangular(triangle)?.substitute(Side::Left, inverse.any_rank_mut())?;
    let norms = |a: &Batch<T>| a.norm_axis([Axis(1), Axis(2)], Norm::L2);
    let bound = |a: &Batch<T>, b: &Batch<T>| norms(a)?.mul(&norms(b)?)?.amax();
    let square = |a: &Batch<T>| a.matrix_transpose()?.matmul(a);
    Ok(bound(r, &inverse)? * tolerance < T::ONE
        || bound(&square(r)?, &square(&inverse)?)?.sqrt() * tolerance < T::ONE)
}
