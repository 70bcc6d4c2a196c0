//! Sparse matrices and iterative solvers: the feature `sparse`.

mod build;
mod iterative;
mod reduce;
mod refine;

use std::fmt;
use std::sync::Arc;

pub(crate) use build::LONGEST_SIDE;
pub use iterative::{Iterative, Solved};

use crate::engine::sparse::Pattern;
use crate::error::ensure;
use crate::{Array, ArrayRef, Device, Float, Jagged, Matrix, Rank, RankMarker, Result, Vector, ix};

/// A sparse matrix of `f32` or `f64`, by compressed rows.
///
/// The columns of a row ascend, and none comes twice. Work is shared out by entries, so a few very long rows cost no more
/// than many short ones. Unless a method says so, it does not wait.
///
/// ```
/// # let dev = warpmat::Device::from_env()?;
/// let (rows, columns) = (dev.vector(&[1, 0, 1])?, dev.vector(&[0, 2, 0])?);
/// let a = warpmat::Csr::from_coo([2, 3], &rows, &columns, &dev.vector(&[1.0, 2.0, 4.0])?)?;
/// assert_eq!(a.to_dense()?.to_vec()?, [0.0, 0.0, 2.0, 5.0, 0.0, 0.0]);
/// assert_eq!(a.matmul(&dev.vector(&[1.0, 10.0, 100.0])?)?.to_vec()?, [200.0, 5.0]);
/// # Ok::<(), warpmat::Error>(())
/// ```
#[doc(alias = "csr_matrix", alias = "csr_array", alias = "sparse")]
pub struct Csr<T> {
    rows: Jagged<T>,
    pattern: Arc<Pattern>,
}

