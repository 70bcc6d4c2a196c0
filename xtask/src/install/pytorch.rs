//! Lints `examples/pytorch` against a `warpmat` that is built already. As a dependency it would be compiled again,
//! since `pyo3` turns on features of the crates under it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::offline;
use super::projects::write;
use crate::cargo::cargo;
use crate::process::{Run, command};
use crate::{Result, in_workspace};

const EXAMPLE: &str = "examples/pytorch";

/// A copy whose manifest does not depend on `warpmat`.
pub fn create(folder: &Path) -> Result {
    let manifest = fs::read_to_string(in_workspace(EXAMPLE).join("Cargo.toml"))?;
    let names_warpmat = |line: &&str| line.starts_with("warpmat =") || line.contains("\"warpmat/");
    let kept = manifest.split_inclusive('\n').filter(|line| !names_warpmat(line));
    write(&folder.join("Cargo.toml"), &kept.collect::<String>())?;
    fs::copy(in_workspace("Cargo.lock"), folder.join("Cargo.lock"))?;
    command("cp").arg("-r").arg(in_workspace(EXAMPLE).join("src")).arg(folder).run()
}

/// `build` is one that has made `warpmat`.
pub fn lint(folder: &Path, build: Command) -> Result {
    let library = warpmat_of(build)?;
    offline(cargo("rustc --profile check"), folder)
        .args(["--", &format!("--extern=warpmat={}", library.display())])
        .arg(format!("-Ldependency={}", library.with_file_name("").display()))
        .env("PYO3_NO_PYTHON", "1")
        .run()
}

fn warpmat_of(mut build: Command) -> Result<PathBuf> {
    let log = build.arg("--message-format=json").read()?;
    let mut messages = log.lines().filter_map(|line| line.parse::<Value>().ok());
    let library =
        messages.find(|it| it["target"]["name"] == "warpmat" && it["filenames"].is_array());
    let file = library.as_ref().and_then(|it| it["filenames"][0].as_str());
    Ok(file.ok_or("the build made no warpmat")?.into())
}
