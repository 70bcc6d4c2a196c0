//! Covariance and correlation of the columns of a matrix.
//!
//! The means come first, each in two parts so that it is not rounded. Then a run of rows at a time is
//! centred, and added to one triangle of the result by a rank-k update. Nothing cancels, and half the
//! products are spared.

use std::ops::Range;

use warpmat_kernels::ops::reducers::Statistic;

use crate::engine::linalg::deviations::{Columns, deviations};
use crate::error::ensure;
use crate::{ArrayRef, Axis, Ddof, Float, Matrix, Norm, Rank, Result, Triangle, Vector, ix};

/// Rows are centred in at most this many runs, which keeps the scratch small.
const RUNS: usize = 12;
/// A run has at least this many rows and bytes, so that its update runs at full speed.
const FEWEST_ROWS: usize = 512;
const FEWEST_BYTES: usize = 8 << 20;

type Weights<T> = ArrayRef<T, Rank<1>>;

/// Each row is an observation, and each column a variable. None of these waits.
impl<T: Float> ArrayRef<T, Rank<2>> {
    /// The covariance of each pair of columns: NumPy's `cov(m, rowvar=False, ddof=ddof)`. It is
    /// exactly symmetric, and all NaN unless there are more rows than `ddof`.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([3, 2], &[1.0, 6.0, 2.0, 4.0, 3.0, 2.0])?;
    /// assert_eq!(m.cov(warpmat::Ddof(1))?.to_vec()?, [1.0, -2.0, -2.0, 4.0]);
    /// assert_eq!(m.corrcoef()?.to_vec()?, [1.0, -1.0, -1.0, 1.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cov(&self, ddof: Ddof) -> Result<Matrix<T>> {
        let Some(freedom) = self.freedom(ddof) else { return self.undefined() };
        // Dividing by a power of two first keeps the sums in range, and rounds nothing.
        let scale = 0.5f64.powi(freedom.next_power_of_two().ilog2().div_ceil(2) as i32);
        let rest = 1.0 / (scale * scale * freedom as f64);
        Deviations { scale, ..Deviations::unweighted("cov", self)? }.products(T::from_f64(rest))
    }

    /// As [`cov`](Self::cov), with a weight for each row, as NumPy's `aweights`: only their ratios
    /// matter, and `Ddof(0)` gives the plain weighted mean of the products. A row of weight zero does
    /// not count, whatever it holds. Weights of mixed signs, or none but zero, give NaN.
    ///
    /// # Errors
    /// Unless there is one weight for each row.
    ///
    /// ```
    /// # use warpmat::Ddof;
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([3, 2], &[0.0, 4.0, 2.0, 0.0, 9.0, 9.0])?;
    /// let weights = dev.vector(&[1.0, 1.0, 0.0])?;
    /// assert_eq!(format!("{:.1?}", m.cov_weighted(&weights, Ddof(0))?.to_vec()?), "[1.0, -2.0, -2.0, 4.0]");
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cov_weighted(&self, weights: &Weights<T>, ddof: Ddof) -> Result<Matrix<T>> {
        const OP: &str = "cov_weighted";
        self.require_weights(OP, weights)?;
        if self.freedom(ddof).is_none() {
            return self.undefined();
        }
        Deviations::weighted(OP, self, weights, ddof)?.products(T::ONE)
    }

    /// The correlation of each pair of columns, from -1 to 1; NaN for one whose variance is zero.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[0.0, 4.0, 2.0, 0.0])?;
    /// assert_eq!(format!("{:.1?}", m.corrcoef()?.to_vec()?), "[1.0, -1.0, -1.0, 1.0]");
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn corrcoef(&self) -> Result<Matrix<T>> {
        let units = Some(self.norm_axis(Axis(0), Norm::Infinity)?);
        correlation(
            Deviations { units, ..Deviations::unweighted("corrcoef", self)? }.products(T::ONE)?,
        )
    }

    /// As [`corrcoef`](Self::corrcoef), with weights as in [`cov_weighted`](Self::cov_weighted).
    ///
    /// # Errors
    /// Unless there is one weight for each row.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([3, 2], &[0.0, 4.0, 2.0, 0.0, 9.0, 9.0])?;
    /// let weights = dev.vector(&[1.0, 1.0, 0.0])?;
    /// assert_eq!(format!("{:.1?}", m.corrcoef_weighted(&weights)?.to_vec()?), "[1.0, -1.0, -1.0, 1.0]");
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn corrcoef_weighted(&self, weights: &Weights<T>) -> Result<Matrix<T>> {
        const OP: &str = "corrcoef_weighted";
        self.require_weights(OP, weights)?;
        if self.freedom(Ddof(0)).is_none() {
            return self.undefined();
        }
        let deviations = Deviations::weighted(OP, self, weights, Ddof(0))?;
        let units = Some(deviations.fold_runs(|units, run| {
            units.maximum_in_place(&run.norm_axis(Axis(0), Norm::Infinity)?)
        })?);
        correlation(Deviations { units, ..deviations }.products(T::ONE)?)
    }

    fn freedom(&self, Ddof(ddof): Ddof) -> Option<usize> {
        self.shape()[0].checked_sub(ddof).filter(|&freedom| freedom > 0)
    }

    fn undefined(&self) -> Result<Matrix<T>> {
        self.device().full([self.shape()[1]; 2], T::NAN)
    }

    fn require_weights(&self, op: &'static str, weights: &Weights<T>) -> Result<()> {
        self.device().require_same(op, weights.device())?;
        let (rows, count) = (self.shape()[0], weights.size());
        ensure!(rows == count, Shape, op, "there are {count} weights for {rows} rows");
        Ok(())
    }
}

