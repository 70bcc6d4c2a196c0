//! Many Metropolis chains, one a row, that move together.

use warpmat::{ArrayRef, Axis, Matrix, NewAxis, Random, Rank, Result, Vector, ix};

/// What the chains sample: a density whose logarithm is `-cost / 2`.
pub struct Target<'a> {
    pub green: &'a Matrix<f64>,
    pub data: &'a Vector<f64>,
    pub prior_sd: f64,
    /// The power of the likelihood: 0 gives the prior, and 1 the posterior.
    pub beta: f64,
}

impl Target<'_> {
    /// The sum of the squared residuals of each row of `models`.
    pub fn misfits(&self, models: &ArrayRef<f64, Rank<2>>) -> Result<Vector<f64>> {
        self.scaled_misfits(models, 1.0)
    }

    fn scaled_misfits(&self, models: &ArrayRef<f64, Rank<2>>, scale: f64) -> Result<Vector<f64>> {
        let mut residuals =
            self.data.broadcast([models.shape()[0], self.data.size()])?.try_clone()?;
        residuals.gemm(scale.sqrt(), models, &self.green.t(), -scale.sqrt())?;
        residuals.dot_axis(&residuals, Axis(1))
    }

    fn costs(&self, models: &ArrayRef<f64, Rank<2>>) -> Result<Vector<f64>> {
        let mut costs = self.scaled_misfits(models, self.beta)?;
        costs.axpy(self.prior_sd.powi(-2), &models.dot_axis(models, Axis(1))?)?;
        Ok(costs)
    }
}

pub struct Chains {
    pub models: Matrix<f64>,
    costs: Vector<f64>,
}

impl Chains {
    pub fn new(models: Matrix<f64>, target: &Target<'_>) -> Result<Self> {
        Ok(Self { costs: target.costs(&models)?, models })
    }

    /// One Metropolis move of every chain, by normal steps whose covariance is `U^T U`. Returns
    /// which chains moved. Nothing here waits, so it can be recorded.
    pub fn step(
        &mut self,
        target: &Target<'_>,
        upper: &Matrix<f64>,
        random: &mut Random,
    ) -> Result<Vector<bool>> {
        let (chains, parameters) = (self.models.shape()[0], self.models.shape()[1]);
        let mut proposals = self.models.try_clone()?;
        proposals.gemm(1.0, &random.normal(0.0, 1.0, [chains, parameters])?, upper, 1.0)?;
        let costs = target.costs(&proposals)?;

        // A move is taken with probability exp(-rise / 2).
        let mut rises = costs.sub(&self.costs)?;
        rises.axpy(2.0, &random.uniform(0.0..1.0, [chains])?.ln()?)?;
        let accepted = rises.less_equal(0.0)?;
        self.models.copy_where(&accepted.slice(ix![.., NewAxis])?, &proposals)?;
        self.costs.copy_where(&accepted, &costs)?;
        Ok(accepted)
    }
}
