//! Generates the crate that is really compiled. It links the kernel crate and adds what a GPU
//! program needs, so that the kernel crate stays an ordinary `no_std` library.

use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::{Table, toml};

use crate::error::{At, Error, Result};
use crate::tool;

pub const NAME: &str = "warpmat_ptx";

const SOURCE: &str = "#![no_std]
extern crate kernels;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
";

fn package_name(manifest: &Path) -> Result<String> {
    let invalid = |why: String| Error::Manifest { path: manifest.to_owned(), why };
    let table: Table = toml::from_str(&fs::read_to_string(manifest).at(manifest)?)
        .map_err(|error| invalid(error.to_string()))?;
    let crate_types = table.get("lib").and_then(|lib| lib.get("crate-type")?.as_array());
    if crate_types.into_iter().flatten().any(|kind| !matches!(kind.as_str(), Some("lib" | "rlib")))
    {
        return Err(invalid("it must be a plain library, so remove its `crate-type`".to_owned()));
    }
    let name = table.get("package").and_then(|package| package.get("name")?.as_str());
    name.map(str::to_owned).ok_or_else(|| invalid("it has no package name".to_owned()))
}

/// The toolkit's crates as the outer build has them. Each names its folder through `links`, in a
/// variable that ends in `WARPMAT_<CRATE>_DIR`.
fn toolkit_patches() -> Table {
    let patch = |(variable, dir): (String, String)| {
        let (_, name) =
            variable.strip_prefix("DEP_")?.strip_suffix("_DIR")?.rsplit_once("WARPMAT_")?;
        Some((format!("warpmat-{}", name.to_lowercase()), toml! { path = dir }.into()))
    };
    env::vars_os()
        .filter_map(|(name, value)| patch((name.into_string().ok()?, value.into_string().ok()?)))
        .collect()
}

/// The outer build's lock file, which makes the nested one pick the same versions.
fn outer_lock_file(build_dir: &Path, crate_dir: &Path) -> Option<PathBuf> {
    build_dir
        .ancestors()
        .chain(crate_dir.ancestors())
        .map(|dir| dir.join("Cargo.lock"))
        .find(|lock| lock.is_file())
}

/// Writes the wrapper of the crate in `crate_dir`, and returns its folder.
pub fn generate(build_dir: &Path, crate_dir: &Path) -> Result<PathBuf> {
    let crate_dir = crate_dir.canonicalize().at(crate_dir)?;
    let kernel_manifest = crate_dir.join("Cargo.toml");
    tool::tell_cargo(format_args!("rerun-if-changed={}", kernel_manifest.display()));
    let (package, path, patches) =
        (package_name(&kernel_manifest)?, crate_dir.to_string_lossy(), toolkit_patches());
    let dir = build_dir.join(&package);
    let kernel_flags = toml! { rustflags = ["--cfg=warpmat_entries"] };
    let overrides = Table::from_iter([(package.clone(), kernel_flags.into())]);
    let manifest = toml! {
        cargo-features = ["profile-rustflags"]

        [package]
        name = NAME
        edition = "2024"

        [lib]
        path = "lib.rs"
        crate-type = ["staticlib"]

        [dependencies]
        kernels = { package = package, path = (path.as_ref()) }

        [patch]
        crates-io = patches

        [profile.release]
        lto = "fat"
        codegen-units = 1
        package = overrides

        [workspace]
    };
    tool::write_if_changed(&dir.join("Cargo.toml"), &manifest.to_string())?;
    tool::write_if_changed(&dir.join("lib.rs"), SOURCE)?;
    if let Some(lock) = outer_lock_file(build_dir, &crate_dir) {
        fs::copy(&lock, dir.join("Cargo.lock")).at(lock)?;
    }
    Ok(dir)
}