/// The rows of a matrix, less their means and scaled, as [`Centring`] describes it.
struct Deviations<'a, T> {
    op: &'static str,
    matrix: &'a ArrayRef<T, Rank<2>>,
    centres: Vector<T>,
    offsets: Vector<T>,
    units: Option<Vector<T>>,
    factors: Option<Vector<f64>>,
    scale: f64,
}

impl<'a, T: Float> Deviations<'a, T> {
    fn unweighted(op: &'static str, matrix: &'a ArrayRef<T, Rank<2>>) -> Result<Self> {
        let (centres, offsets) = matrix.means_and(op, Axis(0), Statistic::Remainder, Ddof(0))?;
        Ok(Self { op, matrix, centres, offsets, units: None, factors: None, scale: 1.0 })
    }

    /// Scaled so that their products add up to the covariance. There must be a row.
    ///
    /// The heaviest row is the centre, and its weight is the unit. That 1 is kept apart from the sums
    /// of the others, which it could swamp.
    fn weighted(
        op: &'static str,
        matrix: &'a ArrayRef<T, Rank<2>>,
        weights: &Weights<T>,
        Ddof(ddof): Ddof,
    ) -> Result<Self> {
        let (dev, weights) = (matrix.device(), weights.cast::<f64>()?);
        let heaviest = weights.abs()?.argmax_axis(Axis(0))?.into_shape([1])?;
        let is_heaviest = dev.arange(0, weights.size() as i64, 1)?.equal(&heaviest)?;
        let mut unit = is_heaviest.select(&weights, 0.0)?.sum_axis(Axis(0))?;
        if ddof == 1 {
            // The result then tends to a limit as the heaviest grows, and ratios must not underflow.
            const AS_GOOD_AS_INFINITE: f64 = 1e60;
            let next = is_heaviest.select(0.0, &weights)?.norm_axis(Axis(0), Norm::Infinity)?;
            let cap = next.mul(AS_GOOD_AS_INFINITE)?;
            unit = unit.minimum(&cap)?.maximum(&cap.neg()?)?;
        }
        let ratios = is_heaviest.select(1.0, &weights.div(&unit)?)?;
        let others = is_heaviest.select(0.0, &ratios)?;
        let (sum, squares) = (others.sum_axis(Axis(0))?, others.dot_axis(&others, Axis(0))?);

        let centres = matrix
            .gather_deferred(ix![&heaviest])?
            .value()
            .reshape([matrix.shape()[1]])?
            .try_clone()?;
        let (offsets, total) = (dev.zeros([centres.size()])?, sum.add(1.0)?);
        let factors = Some(ratios.div(&total)?);
        let shares = Self { op, matrix, centres, offsets, units: None, factors, scale: 1.0 };
        let offsets =
            shares.fold_runs(|offsets, run| offsets.add_in_place(&run.sum_axis(Axis(0))?))?;

        // total² - ddof (1 + squares), in which the ones cancel exactly.
        let mut freedom = sum.add(2.0)?.mul(&sum)?.add(1.0 - ddof as f64)?;
        freedom.axpy(-(ddof as f64), &squares)?;
        let freedom = freedom.greater(0.0)?.select(&freedom, f64::NAN)?;
        let factors = Some(ratios.sqrt()?.mul(&total.div(&freedom)?.sqrt()?)?);
        Ok(Self { offsets, factors, ..shares })
    }

    fn run(&self, rows: Range<usize>) -> Result<Matrix<T>> {
        let factors = self.factors.as_ref().map(|all| all.slice(ix![rows.clone()])).transpose()?;
        let columns =
            Columns { centres: &self.centres, offsets: &self.offsets, units: self.units.as_ref() };
        deviations(
            self.op,
            &self.matrix.submatrix(rows, ..)?,
            columns,
            factors.as_deref(),
            self.scale,
        )
    }

    fn for_each_run(&self, mut visit: impl FnMut(Matrix<T>) -> Result<()>) -> Result<()> {
        let rows = self.matrix.shape()[0];
        let fewest = FEWEST_ROWS.max(FEWEST_BYTES / self.centres.nbytes().max(1));
        let len = rows.div_ceil(RUNS).max(fewest).next_multiple_of(FEWEST_ROWS);
        (0..rows).step_by(len).try_for_each(|start| visit(self.run(start..rows.min(start + len))?))
    }

    /// A number for each column, which starts as zero.
    fn fold_runs(
        &self,
        add: impl Fn(&mut Vector<T>, Matrix<T>) -> Result<()>,
    ) -> Result<Vector<T>> {
        let mut folded = self.matrix.device().zeros([self.centres.size()])?;
        self.for_each_run(|run| add(&mut folded, run)).map(|()| folded)
    }

    /// `scale dᵀ d`
    fn products(&self, scale: T) -> Result<Matrix<T>> {
        let mut result = self.matrix.device().zeros([self.centres.size(); 2])?;
        self.for_each_run(|run| result.rank_k_update(Triangle::Lower, scale, &run.t(), T::ONE))?;
        result.mirror(Triangle::Lower).map(|()| result)
    }
}

fn correlation<T: Float>(mut matrix: Matrix<T>) -> Result<Matrix<T>> {
    let sds = matrix.diagonal(0)?.sqrt()?;
    matrix.div_in_place(&sds)?;
    matrix.t_mut().div_in_place(&sds)?;
    // Rounding must leave it within bounds and symmetric, with exactly 1 or NaN on the diagonal.
    matrix.clamp_in_place(-T::ONE, T::ONE)?;
    matrix.diagonal_mut(0)?.copy_from(&*sds.div(&sds)?)?;
    matrix.mirror(Triangle::Lower)?;
    Ok(matrix)
}
