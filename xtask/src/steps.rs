//! The checks of `cargo xtask test`. To add one, write a function and list it in [`STEPS`].
//!
//! The tests are compiled twice, without features and with all, and the kernels once. Steps share
//! those builds by selecting the same packages and features, and differ only in their environment.

use std::fmt;
use std::process::Command;

use crate::cargo::{Built, ONLY_KERNELS, cargo, cargo_with_driver, cargo_with_ptx};
use crate::process::{Run, command, prepend_path};
use crate::tools::{self, Missing};
use crate::{Result, projects, ptxas};

type Step = fn() -> Result;

/// Quick steps come first.
pub const STEPS: &[(&str, Step)] = &[
    ("rustfmt", rustfmt),
    ("ruff", ruff),
    ("mypy", mypy),
    ("clippy", clippy),
    ("clippy-features", clippy_with_all_features),
    ("simulator", || simulator(ALL_TESTS, "sm_90")),
    ("simulator-sm_75", || simulator(SUITE, "sm_75")),
    ("ptx", ptx),
    ("arrow", arrow),
    ("mpi", mpi),
    ("example-project", projects::example),
    ("tutorial", projects::tutorial),
    ("stub-driver", stub_driver),
    ("gpu", || gpu("sm_90")),
    ("gpu-sm_75", || gpu("sm_75")),
];

const ALL_TESTS: &str = "test --workspace --no-fail-fast";
const SUITE: &str = "test --workspace --test suite";
const GPU_TESTS: &str = "--test suite --test toolkit";

/// The one reason to skip a step that holds in CI too.
#[derive(Debug)]
pub struct NoGpu;

impl fmt::Display for NoGpu {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("this machine has no NVIDIA GPU")
    }
}

impl std::error::Error for NoGpu {}

fn rustfmt() -> Result {
    cargo("fmt --all --check").run()
}

fn ruff() -> Result {
    let ruff = tools::python("ruff")?;
    command(&ruff).arg("check").run()?;
    command(&ruff).args(["format", "--diff"]).run()
}

fn mypy() -> Result {
    command(tools::python("mypy")?).run()
}

fn clippy() -> Result {
    cargo("clippy --workspace --all-targets -- -D warnings").run()
}

fn clippy_with_all_features() -> Result {
    cargo_with_ptx("clippy --workspace --all-targets --all-features -- -D warnings")?
        .env(ONLY_KERNELS, "no kernel") // Lints need no PTX.
        .run()
}

fn simulator(args: &str, arch: &str) -> Result {
    // Only the builder's tests need rust-src, and the `ptx` step reports its absence.
    cargo_with_ptx(args)
        .unwrap_or_else(|_| cargo(args))
        .envs([("WARPMAT_DEVICE", "sim"), ("WARPMAT_ARCH", arch)])
        .run()
}

fn require_mpi() -> Result {
    let missing = |_| Missing("there is no mpirun: install the packages that .ci/run lists".into());
    Ok(command("mpirun").arg("--version").capture().map(drop).map_err(missing)?)
}

/// `cargo test` with every feature that this machine can build, on the simulator.
fn with_features(args: &str) -> Result<Command> {
    let mpi = if require_mpi().is_ok() { ",mpi" } else { "" };
    let mut cargo =
        cargo_with_driver(&format!("test --workspace --features cuda,arrow{mpi} {args}"))?;
    on_simulator(&mut cargo)?;
    Ok(cargo)
}

/// A program with the feature `cuda` needs some driver to start, even for the simulator.
fn on_simulator(command: &mut Command) -> Result<&mut Command> {
    if !tools::has_gpu() {
        command.env("LD_LIBRARY_PATH", prepend_path("LD_LIBRARY_PATH", &tools::stub_driver()?)?);
    }
    Ok(command.env("WARPMAT_DEVICE", "sim"))
}

fn arrow() -> Result {
    with_features("--test suite arrow")?.run()
}

fn mpi() -> Result {
    require_mpi()?;
    let built = Built::by(&mut with_features("--test ranks --no-run")?)?;
    let test = built.programs().pop().ok_or("the build made no program")?;
    ["1", "2", "3"].into_iter().try_for_each(|ranks| {
        on_simulator(&mut command("mpirun"))?
            .args(["--oversubscribe", "-n", ranks])
            .arg(&test.path)
            // CI runs as root.
            .envs([("OMPI_ALLOW_RUN_AS_ROOT", "1"), ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")])
            .run()
    })
}

/// Checks the very PTX that the GPU steps run.
fn ptx() -> Result {
    let mut build = match with_features("--test suite --no-run") {
        // With no libcuda to link, the kernels can still be built.
        Err(error) if error.is::<Missing>() => cargo_with_ptx("check --features cuda")?,
        other => other?,
    };
    let out_dir = Built::by(&mut build)?
        .out_dirs()
        // A crate that builds itself, as the toolkit's tests do, has tables too.
        .find(|out_dir| out_dir.join("ptx").is_dir() && !out_dir.join("tables").is_dir())
        .ok_or("the build wrote no PTX")?;
    ptxas::refuse_local_memory(&out_dir, &["sm_75", "sm_90"])
}

fn stub_driver() -> Result {
    let search_path = prepend_path("LD_LIBRARY_PATH", &tools::stub_driver()?)?;
    let log = with_features("--test suite device::no_gpu")?
        .env("LD_LIBRARY_PATH", search_path)
        .env("WARPMAT_TEST_STUB_DRIVER", "1")
        .args(["--", "--nocapture"]) // A failure then prints to standard error, which is shown.
        .read()?;
    print!("{log}");
    if log.contains("running 0 tests") {
        return Err("the suite has no test named device::no_gpu".into());
    }
    Ok(())
}

fn gpu(arch: &str) -> Result {
    if !tools::has_gpu() {
        return Err(NoGpu.into());
    }
    // The ignored tests are those that need the card to themselves.
    ["", "-- --ignored --test-threads 1"].into_iter().try_for_each(|options| {
        with_features(&format!("{GPU_TESTS} {options}"))?
            .envs([("WARPMAT_DEVICE", "cuda:0"), ("WARPMAT_ARCH", arch)])
            .run()
    })
}
