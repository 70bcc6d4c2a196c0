//! Generates the crate that is really compiled. It links the kernel crate and adds what a GPU
//! program needs, so that the kernel crate stays an ordinary `no_std` library.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use toml::{Table, Value, toml};

use crate::error::{At, Error, Result};
use crate::{lock, outer, tool};

pub const NAME: &str = "warpmat_ptx";

pub const PANIC_HANDLER: &str = "#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
";

pub fn package_name(manifest: &Path) -> Result<String> {
    let invalid = |problem: String| Error::Manifest { path: manifest.to_owned(), problem };
    let table = outer::read_table(manifest)?;
    let name = table.get("package").and_then(|package| package.get("name")?.as_str());
    name.map(str::to_owned).ok_or_else(|| invalid("it has no package name".to_owned()))
}

/// A crate with one dependency, which it knows as `kernels`.
pub struct Wrapper {
    /// As a manifest has it, with its `package`.
    pub dependency: Table,
    pub patches: Table,
    /// The one whose versions it takes.
    pub workspace: Option<PathBuf>,
}

impl Wrapper {
    /// That of the crate in `crate_dir`.
    pub fn of_folder(crate_dir: &Path, out_dir: &Path) -> Result<Self> {
        let crate_dir = crate_dir.canonicalize().at(crate_dir)?;
        let manifest = crate_dir.join("Cargo.toml");
        tool::tell_cargo(format_args!("rerun-if-changed={}", manifest.display()));
        let package = package_name(&manifest)?;
        let workspace = outer::workspace(&package, out_dir, &crate_dir);
        let locked = workspace
            .as_deref()
            .filter(|_| outer::is_vendored(&crate_dir))
            .map(lock::packages)
            .transpose()?;
        let mut dependency = match locked.iter().flatten().find(|it| it.name == package) {
            Some(vendored) => vendored.dependency(),
            None => toml! { path = (crate_dir.to_string_lossy().into_owned()) },
        };
        dependency.insert("package".to_owned(), package.into());
        Ok(Self { dependency, patches: outer::patches(workspace.as_deref()), workspace })
    }

    /// Writes it under `build_dir` as a program of the dependency's kernels, and returns its folder.
    /// The `flags` are for the dependency alone.
    pub fn write_program(&self, build_dir: &Path, mut flags: Vec<String>) -> Result<PathBuf> {
        flags.push("--cfg=warpmat_entries".to_owned());
        let with_entries = toml! { rustflags = flags };
        let overrides = Table::from_iter([(self.package().to_owned(), with_entries.into())]);
        let source = format!("extern crate kernels;\n\n{PANIC_HANDLER}");
        self.write(build_dir, NAME, "staticlib", overrides, &source)
    }

    /// Writes it as a library of this source, and returns its folder and its name.
    pub fn write_library(&self, build_dir: &Path, source: &str) -> Result<(PathBuf, String)> {
        let name = format!(
            "{NAME}_{}",
            digest((self.dependency.to_string(), self.patches.to_string(), source))
        );
        Ok((self.write(build_dir, &name, "rlib", Table::new(), source)?, name))
    }

    fn package(&self) -> &str {
        self.dependency.get("package").and_then(Value::as_str).unwrap_or(NAME)
    }

    fn write(
        &self,
        build_dir: &Path,
        name: &str,
        crate_type: &str,
        overrides: Table,
        source: &str,
    ) -> Result<PathBuf> {
        let mut manifest = toml! {
            cargo-features = ["profile-rustflags"]

            [package]
            name = name
            edition = "2024"

            [lib]
            path = "lib.rs"
            crate-type = [crate_type]

            [dependencies]
            kernels = (self.dependency.clone())

            [profile.release]
            package = overrides

            [workspace]
        };
        manifest.insert("patch".to_owned(), self.patches.clone().into());
        let manifest = manifest.to_string();

        // Two copies of a crate must not take each other's PTX for their own.
        let dir = build_dir.join(format!("{}-{}", self.package(), digest(&manifest)));
        tool::write_if_changed(&dir.join("Cargo.toml"), &manifest)?;
        tool::write_if_changed(&dir.join("lib.rs"), &format!("#![no_std]\n{source}"))?;
        if let Some(lock) = self.workspace.as_ref().map(|dir| dir.join("Cargo.lock")) {
            // Not `fs::copy`: the lock of a package that is kept read-only must become writable.
            tool::write_if_changed(&dir.join("Cargo.lock"), &fs::read_to_string(&lock).at(lock)?)?;
        }
        Ok(dir)
    }
}

fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
