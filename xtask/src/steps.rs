//! The checks of `cargo xtask test`. To add one, write a function and put it in one of the lists.
//!
//! The tests and kernels are compiled once, with every feature that the machine can build. Steps
//! share that build by selecting the same packages, targets and features, and differ in what they run of it.

use std::ffi::OsStr;
use std::process::Command;
use std::{fmt, fs};

use crate::cargo::{Built, cargo, cargo_with_driver, cargo_with_ptx, on_simulator};
use crate::process::{Run, command, prepend_path};
use crate::tools::{self, Missing};
use crate::{Result, in_workspace, install, lints, ptxas};

pub type Step = (&'static str, fn() -> Result);

/// These take turns, as they build in one folder.
pub const WORKSPACE: &[Step] = &[
    ("rustfmt", lints::rustfmt),
    ("simulator", || with_all_it_can("--no-fail-fast")?.env("WARPMAT_ARCH", "sm_90").run()),
    ("simulator-sm_75", || built("test", "suite")?.env("WARPMAT_ARCH", "sm_75").run()),
    ("examples", examples),
    ("mpi", mpi),
    ("stub-driver", stub_driver),
    ("clippy", lints::clippy),
    ("doc", lints::doc),
];

/// These run meanwhile, on the cores that those leave idle.
pub const BESIDE: &[Step] = &[
    ("ruff", lints::ruff),
    ("mypy", lints::mypy),
    ("install", install::run),
    ("clippy-gpu", lints::clippy_for_gpu),
    ("clippy-fuzz", lints::clippy_for_fuzzers),
    ("ptx", ptx),
];

/// These come last, as some tests need the card to themselves.
pub const GPU: &[Step] =
    &[("gpu", || gpu("sm_90")), ("gpu-sm_80", || gpu("sm_80")), ("gpu-sm_75", || gpu("sm_75"))];

/// The one reason to skip a step that holds in CI too.
#[derive(Debug)]
pub struct NoGpu;

impl fmt::Display for NoGpu {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("this machine has no NVIDIA GPU")
    }
}

impl std::error::Error for NoGpu {}

/// The arguments of `cargo test` with the features that need no CUDA, `mpi` only if the system has it, and with `more`.
fn test_args(more: &str, args: &str) -> String {
    format!("test --workspace --features {}{more} {args}", tools::host_features())
}

fn with_cuda(args: &str) -> Result<Command> {
    let mut cargo = cargo_with_driver(&test_args(",cuda", args))?;
    on_simulator(&mut cargo)?.env("RUSTC_WORKSPACE_WRAPPER", in_workspace("xtask/hasten"));
    Ok(cargo)
}

/// Does without `cuda` if its tools cannot be had, which the steps that need it report.
fn with_all_it_can(args: &str) -> Result<Command> {
    match with_cuda(args) {
        Err(error) if error.is::<Missing>() => {
            let mut cargo = cargo(&test_args("", args));
            cargo.env("WARPMAT_DEVICE", "sim");
            Ok(cargo)
        }
        other => other,
    }
}

/// A program of the one build, set to run on the simulator.
fn built(kind: &str, name: &str) -> Result<Command> {
    program_of(with_all_it_can("--no-run")?, kind, name)
}

fn program_of(mut build: Command, kind: &str, name: &str) -> Result<Command> {
    let programs = Built::by(&mut build)?.programs();
    let found = programs.iter().find(|it| it.kind == kind && it.name == name);
    let mut program = command(&found.ok_or(format!("no {kind} `{name}` was built"))?.path);
    program.envs(environment(&build));
    Ok(program)
}

/// `tour` and `poisson` check their own results.
fn examples() -> Result {
    built("example", "tour")?.run()?;
    built("example", "programs")?.run()?;
    built("example", "poisson")?.run()?;
    built("example", "prices")?.arg(in_workspace("examples/prices/made_up.csv")).run()?;
    built("example", "regression")?.arg(in_workspace("examples/regression/longley.csv")).run()?;
    let table = tempfile::NamedTempFile::new()?;
    fs::write(&table, "x,y\n1,10\n2,20\n3,30\n")?;
    let printed = built("example", "describe")?.arg(table.path()).read()?;
    if !printed.ends_with("x\t3\t2.0\t1.0\t1.0\t3.0\ny\t3\t20.0\t10.0\t10.0\t30.0\n") {
        return Err(format!("`describe` printed:\n{printed}").into());
    }
    Ok(())
}

/// What `cargo` would give to the programs that it builds.
fn environment(cargo: &Command) -> impl Iterator<Item = (&OsStr, &OsStr)> {
    cargo.get_envs().filter_map(|(name, value)| Some((name, value?)))
}

fn mpi() -> Result {
    tools::require_mpi()?;
    let test = built("test", "ranks")?;
    ["1", "2", "3"].into_iter().try_for_each(|ranks| {
        command("mpirun")
            .args(["--oversubscribe", "-n", ranks])
            .arg(test.get_program())
            .envs(environment(&test))
            // CI runs as root.
            .envs([("OMPI_ALLOW_RUN_AS_ROOT", "1"), ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")])
            .run()
    })
}

/// Builds the very PTX that the GPU steps run.
pub fn build_ptx() -> Result<Built> {
    let mut build = match with_cuda("--no-run") {
        // With no libcuda to link, the kernels can still be built.
        Err(error) if error.is::<Missing>() => cargo_with_ptx("check --features cuda")?,
        other => other?,
    };
    Built::by(&mut build)
}

fn ptx() -> Result {
    let out_dir = build_ptx()?.out_dir_of("warpmat").ok_or("the build wrote no PTX")?;
    ptxas::refuse_local_memory(&out_dir)
}

fn stub_driver() -> Result {
    let search_path = prepend_path("LD_LIBRARY_PATH", &tools::stub_driver()?)?;
    let log = program_of(with_cuda("--no-run")?, "test", "suite")?
        .env("LD_LIBRARY_PATH", search_path)
        .env("WARPMAT_TEST_STUB_DRIVER", "1")
        .args(["device::no_gpu", "--nocapture"]) // A failure then prints to standard error, which is shown.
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
    for name in ["suite", "toolkit"] {
        for options in [&[][..], &["--ignored", "--test-threads", "1"]] {
            program_of(with_cuda("--no-run")?, "test", name)?
                .args(options)
                .envs([("WARPMAT_DEVICE", "cuda:0"), ("WARPMAT_ARCH", arch)])
                .run()?;
        }
    }
    Ok(())
}
