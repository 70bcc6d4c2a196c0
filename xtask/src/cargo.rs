//! Calling cargo, and reading what it built.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::process::{Run, command, prepend_path};
use crate::{Result, tools};

/// Limits a build to the kernels whose paths hold one of its comma-separated substrings.
pub const ONLY_KERNELS: &str = "WARPMAT_ONLY_KERNELS";

/// Cargo with the given space-separated arguments. It builds every kernel, whatever the caller's
/// shell has set for tuning.
pub fn cargo(args: &str) -> Command {
    let mut cargo = command("cargo");
    cargo.args(args.split_whitespace()).env_remove(ONLY_KERNELS);
    cargo
}

/// Cargo, able to compile kernels to PTX.
pub fn cargo_with_ptx(args: &str) -> Result<Command> {
    let mut cargo = cargo(args);
    cargo.envs(tools::rust_src()?.map(|folder| ("RUST_SRC_PATH", folder)));
    Ok(cargo)
}

/// Cargo, able to link programs that have feature `cuda` too.
pub fn cargo_with_driver(args: &str) -> Result<Command> {
    let mut cargo = cargo_with_ptx(args)?;
    if !tools::has_gpu() {
        let search_path = prepend_path("LIBRARY_PATH", &tools::stub_driver()?)?;
        cargo.env("LIBRARY_PATH", search_path);
    }
    Ok(cargo)
}

/// A program with the feature `cuda` needs some driver to start, even for the simulator.
pub fn on_simulator(command: &mut Command) -> Result<&mut Command> {
    if !tools::has_gpu() {
        command.env("LD_LIBRARY_PATH", prepend_path("LD_LIBRARY_PATH", &tools::stub_driver()?)?);
    }
    Ok(command.env("WARPMAT_DEVICE", "sim"))
}

/// A linked program.
pub struct Program {
    /// `test`, `bench` or `example`.
    pub kind: String,
    pub name: String,
    pub path: PathBuf,
}

/// What a build made, or found to be fresh.
pub struct Built(Vec<Value>);

impl Built {
    /// Runs a cargo command that builds.
    pub fn by(cargo: &mut Command) -> Result<Self> {
        let log = cargo.arg("--message-format=json-render-diagnostics").read()?;
        let messages = log.lines().filter_map(|line| line.parse().ok());
        Ok(Self(messages.collect()))
    }

    pub fn programs(&self) -> Vec<Program> {
        let program = |message: &Value| {
            Some(Program {
                kind: message["target"]["kind"][0].as_str()?.into(),
                name: message["target"]["name"].as_str()?.into(),
                path: message["executable"].as_str()?.into(),
            })
        };
        self.0.iter().filter_map(program).collect()
    }

    /// The `OUT_DIR` of the build script of the package with this name.
    pub fn out_dir_of(&self, package: &str) -> Option<PathBuf> {
        let mut folders = self.0.iter().filter_map(|it| it["out_dir"].as_str()).map(PathBuf::from);
        folders.find(|folder| {
            let name_and_hash = folder.parent().and_then(|it| it.file_name()?.to_str());
            name_and_hash.and_then(|it| it.rsplit_once('-')).is_some_and(|it| it.0 == package)
        })
    }
}
