//! The methods that multiply matrices, vectors and batches.

use crate::engine::linalg::Part;
use crate::engine::linalg::product::Factors;
use crate::error::ensure;
use crate::{AnyRank, Array, ArrayRef, Float, Inexact, Rank, RankMarker, Result, Triangle};

/// The rank of the product of an array of this rank and one of rank `Q`.
///
/// | | Vector | Matrix | Batch |
/// |---|---|---|---|
/// | **Vector** | rank 0 | vector | matrix |
/// | **Matrix** | vector | matrix | batch |
/// | **Batch** | matrix | batch | batch |
#[diagnostic::on_unimplemented(message = "only arrays of rank 1, 2 or 3 have a matrix product")]
pub trait ProductRank<Q: RankMarker>: RankMarker + sealed::Sealed<Q> {
    /// That rank; [`AnyRank`] if either is.
    type Output: RankMarker;
}

mod sealed {
    pub trait Sealed<Q> {}
}

macro_rules! product_ranks {
    ($($left:ty: $($right:ty => $output:ty),*;)*) => {$($(
        impl sealed::Sealed<$right> for $left {}
        impl ProductRank<$right> for $left {
            type Output = $output;
        }
    )*)*};
}

product_ranks! {
    Rank<1>: Rank<1> => Rank<0>, Rank<2> => Rank<1>, Rank<3> => Rank<2>, AnyRank => AnyRank;
    Rank<2>: Rank<1> => Rank<1>, Rank<2> => Rank<2>, Rank<3> => Rank<3>, AnyRank => AnyRank;
    Rank<3>: Rank<1> => Rank<2>, Rank<2> => Rank<3>, Rank<3> => Rank<3>, AnyRank => AnyRank;
    AnyRank: Rank<1> => AnyRank, Rank<2> => AnyRank, Rank<3> => AnyRank, AnyRank => AnyRank;
}

impl<T: Inexact, R: RankMarker> ArrayRef<T, R> {
    /// The matrix product, as NumPy's `@`. Does not wait.
    ///
    /// A vector is a row on the left and a column on the right. An array of rank 3 is a batch of
    /// matrices; a matrix, a vector or a batch of one goes with each of them. `f32` is multiplied
    /// in `f32` or better, never in TF32. Narrow floats are summed in `f32`, on tensor cores where the card
    /// has them for the type.
    ///
    /// # Errors
    /// If the inner lengths or those of two batches differ, or a rank is not 1, 2 or 3.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1.0, 2.0, 3.0, 4.0])?;
    /// assert_eq!(m.t().matmul(&m)?.to_vec()?, [10.0, 14.0, 14.0, 20.0]);
    /// assert_eq!(m.matmul(&dev.vector(&[1.0, -1.0])?)?.to_vec()?, [-1.0, -1.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn matmul<Q: RankMarker>(&self, other: &ArrayRef<T, Q>) -> Result<Array<T, R::Output>>
    where
        R: ProductRank<Q>,
    {
        Factors::new("matmul", self.any_rank(), other.any_rank())?.product()
    }

    /// As [`matmul`](Self::matmul), into an existing array.
    ///
    /// # Errors
    /// Also if `out` has another shape than the product.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[4.0, 2.0, 2.0, 5.0])?;
    /// let mut out = dev.zeros([2])?;
    /// a.matmul_into(&dev.vector(&[1.0, 2.0])?, &mut out)?;
    /// assert_eq!(out.to_vec()?, [8.0, 12.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn matmul_into<Q, S>(
        &self,
        other: &ArrayRef<T, Q>,
        out: &mut ArrayRef<T, S>,
    ) -> Result<()> {
        let factors = Factors::new("matmul_into", self.any_rank(), other.any_rank())?;
        factors.update(T::ONE, T::ZERO, out.any_rank_mut(), Part::ALL)
    }

    /// Overwrites this array with `alpha a b + beta self`: BLAS's `gemm` and, where `a` or `b` is a
    /// vector, its `gemv`. Does not wait.
    ///
    /// `a b` is as in [`matmul`](Self::matmul). A term whose scalar is zero is not read, so a NaN
    /// in it does not spread.
    ///
    /// # Errors
    /// As [`matmul_into`](Self::matmul_into).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let (a, x) = (dev.matrix([2, 2], &[1.0, 2.0, 3.0, 4.0])?, dev.vector(&[1.0, 1.0])?);
    /// let mut residual = dev.vector(&[3.0, 8.0])?;
    /// residual.gemm(-1.0, &a, &x, 1.0)?;
    /// assert_eq!(residual.to_vec()?, [0.0, 1.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn gemm<P, Q>(
        &mut self,
        alpha: T,
        a: &ArrayRef<T, P>,
        b: &ArrayRef<T, Q>,
        beta: T,
    ) -> Result<()> {
        let factors = Factors::new("gemm", a.any_rank(), b.any_rank())?;
        factors.update(alpha, beta, self.any_rank_mut(), Part::ALL)
    }
}

impl<T: Float, R: RankMarker> ArrayRef<T, R> {
    /// Overwrites one triangle of this matrix, or of each in a batch, with that of
    /// `alpha a a^T + beta self`: BLAS's `syrk`, at half the cost of [`gemm`](Self::gemm). The other
    /// triangle is neither read nor written. For `a^T a`, pass `a.t()`. Does not wait.
    ///
    /// # Errors
    /// Unless `a` is a matrix or a batch, and this array is square with as many rows.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut gram = dev.matrix([2, 2], &[0.0; 4])?;
    /// gram.rank_k_update(warpmat::Triangle::Lower, 1.0, &dev.matrix([2, 1], &[2.0, 3.0])?, 0.0)?;
    /// assert_eq!(gram.to_vec()?, [4.0, 0.0, 6.0, 9.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn rank_k_update<Q>(
        &mut self,
        triangle: Triangle,
        alpha: T,
        a: &ArrayRef<T, Q>,
        beta: T,
    ) -> Result<()> {
        const OP: &str = "rank_k_update";
        let (a, shape) = (a.any_rank(), a.shape());
        ensure!(matches!(a.rank(), 2 | 3), Shape, OP, "shape {shape:?} must have 2 or 3 axes");
        let transposed = if a.rank() == 2 { a.t() } else { a.permute(&[0, 2, 1])? };
        Factors::new(OP, a, &transposed)?.update(alpha, beta, self.any_rank_mut(), triangle.part())
    }
}
