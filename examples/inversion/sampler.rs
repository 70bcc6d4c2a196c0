//! CATMIP: the samples go from the prior to the posterior in stages, as the likelihood's power
//! `beta` rises from 0 to 1.
//!
//! Each stage weights the samples by the rise, resamples them by those weights, and lets each run a
//! Metropolis chain whose steps follow the weighted covariance.

use warpmat::{Ddof, Matrix, Random, Result, SearchSide, Triangle, Vector, ix};

use super::chains::{Chains, Target};
use super::problem::{PRIOR_SD, Problem};
use super::team::Team;

/// A stage raises `beta` until the weights' standard deviation is this many times their mean.
const WEIGHT_SPREAD: f64 = 1.0;
/// Over the root of the number of parameters, the best step for a normal target.
const STEP_SCALE: f64 = 2.38;

#[derive(Clone, Copy)]
pub struct Settings {
    pub samples: usize,
    /// Metropolis moves in each stage.
    pub steps: usize,
    pub seed: u64,
}

pub struct Stage {
    pub beta: f64,
    /// The share of this process's chains that took their last move.
    pub acceptance: f64,
}

/// The largest rise of `beta`, up to `room`, whose weights are not too uneven; and those weights.
fn rise_and_weights(misfits: &Vector<f64>, room: f64) -> Result<(f64, Vector<f64>)> {
    const HALVINGS: usize = 12;
    let excess = misfits.sub(misfits.amin()?)?;
    let weights = |rise: f64| excess.mul(-rise / 2.0)?.exp();
    let is_too_uneven =
        |rise| weights(rise)?.mean_sd(Ddof(0)).map(|(mean, sd)| sd > WEIGHT_SPREAD * mean);
    let mut rise = room;
    while is_too_uneven(rise)? {
        rise /= 2.0;
    }
    let mut step = if rise < room { rise } else { 0.0 };
    for _ in 0..HALVINGS {
        step /= 2.0;
        rise += if is_too_uneven(rise + step)? { 0.0 } else { step };
    }
    Ok((rise, weights(rise)?))
}

/// Systematic resampling: evenly spaced marks on the weights laid end to end.
fn survivors(weights: &Vector<f64>, random: &mut Random) -> Result<Vector<i64>> {
    let (ends, count) = (weights.cumsum()?, weights.size() as f64);
    let marks = weights.device().arange(0.0, count, 1.0)?.add(&random.uniform(0.0..1.0, [])?)?;
    ends.slice(ix![..-1])?
        .searchsorted(&marks.mul(&ends.slice(ix![-1])?)?.div(count)?, SearchSide::Right)
}

/// Returns the samples of all processes, one a row.
pub fn sample(
    problem: &Problem,
    team: &Team,
    settings: Settings,
    mut show: impl FnMut(Stage),
) -> Result<Matrix<f64>> {
    let (dev, parameters, own) =
        (problem.data.device(), problem.parameters(), team.share(settings.samples));
    // All processes draw the same numbers from the one, and each its own from the other.
    let mut common = Random::new(dev, settings.seed)?;
    let mut random = Random::with_stream(dev, settings.seed, 1 + team.rank() as u32)?;
    let mut target =
        Target { green: &problem.green, data: &problem.data, prior_sd: PRIOR_SD, beta: 0.0 };
    let mut samples = common.normal(0.0, PRIOR_SD, [settings.samples, parameters])?;

    while target.beta < 1.0 {
        let misfits = team.join(target.misfits(&samples.submatrix(own.clone(), ..)?)?)?;
        let (rise, weights) = rise_and_weights(&misfits, 1.0 - target.beta)?;
        target.beta = if rise < 1.0 - target.beta { target.beta + rise } else { 1.0 };
        let mut upper = samples.cov_weighted(&weights, Ddof(0))?.cholesky(Triangle::Upper)?;
        upper *= STEP_SCALE / (parameters as f64).sqrt();

        let survivors = survivors(&weights, &mut common)?;
        let mut chains =
            Chains::new(samples.gather(ix![&survivors.slice(ix![own.clone()])?])?, &target)?;
        let (step, ()) = dev.record(|| chains.step(&target, &upper, &mut random))?;
        (1..settings.steps).try_for_each(|_| step.try_replay())?;

        show(Stage { beta: target.beta, acceptance: chains.accepted.mean()? });
        samples = team.join(chains.models)?;
    }
    Ok(samples)
}
