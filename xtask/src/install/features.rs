//! The features of the packaged crates.
//!
//! `fft` and `sparse` are built and run. What `arrow` and `mpi` depend on would take minutes to build again. The
//! workspace's own build compiles their code, so here it is enough that the compiler finds the same files in a package.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::projects::write;
use crate::Result;
use crate::cargo::{cargo, on_simulator};
use crate::process::{Run, command};

/// What a project on the packages turns on, as cargo's `--features` has it.
pub const BUILT: &str = "cuda,warpmat/fft,warpmat/sparse";

const PROGRAM: &str = "fn main() -> warpmat::Result<()> {
    let dev = warpmat::Device::from_env()?;
    let (places, x) = (dev.vector(&[0, 1])?, dev.vector(&[3.0f32, 1.0])?);
    assert_eq!(x.rfft()?.abs()?.to_vec()?, [4.0, 2.0]);
    assert_eq!(warpmat::Csr::from_coo([2, 2], &places, &places, &x)?.nnz(), 2);
    Ok(())
}
";

/// `build` has the features [`BUILT`] for the project in `folder`, and leaves its programs in `built`.
pub fn run(folder: &Path, built: &Path, mut build: Command) -> Result {
    write(&folder.join("examples/features.rs"), PROGRAM)?;
    build.arg("--example=features").run()?;
    on_simulator(&mut command(built.join("examples/features")))?.run()
}

/// With all its features, the library of each package in `unpacked` reads the files that it does in the checkout.
pub fn require_all_files(unpacked: &Path) -> Result {
    let metadata: Value =
        cargo("metadata --no-deps --offline --format-version=1").read()?.parse()?;
    let packages = metadata["packages"].as_array().into_iter().flatten();
    for package in packages.filter(|it| it["publish"].is_null()) {
        let text = |key: &str| package[key].as_str().unwrap_or_default();
        let own = Path::new(text("manifest_path")).with_file_name("");
        let packaged =
            unpacked.join(format!("{}-{}", text("name"), text("version"))).canonicalize()?;
        let library = package["targets"][0]["src_path"].as_str().unwrap_or_default();
        let library = Path::new(library).strip_prefix(&own)?;
        let features = package["features"].as_object().into_iter().flat_map(|it| it.keys());
        let files = files_read(&own, library, features)?;
        let is_packaged = |file: &str| {
            packaged.join(file).canonicalize().is_ok_and(|it| it.starts_with(&packaged))
        };
        if let Some(file) = files.iter().find(|file| !is_packaged(file)) {
            return Err(format!("package {} lacks {file}", text("name")).into());
        }
    }
    Ok(())
}

/// Their paths start at `folder`, as that of `library` does.
fn files_read<'a>(
    folder: &Path,
    library: &Path,
    features: impl Iterator<Item = &'a String>,
) -> Result<BTreeSet<String>> {
    let list = tempfile::NamedTempFile::new()?;
    let mut rustc = command("rustc");
    rustc.current_dir(folder).arg(library).args(["--edition=2024", "--crate-type=lib"]);
    rustc.args(features.map(|name| format!("--cfg=feature=\"{name}\"")));
    // It fails for want of the dependencies, but only after it has written the list.
    let outcome = rustc.arg(format!("--emit=dep-info={}", list.path().display())).capture();
    let rules = fs::read_to_string(list)?;
    let files: BTreeSet<_> =
        rules.lines().filter_map(|it| it.strip_suffix(':')).map(str::to_owned).collect();
    if files.is_empty() {
        return Err(format!("rustc listed no files in {}: {outcome:?}", folder.display()).into());
    }
    Ok(files)
}
