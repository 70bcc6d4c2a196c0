//! Timing a call as the peers are timed: one call between two device events, and the median.

use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use warpmat::{Device, Result};

/// Calls that load kernels and fill the memory pool, and are not counted.
const UNTIMED_CALLS: usize = 2;
const WARM_UP: Duration = Duration::from_millis(30);
const MEASUREMENT: Duration = Duration::from_millis(200);
/// The fewest that criterion accepts.
const SAMPLES: usize = 10;
/// For criterion's confidence intervals, which would otherwise take longer than the calls.
const RESAMPLES: usize = 1001;

/// Times the call of one case.
pub struct Timer<'a> {
    pub(super) name: &'a str,
    pub(super) device: &'a Device,
}

impl Timer<'_> {
    /// The median time of `call`.
    pub fn time<T>(self, mut call: impl FnMut() -> Result<T>) -> Result<Duration> {
        for _ in 0..UNTIMED_CALLS {
            call()?;
        }
        self.device.synchronize()?;

        let mut times = Vec::new();
        let mut time_one_call = || {
            // Criterion has no other way out of a measurement than a panic.
            let time = self.device.time(&mut call);
            let time = time.unwrap_or_else(|error| panic!("{error}"));
            times.push(time);
            time
        };
        Criterion::default()
            .without_plots()
            .warm_up_time(WARM_UP)
            .measurement_time(MEASUREMENT)
            .sample_size(SAMPLES)
            .nresamples(RESAMPLES)
            .benchmark_group("warpmat")
            .sampling_mode(SamplingMode::Flat)
            .bench_function(self.name, |bencher| {
                bencher.iter_custom(|calls| (0..calls).map(|_| time_one_call()).sum());
            });
        times.sort_unstable();
        Ok(times[times.len() / 2])
    }
}
