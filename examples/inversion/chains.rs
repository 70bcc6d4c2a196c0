//! Many Metropolis chains, one a row, that move together.

use warpmat::{ArrayRef, Axis, Matrix, NewAxis, Random, Rank, Result, Vector, gpu, ix};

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
        let predictions = models.matmul(&self.green.t())?;
        gpu!((&predictions, self.data).map(|p: f64, d: f64| (p - d).powi(2)).sum_axis(Axis(1)))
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
    /// Between moves, a copy of the models.
    proposals: Matrix<f64>,
}

impl Chains {
    pub fn new(models: Matrix<f64>, target: &Target<'_>) -> Result<Self> {
        let mut costs = target.misfits(&models)?.mul(target.beta)?;
        costs.axpy(target.prior_precision(), &models.dot_axis(&models, Axis(1))?)?;
        let (accepted, proposals) = (models.device().zeros([costs.size()])?, models.try_clone()?);
        Ok(Self { models, accepted, costs, proposals })
    }

    /// One Metropolis move of every chain, by normal steps whose covariance is `U^T U`. Nothing here
    /// waits, so it can be recorded.
    pub fn step(
        &mut self,
        target: &Target<'_>,
        upper: &Matrix<f64>,
        random: &mut Random,
    ) -> Result<()> {
        let Self { models, accepted, costs, proposals } = self;
        proposals.gemm(1.0, &random.normal(0.0, 1.0, models.shape())?, upper, 1.0)?;
        let (misfits, weights) =
            (target.misfits(proposals)?, [target.beta, target.prior_precision()]);
        gpu!((&*proposals, &misfits, weights, costs, random).rows_into(
            |model: Row<f64>,
             misfit: f64,
             [beta, precision]: [f64; 2],
             cost: &mut f64,
             rng: &mut Generator| {
                let proposed = beta * misfit + precision * model.dot(model);
                let moves = rng.uniform::<f64>() < ((*cost - proposed) / 2.0).exp();
                *cost = if moves { proposed } else { *cost };
                moves
            },
            &mut *accepted
        ))?;
        gpu!((models, proposals, accepted.slice(ix![.., NewAxis])?).for_each(
            |model: &mut f64, proposal: &mut f64, moves: bool| {
                if moves { *model = *proposal } else { *proposal = *model }
            }
        ))
    }
}
