//! A Bayesian inversion by a tempered Metropolis sampler, checked against the closed form.
//!
//! `DIR` holds `green.txt` (G), `data.txt` (d) and `cd.txt` (the covariance of d). With no `DIR`, it
//! makes a small problem. With the feature `mpi` it also runs under `mpirun`.

mod chains;
mod problem;
mod sampler;
#[cfg_attr(feature = "mpi", path = "together.rs")]
#[cfg_attr(not(feature = "mpi"), path = "alone.rs")]
mod team;

use std::error::Error;
use std::path::PathBuf;

use problem::Problem;
use sampler::{Settings, Stage};
use team::Team;
use warpmat::{Axis, Ddof, Device, Matrix, io};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: inversion [DIR] [--samples N] [--steps N] [--seed N] [--save FILE.npy]";
const ON_A_GPU: Settings = Settings { samples: 16384, steps: 200, seed: 0 };
const ON_THE_SIMULATOR: Settings = Settings { samples: 2048, steps: 15, seed: 0 };

struct Options {
    folder: Option<PathBuf>,
    save: Option<PathBuf>,
    settings: Settings,
}

fn main() {
    let team = Team::start();
    if let Err(error) = run(&team) {
        eprintln!("inversion: {error}");
        // Leaving without MPI's goodbye stops the other ranks, which may be waiting for this one.
        std::process::exit(1);
    }
}

fn run(team: &Team) -> Result<()> {
    let dev = team.device()?;
    let Options { folder, save, settings } = options(&dev)?;
    let problem = match folder {
        Some(folder) => Problem::read(&dev, &folder)?,
        None => Problem::made(&dev)?,
    };
    let (parameters, is_first) = (problem.parameters(), team.rank() == 0);
    if settings.samples < 4 * parameters || settings.steps == 0 {
        return Err(format!(
            "{parameters} parameters need at least {} samples, and one step",
            4 * parameters
        )
        .into());
    }
    let exact = problem.exact()?;
    if exact.0.iter().any(|mean| !mean.is_finite()) {
        return Err("the data hold a value that is not a finite number".into());
    }
    if is_first {
        eprintln!(
            "{parameters} parameters, {} data, {} samples, on {dev}",
            problem.data.size(),
            settings.samples
        );
    }
    let samples = sampler::sample(&problem, team, settings, |Stage { beta, acceptance }| {
        if is_first {
            eprintln!("beta {beta:.3e}, {:.0}% of moves taken", 100.0 * acceptance);
        }
    })?;
    if is_first {
        print_beside(&samples, &exact)?;
        save.map(|path| io::write_npy(path, &samples)).transpose()?;
    }
    Ok(())
}

fn options(dev: &Device) -> Result<Options> {
    let settings = if dev.is_simulator() { ON_THE_SIMULATOR } else { ON_A_GPU };
    let (mut options, mut arguments) =
        (Options { folder: None, save: None, settings }, std::env::args_os().skip(1));
    while let Some(argument) = arguments.next() {
        let mut number =
            || arguments.next().and_then(|text| text.to_str()?.parse::<u64>().ok()).ok_or(USAGE);
        match argument.to_str() {
            Some("--samples") => options.settings.samples = number()? as usize,
            Some("--steps") => options.settings.steps = number()? as usize,
            Some("--seed") => options.settings.seed = number()?,
            Some("--save") => options.save = Some(arguments.next().ok_or(USAGE)?.into()),
            Some(flag) if flag.starts_with('-') => return Err(USAGE.into()),
            _ if options.folder.is_none() => options.folder = Some(argument.into()),
            _ => return Err(USAGE.into()),
        }
    }
    Ok(options)
}

fn print_beside(
    samples: &Matrix<f64>,
    (exact_means, exact_sds): &(Vec<f64>, Vec<f64>),
) -> Result<()> {
    let (means, sds) = samples.mean_sd_axis(Axis(0), Ddof(1))?;
    let (means, sds, mut worst_mean, mut worst_sd) =
        (means.to_vec()?, sds.to_vec()?, 0.0f64, 0.0f64);
    println!("parameter\tmean\texact mean\tsd\texact sd");
    for i in 0..means.len() {
        println!("{i}\t{:.8}\t{:.8}\t{:.8}\t{:.8}", means[i], exact_means[i], sds[i], exact_sds[i]);
        worst_mean = worst_mean.max((means[i] - exact_means[i]).abs() / exact_sds[i]);
        worst_sd = worst_sd.max((sds[i] / exact_sds[i] - 1.0).abs());
    }
    eprintln!(
        "every mean is within {worst_mean:.3} sd of the exact one, and every sd within {:.1}%",
        100.0 * worst_sd
    );
    Ok(())
}
