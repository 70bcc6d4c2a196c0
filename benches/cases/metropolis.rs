//! One move of the sampler in the example `inversion`, recorded and replayed.

#[path = "../../examples/inversion/chains.rs"]
#[allow(dead_code)]
mod chains;

use chains::{Chains, Target};
use warpmat::Random;

use crate::harness::{Suite, data};

fn metropolis_move(
    suite: &mut Suite,
    name: &'static str,
    [count, parameters, observations]: [usize; 3],
) {
    suite.case(name, move |dev, timer| {
        let matrix = |rows, seed| {
            dev.matrix([rows, parameters], &data::uniform_f64(rows * parameters, seed))
        };
        let mut upper = data::uniform_f64(parameters * parameters, 1);
        for (i, value) in upper.iter_mut().enumerate() {
            *value *= if i / parameters <= i % parameters { 1e-3 } else { 0.0 };
        }
        let (upper, green) = (dev.matrix([parameters; 2], &upper)?, matrix(observations, 2)?);
        let observed = dev.vector(&data::uniform_f64(observations, 3))?;
        let target = Target { green: &green, data: &observed, prior_sd: 1.0, beta: 1.0 };
        let (start, mut random) = (matrix(count, 4)?, Random::new(dev, 5)?);
        let mut chains = Chains::new(start.try_clone()?, &target)?;
        let (step, ()) = dev.record(|| chains.step(&target, &upper, &mut random))?;

        // So far from the mode, a chain moves only downhill, as about half of the steps lead.
        let (before, after) = (target.misfits(&start)?, target.misfits(&chains.models)?);
        assert_eq!(after.not_equal(&before)?.to_vec()?, chains.accepted.to_vec()?);
        assert!(
            (0.4..0.6).contains(&chains.accepted.mean()?) && after.sub(&before)?.amax()? < 30.0
        );
        timer.time(|| step.try_replay())
    });
}

pub fn add_cases(suite: &mut Suite) {
    metropolis_move(suite, "metropolis_move", [4096, 288, 351]);
    metropolis_move(suite, "metropolis_move/odd", [4095, 287, 351]);
}
