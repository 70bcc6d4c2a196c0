//! Random numbers, and sampling with them.

use rayon::prelude::*;
use warpmat::{Random, ix};

use crate::harness::{Suite, check};

const DRAWS: usize = 1 << 28;

pub fn add_cases(suite: &mut Suite) {
    for (name, skipped) in [("normal_f32", 0), ("normal_f32/offset", 1)] {
        suite.case(name, move |dev, timer| {
            let (mut whole, mut random) = (dev.zeros::<f32, _>([DRAWS])?, Random::new(dev, 1)?);
            let mut out = whole.slice_mut(ix![skipped..])?;
            random.normal_into(0.0, 1.0, &mut out)?;
            let draws = out.to_vec()?;
            let moment = |power| {
                draws.par_iter().map(|&x| f64::from(x).powi(power)).sum::<f64>() / DRAWS as f64
            };
            check::close(&[1, 2, 4].map(moment), 3, 1e-3, |i| [0.0, 1.0, 3.0][i]);
            timer.time(|| random.normal_into(0.0, 1.0, &mut out))
        });
    }
}
