//! A project as a strict build has it: vendored, frozen, and built in a folder outside it. Its kernel crate has the
//! manifest that rust-cuda asks for.

use std::fs;
use std::path::Path;

use super::projects::{EXAMPLE, write};
use super::sources::Source;
use super::{as_user, offline};
use crate::cargo::{cargo, cargo_with_ptx};
use crate::process::{Run, command};
use crate::{Result, in_workspace};

const BUILD_SCRIPT: &str = r#"fn main() {
    let file = std::env::var("OUT_DIR").unwrap() + "/kernels.ptx";
    let builder = cuda_builder::CudaBuilder::new("kernels").architectures(&[cuda_builder::Arch::Sm90]);
    builder.copy_to(file).build().unwrap();
}
"#;

const PROGRAM: &str = r#"fn main() {
    print!("{}", include_str!(concat!(env!("OUT_DIR"), "/kernels.ptx")));
}
"#;

/// Only the crates from git are taken from the vendored copies, so that the others need not be compiled again.
pub fn create(folder: &Path, Source { key, .. }: &Source) -> Result {
    let package = |name| format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n");
    let builder = format!(
        "[build-dependencies]\ncuda_builder = {{ package = \"warpmat-builder\", {key} }}\n"
    );
    let library = format!(
        "[lib]\ncrate-type = [\"cdylib\", \"rlib\"]\n[dependencies]\ncuda_std = {{ package = \"warpmat-std\", {key} }}\n"
    );
    write(
        &folder.join("Cargo.toml"),
        &(package("vendored") + &builder + "[workspace]\nmembers = [\"kernels\"]\n"),
    )?;
    write(&folder.join("kernels/Cargo.toml"), &(package("kernels") + &library))?;
    write(
        &folder.join("kernels/src/lib.rs"),
        &fs::read_to_string(in_workspace(EXAMPLE).join("rust-cuda-style/src/lib.rs"))?,
    )?;
    write(&folder.join("build.rs"), BUILD_SCRIPT)?;
    write(&folder.join("src/main.rs"), PROGRAM)?;
    fs::copy(in_workspace("Cargo.lock"), folder.join("Cargo.lock"))?;

    let settings = String::from_utf8(as_user(cargo("vendor"), folder).capture()?.stdout)?;
    let of_git =
        settings.split_inclusive("\n\n").filter(|table| !table.contains("[source.crates-io]"));
    write(&folder.join(".cargo/config.toml"), &of_git.collect::<String>())
}

/// The repository must be gone. `target_dir` is where the user's settings put the build.
pub fn check(folder: &Path, target_dir: &Path) -> Result {
    let mut build = offline(cargo_with_ptx("build --locked")?, folder);
    build.run()?;
    let ptx = command(target_dir.join("debug/vendored")).read()?;
    if ptx.contains(".entry add(") {
        Ok(())
    } else {
        Err(format!("the vendored project made:\n{ptx}").into())
    }
}
