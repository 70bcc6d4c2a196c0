//! Choosing cases, running each whatever befalls the others, and recording their times.

use std::cell::Cell;
use std::error::Error;
use std::fs::OpenOptions;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::process::{Command, ExitCode};
use std::time::Duration;
use std::{env, io};

use warpmat::Device;

use super::Timer;

/// Names a file that gets a line for each case: name, both [`Times`] in ms, and error, between tabs.
const TIMES_FILE: &str = "WARPMAT_BENCH_TIMES";
/// How many of the chosen cases an earlier process has run.
const CASES_DONE: &str = "WARPMAT_BENCH_DONE";

type Body = dyn Fn(&Device, Timer) -> warpmat::Result<Duration>;

struct Case {
    name: String,
    body: Box<Body>,
}

/// The time of one call, by each method.
struct Times {
    in_rounds: Duration,
    single: Duration,
}

/// All the cases.
#[derive(Default)]
pub struct Suite {
    cases: Vec<Case>,
}

impl Suite {
    /// Adds a case. Its `body` runs only if the case is chosen: it makes the inputs, checks the
    /// result once, and ends in [`Timer::time`].
    pub fn case(
        &mut self,
        name: impl Into<String>,
        body: impl Fn(&Device, Timer) -> warpmat::Result<Duration> + 'static,
    ) {
        let (name, body) = (name.into(), Box::new(body));
        let is_new = self.cases.iter().all(|case| case.name != name);
        assert!(is_new, "two cases are named {name}");
        self.cases.push(Case { name, body });
    }

    /// Runs the cases whose names hold one of the comma-separated substrings on the command line.
    pub fn run(self) -> ExitCode {
        let args: Vec<String> = env::args().skip(1).collect();
        if !args.iter().any(|arg| arg == "--bench") {
            eprintln!("skipped: the benchmarks run under `cargo bench`, not as tests");
            return ExitCode::SUCCESS;
        }
        match self.run_chosen(&args) {
            Ok(true) => ExitCode::SUCCESS,
            Ok(false) => ExitCode::FAILURE,
            Err(error) => {
                eprintln!("error: {error}");
                ExitCode::FAILURE
            }
        }
    }

    /// Returns whether all passed.
    fn run_chosen(mut self, args: &[String]) -> Result<bool, Box<dyn Error>> {
        let filter = args.iter().find(|arg| !arg.starts_with('-'));
        let filter = filter.map_or("", String::as_str);
        self.cases.retain(|case| filter.split(',').any(|part| case.name.contains(part)));
        if self.cases.is_empty() {
            return Err(format!("no case matches `{filter}`").into());
        }

        let device = Device::from_env()?;
        eprintln!("Device: {device}");
        let done = env::var(CASES_DONE).map_or(Ok(0), |count| count.parse())?;
        let mut all_passed = true;
        for (index, case) in self.cases.iter().enumerate().skip(done) {
            let outcome = case.run(&device);
            record(&case.name, &outcome)?;
            all_passed &= outcome.is_ok();
            // A fault in a kernel spoils the GPU for this process, so a new one does the rest.
            if outcome.is_err() && device.synchronize().is_err() {
                Command::new(env::current_exe()?)
                    .args(args)
                    .env(CASES_DONE, (index + 1).to_string())
                    .status()?;
                break;
            }
        }
        Ok(all_passed)
    }
}

impl Case {
    fn run(&self, device: &Device) -> Result<Times, String> {
        let (name, in_rounds) = (&self.name, &Cell::default());
        let timer = || Timer { name, device, in_rounds, samples_single_calls: true };
        let body = || (self.body)(device, timer());
        match panic::catch_unwind(AssertUnwindSafe(body)) {
            Ok(Ok(single)) => Ok(Times { in_rounds: in_rounds.get(), single }),
            Ok(Err(error)) => Err(error.to_string()),
            Err(payload) => {
                let formatted = payload.downcast_ref::<String>().map(String::as_str);
                let message = formatted.or(payload.downcast_ref::<&str>().copied());
                Err(message.unwrap_or("a panic").to_owned())
            }
        }
    }
}

fn record(name: &str, outcome: &Result<Times, String>) -> io::Result<()> {
    let line = match outcome {
        Ok(times) => {
            let [ms, single] = [times.in_rounds, times.single].map(|it| it.as_secs_f64() * 1e3);
            eprintln!("{name}: {ms:.4} ms in rounds, {single:.4} ms in single calls");
            format!("{name}\t{ms:.6}\t{single:.6}\t")
        }
        Err(error) => {
            eprintln!("{name}: FAILED: {error}");
            format!("{name}\t\t\t{}", error.replace(char::is_whitespace, " "))
        }
    };
    let Some(path) = env::var_os(TIMES_FILE) else {
        return Ok(());
    };
    let mut file = OpenOptions::new().create(true).append(true).open(path)?;
    writeln!(file, "{line}")
}
