//! `cargo xtask bundle`: the tests, benchmarks and examples, for a GPU machine that has no Rust.

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::cargo::{Built, ONLY_KERNELS, Program, cargo_with_driver};
use crate::process::{Run, command, parallel_map};
use crate::{Result, in_workspace, install, tools, unexpected};

const MIB: f64 = (1 << 20) as f64;
const MAX_MIB: f64 = 50.0;

/// Each part, and the arguments that make cargo build it.
const PARTS: [(&str, &str); 6] = [
    ("test", "-p warpmat-suite --test suite"),
    ("bench", "-p warpmat-benches --bench cases"),
    ("examples", "--examples"),
    ("ranks", RANKS),
    ("toolkit", TOOLKIT),
    ("project", PROJECT),
];
/// The example project lies outside the workspace, and so has a build of its own.
const PROJECT: &str = "--bins";
const RANKS: &str = "--test ranks";
const TOOLKIT: &str =
    "-p warpmat-toolkit-tests --features cuda-std --test toolkit -p warpmat-boxes --example boxes";

/// Bundled as they are.
const SCRIPTS: [&str; 16] = [
    "xtask/run",
    "benches/bars.csv",
    "benches/bars.py",
    "benches/compare.py",
    "benches/peer_cases.py",
    "benches/peer_compilers.py",
    "benches/peer_decompositions.py",
    "benches/peer_order.py",
    "benches/peer_precompile.py",
    "benches/peer_programs.py",
    "benches/peer_runner.py",
    "benches/peer_signals.py",
    "benches/peer_sparse.py",
    "benches/peer_sweep.py",
    "benches/peer_timing.py",
    "benches/peers.py",
];

struct Options {
    quick: bool,
    out: PathBuf,
    targets: Vec<&'static str>,
}

impl Options {
    fn parse(args: &[&str]) -> Result<Self> {
        let mut options = Self {
            quick: false,
            out: in_workspace("dist"),
            targets: PARTS.map(|(_, target)| target).into(),
        };
        let mut args = args.iter().copied();
        while let Some(arg) = args.next() {
            let mut value = || args.next().ok_or_else(|| unexpected(arg));
            match arg {
                "--quick" => options.quick = true,
                "--out" => options.out = path::absolute(value()?)?,
                "--parts" => {
                    options.targets = value()?.split(',').map(target_of).collect::<Result<_>>()?;
                }
                _ => return Err(unexpected(arg)),
            }
        }
        Ok(options)
    }
}

fn target_of(part: &str) -> Result<&'static str> {
    let found = PARTS.iter().find(|&&(name, _)| name == part);
    Ok(found.ok_or_else(|| unexpected(part))?.1)
}

pub fn run(args: &[&str]) -> Result {
    let options = Options::parse(args)?;
    let programs = build(&options)?;

    let folder = options.out.join("programs");
    fs::create_dir_all(&folder)?;
    remove_packed(&folder)?;
    let mut bytes: u64 =
        parallel_map(&programs, |program| pack(program, &folder, options.quick))?.iter().sum();
    for script in SCRIPTS.map(in_workspace) {
        let name = script.file_name().ok_or("a script has no name")?;
        bytes += fs::copy(&script, options.out.join(name))?;
    }

    let size = bytes as f64 / MIB;
    println!("{}: {size:.1} MiB", options.out.display());
    if size > MAX_MIB {
        return Err(format!("the bundle is over its limit of {MAX_MIB} MiB").into());
    }
    Ok(())
}

fn build(options: &Options) -> Result<Vec<Program>> {
    let cargo = |targets: &str| -> Result<Command> {
        let mut cargo = cargo_with_driver(&format!("build --features cuda {targets}"))?;
        if !options.quick {
            cargo.arg("--release");
        } else if let Some(kernels) = env::var_os(ONLY_KERNELS) {
            cargo.env(ONLY_KERNELS, kernels);
        }
        Ok(cargo)
    };
    let (project, mut targets): (_, Vec<&str>) =
        options.targets.iter().partition(|&&it| it == PROJECT);
    let features = tools::host_features();
    if let Err(why) = tools::require_mpi() {
        eprintln!("leaving out MPI, as {why}");
        targets.retain(|&target| target != RANKS);
    }
    let mut programs = Vec::new();
    if !targets.is_empty() {
        let mut cargo = cargo(&format!("-p warpmat --features {features} {}", targets.join(" ")))?;
        programs.extend(Built::by(&mut cargo)?.programs());
    }
    if !project.is_empty() {
        let (mut cargo, folder) = (cargo(PROJECT)?, in_workspace(install::EXAMPLE));
        fs::copy(in_workspace("Cargo.lock"), folder.join("Cargo.lock"))?;
        cargo.current_dir(folder).env("CARGO_TARGET_DIR", in_workspace("target/projects"));
        let as_example = |program| Program { kind: "example".into(), ..program };
        programs.extend(Built::by(&mut cargo)?.programs().into_iter().map(as_example));
    }
    Ok(programs)
}

/// Removes an earlier bundle's programs, so that none is run in the belief that it is new.
fn remove_packed(folder: &Path) -> Result {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "gz" || extension == "xz") {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

/// Writes `KIND-NAME.xz`, or in a hurry `KIND-NAME.gz`, and returns its size.
fn pack(program: &Program, folder: &Path, quick: bool) -> Result<u64> {
    let (packer, level, extension) = if quick { ("gzip", "-1", "gz") } else { ("xz", "-6", "xz") };
    let name = format!("{}-{}", program.kind, program.name);
    let stripped = folder.join(&name);
    command("strip").arg("-o").args([&stripped, &program.path]).run()?;
    command(packer).arg(level).arg(&stripped).run()?;
    Ok(fs::metadata(folder.join(format!("{name}.{extension}")))?.len())
}
