//! A linear regression, and the principal components of its predictors.

use warpmat::{ArrayRef, Axis, Ddof, Matrix, Rank, Result, Vector};

/// Centring magnifies the rounding of the data, so a direction this much weaker than the strongest counts as none.
const NOISE: f64 = 1e-8;

pub struct Model {
    pub intercept: f64,
    pub slopes: Vector<f64>,
    /// The share of the response's variance that the fit explains.
    pub r_squared: f64,
    /// Below the number of predictors, some of them follow from the others.
    pub rank: i64,
    /// A row for each principal component of the standardised predictors.
    pub components: Matrix<f64>,
    /// The share of their variance that each explains.
    pub shares: Vector<f64>,
}

pub fn fit(
    predictors: &ArrayRef<f64, Rank<2>>,
    response: &ArrayRef<f64, Rank<1>>,
) -> Result<Model> {
    // Centred and of one size, the columns are as far from dependent as their data allow.
    let (means, sds) = (predictors.mean_axis(Axis(0))?, predictors.sd_axis(Axis(0), Ddof(0))?);
    let units = sds.greater(0.0)?.select(&sds, 1.0)?;
    let (standard, mean) = (predictors.sub(&means)?.div(&units)?, response.mean()?);

    let centred = response.sub(mean)?;
    let fit = standard.lstsq_with(&centred, NOISE)?;
    let slopes = fit.solution.div(&units)?;

    let svd = standard.svd()?;
    let variances = svd.s.square()?;
    Ok(Model {
        intercept: mean - slopes.dot(&means)?,
        slopes,
        r_squared: 1.0 - fit.residuals.item()? / centred.dot(&centred)?,
        rank: fit.rank.item()?,
        components: svd.vt,
        shares: variances.div(variances.sum()?)?,
    })
}