impl<T: Float> Csr<T> {
    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        [self.rows.len(), self.pattern.width()]
    }

    /// The number of entries that are stored, zeros among them too.
    pub fn nnz(&self) -> usize {
        self.values().size()
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        self.rows.device()
    }

    /// Where each row starts among the entries, and then their number.
    #[doc(alias = "indptr")]
    pub fn offsets(&self) -> &ArrayRef<i64, Rank<1>> {
        self.rows.offsets()
    }

    /// The column of each entry.
    #[doc(alias = "indices")]
    pub fn columns(&self) -> &ArrayRef<u32, Rank<1>> {
        self.pattern.columns()
    }

    /// The value of each entry.
    #[doc(alias = "data")]
    pub fn values(&self) -> &ArrayRef<T, Rank<1>> {
        self.rows.values()
    }

    /// The [`values`](Self::values), to change in place.
    pub fn values_mut(&mut self) -> &mut ArrayRef<T, Rank<1>> {
        self.rows.values_mut()
    }

    /// The values by rows, with every reduction of a jagged array. Those see only the entries that are stored.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = warpmat::Csr::from_dense(&dev.matrix([2, 2], &[0.0, 6.0, 1.0, 3.0])?)?;
    /// assert_eq!(a.rows().mean()?.to_vec()?, [6.0, 2.0]);
    /// assert_eq!(a.rows().segment_ids()?.values().to_vec()?, [0, 1, 1]); // the row of each entry
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn rows(&self) -> &Jagged<T> {
        &self.rows
    }

    /// The same entries with other values, of either type. It copies nothing.
    ///
    /// # Errors
    /// Unless there is one for each entry.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = warpmat::Csr::from_dense(&dev.matrix([1, 2], &[0.0f64, -2.0])?)?;
    /// assert_eq!(a.with_values(a.values().abs()?.cast::<f32>()?)?.to_dense()?.to_vec()?, [0.0, 2.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn with_values<U: Float>(&self, values: Vector<U>) -> Result<Csr<U>> {
        Ok(Csr { rows: self.rows.with_values(values)?, pattern: Arc::clone(&self.pattern) })
    }

    /// With zeros where nothing is stored.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    #[doc(alias = "toarray")]
    pub fn to_dense(&self) -> Result<Matrix<T>> {
        let mut dense = self.device().zeros(self.shape())?;
        let rows = self.rows.segment_ids()?.into_values().into_indices_for(self.rows.len());
        dense.scatter(ix![&rows, self.columns()], self.values()).map(|()| dense)
    }

    /// The product with a vector or a dense matrix. What is not stored is not multiplied, so it makes no NaN of an infinity.
    ///
    /// # Errors
    /// Unless `other` is a vector or a matrix with a row for each column.
    pub fn matmul<R: RankMarker>(&self, other: &ArrayRef<T, R>) -> Result<Array<T, R>> {
        let shape = self.product_shape("matmul", other.any_rank())?;
        Array::written_by("matmul", self.device(), &shape, |out| {
            self.multiply(other.any_rank(), out.any_rank_mut())
        })
    }

    /// As [`matmul`](Self::matmul), into an existing array or view.
    ///
    /// # Errors
    /// Also if `out` has another shape than the product.
    pub fn matmul_into<R, Q>(
        &self,
        other: &ArrayRef<T, R>,
        out: &mut ArrayRef<T, Q>,
    ) -> Result<()> {
        const OP: &str = "matmul_into";
        out.require_output(OP, self.device(), &self.product_shape(OP, other.any_rank())?)?;
        if out.is_contiguous() {
            self.multiply(other.any_rank(), out.any_rank_mut())
        } else {
            out.copy_from(&self.matmul(other.any_rank())?)
        }
    }

    fn product_shape(&self, op: &'static str, other: &ArrayRef<T>) -> Result<Vec<usize>> {
        self.device().require_same(op, other.device())?;
        let ([rows, columns], shape) = (self.shape(), other.shape());
        let fits = (1..=2).contains(&shape.len()) && shape[0] == columns;
        ensure!(
            fits,
            Shape,
            op,
            "a sparse matrix of shape {:?} cannot multiply shape {shape:?}",
            self.shape()
        );
        Ok([&[rows], &shape[1..]].concat())
    }

    fn multiply(&self, other: &ArrayRef<T>, out: &mut ArrayRef<T>) -> Result<()> {
        if other.rank() == 2 {
            return self.pattern.multiply(&self.rows, other, out);
        }
        self.multiply(
            &other.expand_dims(crate::Axis(1))?,
            &mut *out.expand_dims_mut(crate::Axis(1))?,
        )
    }

    /// Each entry times `factor`.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn scale(&self, factor: T) -> Result<Self> {
        self.with_values(self.values().mul(factor)?)
    }

    /// Each row times its own one of the `factors`.
    ///
    /// # Errors
    /// Unless there is one for each row.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let counts = warpmat::Csr::from_dense(&dev.matrix([2, 2], &[0.0, 4.0, 1.0, 3.0])?)?;
    /// let chances = counts.scale_rows(&counts.sum_axis(warpmat::Axis(1))?.recip()?)?;
    /// assert_eq!(chances.values().to_vec()?, [1.0, 0.25, 0.75]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn scale_rows(&self, factors: &ArrayRef<T, Rank<1>>) -> Result<Self> {
        self.require_factors("scale_rows", factors, self.shape()[0])?;
        self.scaled_by(self.rows.spread(factors)?.into_values())
    }

    /// Each column times its own one of the `factors`.
    ///
    /// # Errors
    /// Unless there is one for each column.
    pub fn scale_columns(&self, factors: &ArrayRef<T, Rank<1>>) -> Result<Self> {
        self.require_factors("scale_columns", factors, self.shape()[1])?;
        self.scaled_by(factors.gather(ix![self.columns()])?)
    }

    fn require_factors(
        &self,
        op: &'static str,
        factors: &ArrayRef<T, Rank<1>>,
        needed: usize,
    ) -> Result<()> {
        let (shape, found) = (self.shape(), factors.size());
        ensure!(found == needed, Shape, op, "shape {shape:?} needs {needed} factors, not {found}");
        self.device().require_same(op, factors.device())
    }

    fn scaled_by(&self, mut of_entries: Vector<T>) -> Result<Self> {
        of_entries.mul_in_place(self.values())?;
        self.with_values(of_entries)
    }
}

/// Says what the matrix is, without its entries, and so never waits.
impl<T: Float> fmt::Debug for Csr<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "sparse {} matrix of shape {:?} with {} entries on {}",
            T::DTYPE,
            self.shape(),
            self.nnz(),
            self.device()
        )
    }
}
