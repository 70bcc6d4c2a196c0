//! Many Metropolis chains, one a row, that move together.

use inversion_kernels::{CHAINS_PER_BLOCK, accept_or_reject};
use warpmat::{ArrayRef, Axis, Matrix, Random, Rank, Result, Vector};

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
        let residuals = models.matmul(&self.green.t())?.sub(self.data)?;
        residuals.dot_axis(&residuals, Axis(1))
    }

    fn prior_precision(&self) -> f64 {
        self.prior_sd.powi(-2)
    }
}

pub struct Chains {
    pub models: Matrix<f64>,
    /// Whether each chain took its latest move.
    pub accepted: Vector<bool>,
    costs: Vector<f64>,
}

impl Chains {
    pub fn new(models: Matrix<f64>, target: &Target<'_>) -> Result<Self> {
        let mut costs = target.misfits(&models)?.mul(target.beta)?;
        costs.axpy(target.prior_precision(), &models.dot_axis(&models, Axis(1))?)?;
        Ok(Self { accepted: models.device().zeros([costs.size()])?, costs, models })
    }

    /// One Metropolis move of every chain, by normal steps whose covariance is `U^T U`. Nothing here
    /// waits, so it can be recorded.
    pub fn step(
        &mut self,
        target: &Target<'_>,
        upper: &Matrix<f64>,
        random: &mut Random,
    ) -> Result<()> {
        let (chains, parameters) = (self.models.shape()[0], self.models.shape()[1]);
        let mut proposals = self.models.try_clone()?;
        proposals.gemm(1.0, &random.normal(0.0, 1.0, [chains, parameters])?, upper, 1.0)?;
        let predictions = proposals.matmul(&target.green.t())?;
        let seed = random.integers::<u64, _>(.., [1])?;
        let arguments = (
            &mut self.models,
            &mut self.costs,
            &mut self.accepted,
            &proposals,
            &predictions,
            target.data,
            &seed,
            chains as u64,
            parameters as u64,
            target.beta,
            target.prior_precision(),
        );
        // SAFETY: `new` gave all three a row for each chain, and `proposals` is a copy of `models`.
        unsafe {
            upper.device().run_grid(
                accept_or_reject::kernel(),
                chains.div_ceil(CHAINS_PER_BLOCK),
                arguments,
            )
        }
    }
}
