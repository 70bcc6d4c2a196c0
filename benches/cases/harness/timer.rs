//! Timing a call in the two ways of `peer_timing.py`: in rounds, and in single calls.

use std::cell::Cell;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};
use warpmat::{Device, Result};

const ROUNDS: usize = 5;
/// A round has enough calls to last this long, but no more than `MOST_CALLS`.
const ROUND: Duration = Duration::from_millis(20);
const MOST_CALLS: u32 = 20;
/// A call that takes longer has only one round.
const SLOW: Duration = Duration::from_millis(500);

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
    /// Gets the time of a call in rounds.
    pub(super) in_rounds: &'a Cell<Duration>,
    pub(super) samples_single_calls: bool,
}

impl Timer<'_> {
    /// Where nothing judges a single call, one is enough.
    pub fn only_in_rounds(self) -> Self {
        Self { samples_single_calls: false, ..self }
    }

    /// Times `call` in both ways. Returns the time of a single call, and leaves the suite the other.
    pub fn time<T>(self, mut call: impl FnMut() -> Result<T>) -> Result<Duration> {
        self.in_rounds.set(self.rounds(&mut call)?);
        if self.samples_single_calls { Ok(self.single_calls(call)) } else { self.device.time(call) }
    }

    /// By the wall clock, in rounds of calls back to back with one wait: the median round.
    fn rounds<T>(&self, mut call: impl FnMut() -> Result<T>) -> Result<Duration> {
        let mut round = |calls: u32| -> Result<Duration> {
            let start = Instant::now();
            // As in Python, each result lives until the next is made.
            let mut _result = call()?;
            for _ in 1..calls {
                _result = call()?;
            }
            self.device.synchronize()?;
            Ok(start.elapsed() / calls)
        };
        round(1)?; // Loads kernels and fills the memory pool.
        let first = round(1)?;
        if first > SLOW {
            return Ok(first);
        }
        let calls = MOST_CALLS.min(ROUND.div_duration_f64(first).ceil() as u32);
        (0..ROUNDS).map(|_| round(calls)).collect::<Result<_>>().map(median)
    }

    /// The median of single calls between two device events.
    fn single_calls<T>(&self, mut call: impl FnMut() -> Result<T>) -> Duration {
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
        median(times)
    }
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort_unstable();
    times[times.len() / 2]
}
