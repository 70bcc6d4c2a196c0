//! The methods that multiply matrices, vectors and batches.

use super::{Part, Window, gemm, window};
use crate::error::ensure;
use crate::{AnyRank, Array, ArrayRef, Float, Rank, RankMarker, Result, Triangle};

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

/// Two arrays that can be multiplied.
pub(super) struct Factors<'a, T> {
    op: &'static str,
    left: &'a ArrayRef<T>,
    a: Window<T>,
    b: Window<T>,
    /// The batch, rows and columns of the product, where it has such an axis.
    axes: [Option<usize>; 3],
}

impl<'a, T: Float> Factors<'a, T> {
    pub fn new(op: &'static str, left: &'a ArrayRef<T>, right: &'a ArrayRef<T>) -> Result<Self> {
        left.device().require_same(op, right.device())?;
        let shapes = || format!("shapes {:?} and {:?}", left.shape(), right.shape());
        let are_matrices = [left, right].iter().all(|array| (1..=3).contains(&array.rank()));
        ensure!(are_matrices, Shape, op, "{} must each have 1, 2 or 3 axes", shapes());
        let (a, b) =
            (if left.rank() == 1 { window(left).t() } else { window(left) }, window(right));
        let (columns, rows) = (a.columns, b.rows);
        ensure!(
            columns == rows,
            Shape,
            op,
            "{} do not fit: {columns} columns meet {rows} rows",
            shapes()
        );
        let counts_fit = a.count == b.count || a.count == 1 || b.count == 1;
        ensure!(counts_fit, Shape, op, "{} are batches of different lengths", shapes());
        let count = if a.count == 1 { b.count } else { a.count };
        let axes = [
            (left.rank() == 3 || right.rank() == 3).then_some(count as usize),
            (left.rank() > 1).then_some(a.rows as usize),
            (right.rank() > 1).then_some(b.columns as usize),
        ];
        Ok(Self { op, left, a, b, axes })
    }

    /// With only these parts of the two counting.
    pub fn only(self, left: Part, right: Part) -> Self {
        Self { a: self.a.only(left), b: self.b.only(right), ..self }
    }

    pub fn shape(&self) -> Vec<usize> {
        self.axes.iter().flatten().copied().collect()
    }

    /// `R` must be the rank of the product.
    pub fn product<R>(&self) -> Result<Array<T, R>> {
        // SAFETY: with `beta` zero, every element is written and none read.
        let mut out = unsafe { Array::uninit(self.op, self.left.device(), &self.shape()) }?;
        self.update(T::ONE, T::ZERO, out.any_rank_mut(), Part::ALL)?;
        Ok(out)
    }

    /// Sets `part` of `out` to `alpha` times the product plus `beta out`.
    pub fn update(&self, alpha: T, beta: T, out: &mut ArrayRef<T>, part: Part) -> Result<()> {
        out.require_output(self.op, self.left.device(), &self.shape())?;
        let data = out.data_mut();
        let mut strides = out.strides().iter().map(|&stride| stride as i64);
        let [batch_stride, row_stride, column_stride] =
            self.axes.map(|axis| axis.and_then(|_| strides.next()).unwrap_or(0));
        let [count, rows, columns] = self.axes.map(|axis| axis.unwrap_or(1) as i64);
        let c = Window::new(data, [rows, columns], [row_stride, column_stride]);
        let c = c.batched(count, batch_stride).only(part);
        // SAFETY: the shapes agree, and the borrows keep `out` apart from the factors.
        unsafe { gemm(out.device(), alpha, self.a, self.b, beta, c) }
    }
}

impl<T: Float, R: RankMarker> ArrayRef<T, R> {
    /// The matrix product, as NumPy's `@`. Does not wait.
    ///
    /// A vector is a row on the left and a column on the right. An array of rank 3 is a batch of
    /// matrices; a matrix, a vector or a batch of one goes with each of them. `f32` is multiplied
    /// in `f32` or better, never in TF32.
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
