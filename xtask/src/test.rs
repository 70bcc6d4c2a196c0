//! `cargo xtask test`: runs the steps, on past a failure, and sums up.

use std::env;
use std::time::Instant;

use crate::Result;
use crate::steps::{NoGpu, STEPS};
use crate::tools::Missing;

pub fn run(names: &[&str]) -> Result {
    let known: Vec<&str> = STEPS.iter().map(|&(name, _)| name).collect();
    if let Some(name) = names.iter().find(|name| !known.contains(name)) {
        return Err(format!("no step `{name}`; the steps are {}", known.join(", ")).into());
    }
    let in_ci = env::var("CI").is_ok_and(|value| value == "true");

    let mut summary = String::new();
    let mut failed = Vec::new();
    for &(name, step) in STEPS {
        if !names.is_empty() && !names.contains(&name) {
            continue;
        }
        eprintln!("\n==== {name}");
        let start = Instant::now();
        let verdict = match step() {
            Ok(()) => "passed".to_owned(),
            Err(error) if may_skip(&error, in_ci) => format!("skipped: {error}"),
            Err(error) => {
                failed.push(name);
                format!("FAILED: {error}")
            }
        };
        let seconds = start.elapsed().as_secs();
        summary += &format!("\n{name:<16}{seconds:>4} s  {verdict}");
    }
    println!("{summary}");
    if failed.is_empty() {
        Ok(())
    } else {
        Err(format!("to repeat what failed: cargo xtask test {}", failed.join(" ")).into())
    }
}

fn may_skip(error: &crate::Error, in_ci: bool) -> bool {
    error.is::<NoGpu>() || (error.is::<Missing>() && !in_ci)
}
