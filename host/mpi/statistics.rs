//! Statistics of the columns of a matrix whose rows are spread over the ranks.
//!
//! Each rank centres its rows, in f64, on the means of all. It does so twice, which takes out the
//! rounding error of the first means. The sums of products that follow have nothing to cancel, and
//! each column is measured in a unit that keeps them in range.

use super::{Combine, Ranks};
use crate::{Array, ArrayRef, Axis, Ddof, Float, Matrix, Norm, Rank, Result, Triangle, Vector};

struct Centred {
    rows: usize,
    means: Vector<f64>,
    /// For each column, a power of two near its largest magnitude.
    units: Vector<f64>,
    /// This rank's rows, less the means, in those units.
    deviations: Matrix<f64>,
}

impl Centred {
    /// What a sum of products is multiplied by.
    fn scale(&self, Ddof(ddof): Ddof) -> f64 {
        if self.rows > ddof { 1.0 / (self.rows - ddof) as f64 } else { f64::NAN }
    }
}

/// The power of two at or below a normal `peak`.
fn unit_for(peak: f64) -> f64 {
    if peak.is_normal() { f64::from_bits(peak.to_bits() & f64::INFINITY.to_bits()) } else { 1.0 }
}

impl Ranks {
    /// The mean and standard deviation of each column, over the rows of all ranks. Each may have any
    /// number of rows, and needs room for them as f64.
    ///
    /// # Errors
    /// If the ranks disagree on `ddof`, the number of columns or the element type.
    pub fn mean_sd<T: Float>(
        &self,
        rows: &ArrayRef<T, Rank<2>>,
        ddof: Ddof,
    ) -> Result<(Vector<T>, Vector<T>)> {
        const OP: &str = "mean_sd";
        let centred = self.centre(OP, rows, ddof)?;
        let squares = self.sum(OP, centred.deviations.dot_axis(&centred.deviations, Axis(0)))?;
        let finish = || {
            let sds = squares.mul(centred.scale(ddof))?.sqrt()?.mul(&centred.units)?;
            Ok((centred.means.mul(&centred.units)?.cast()?, sds.cast()?))
        };
        self.unless_any_failed(OP, finish())
    }

    /// The covariance of each pair of columns, over the rows of all ranks.
    ///
    /// # Errors
    /// As [`mean_sd`](Self::mean_sd).
    pub fn cov<T: Float>(&self, rows: &ArrayRef<T, Rank<2>>, ddof: Ddof) -> Result<Matrix<T>> {
        const OP: &str = "cov";
        let centred = self.centre(OP, rows, ddof)?;
        let mut products = self.sum(OP, centred.deviations.t().matmul(&centred.deviations))?;
        let mut finish = || {
            products.mul_in_place(centred.scale(ddof))?;
            products.mul_in_place(&centred.units)?;
            products.t_mut().mul_in_place(&centred.units)?;
            products.copy_triangle(Triangle::Lower)?;
            products.cast()
        };
        self.unless_any_failed(OP, finish())
    }

    fn centre<T: Float>(
        &self,
        op: &'static str,
        rows: &ArrayRef<T, Rank<2>>,
        ddof: Ddof,
    ) -> Result<Centred> {
        let intent = format!(" with {ddof:?} on {} columns of {}", rows.shape()[1], T::DTYPE);
        let prepare = || Ok((rows.device().zeros([rows.shape()[1]])?, rows.cast::<f64>()?));
        let ((mut means, mut deviations), shapes) =
            self.agree(op, &intent, rows.shape(), prepare())?;
        let rows: usize = shapes.iter().map(|shape| shape[0]).sum();
        let mut peaks =
            self.unless_any_failed(op, deviations.norm_axis(Axis(0), Norm::Infinity))?;
        self.all_reduce_as(op, peaks.any_rank_mut(), Combine::Max)?;
        let mut measure = || {
            let units: Vec<f64> = peaks.to_vec()?.into_iter().map(unit_for).collect();
            let units = peaks.device().vector(&units)?;
            deviations.div_in_place(&units).map(|()| units)
        };
        let units = self.unless_any_failed(op, measure())?;
        for _pass in 0..2 {
            let share = deviations.shape()[0] as f64 / rows as f64;
            let own = if share == 0.0 {
                means.device().zeros([means.size()])
            } else {
                deviations.mean_axis(Axis(0)).and_then(|own| own.mul(share))
            };
            let shift = self.sum(op, own)?;
            self.unless_any_failed(
                op,
                deviations.sub_in_place(&shift).and_then(|()| means.add_in_place(&shift)),
            )?;
        }
        Ok(Centred { rows, means, units, deviations })
    }

    fn sum<R>(&self, op: &'static str, own: Result<Array<f64, R>>) -> Result<Array<f64, R>> {
        let mut own = self.unless_any_failed(op, own)?;
        self.all_reduce_as(op, own.any_rank_mut(), Combine::Sum).map(|()| own)
    }
}
