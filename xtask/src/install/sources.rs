//! The two forms in which users get the crates, made from the working tree, committed or not.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cargo::cargo;
use crate::process::{Run, command};
use crate::{Result, in_workspace};

const PUBLISHED: [&str; 8] = [
    "warpmat",
    "warpmat-builder",
    "warpmat-cuda-std",
    "warpmat-inline",
    "warpmat-kernels",
    "warpmat-macros",
    "warpmat-sim",
    "warpmat-std",
];
const IN_EVERY_PACKAGE: [&str; 3] = ["README.md", "LICENSE-APACHE", "LICENSE-MIT"];

/// Where a project gets the crates from.
pub struct Source {
    /// What stands in a dependency in place of `path = "…"`.
    pub key: String,
    /// What the project's manifest ends with.
    pub patch: String,
}

/// Commits the working tree to a new repository in `folder`. The checkout's own is left alone.
pub fn commit(folder: &Path) -> Result<Source> {
    let git = |args: &str| {
        command("git")
            .args(["-c", "user.name=xtask", "-c", "user.email="])
            .args(args.split(' '))
            .env("GIT_DIR", folder)
            .env("GIT_WORK_TREE", in_workspace("."))
            .env("GIT_CONFIG_GLOBAL", "/dev/null") // No hooks and no signing.
            .env_remove("GIT_INDEX_FILE")
            .capture()
    };
    git("init")?;
    git("add --all")?;
    git("commit --message=snapshot")?;
    Ok(Source { key: format!("git = \"file://{}\"", folder.display()), patch: String::new() })
}

/// Packages every published crate, and unpacks the `.crate` files in `folder`.
pub fn package(folder: &Path) -> Result<Source> {
    cargo("fetch").run()?;
    // The projects verify the packages, by building them.
    let mut cargo = cargo("package --quiet --offline --allow-dirty --no-verify --target-dir");
    cargo.arg(folder).args(PUBLISHED.map(|name| format!("--package={name}"))).run()?;

    let mut patch = "\n[patch.crates-io]\n".to_owned();
    for name in PUBLISHED {
        let unpacked = unpack(folder, &format!("{name}-{}", env!("CARGO_PKG_VERSION")))?;
        for file in IN_EVERY_PACKAGE {
            fs::read(unpacked.join(file)).map_err(|_| format!("package {name} has no {file}"))?;
        }
        patch += &format!("{name} = {{ path = {unpacked:?} }}\n");
    }
    Ok(Source { key: format!("version = \"{}\"", env!("CARGO_PKG_VERSION")), patch })
}

fn unpack(folder: &Path, package: &str) -> Result<PathBuf> {
    command("tar").current_dir(folder).arg("-xf").arg(format!("package/{package}.crate")).run()?;
    Ok(folder.join(package))
}
