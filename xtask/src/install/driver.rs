//! Builds on a machine that has the NVIDIA driver and no toolkit.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::process::Run;
use crate::{Result, tools};

/// A folder in `home` as WSL2 and containers have it: the linker does not search it, and it has no `libcuda.so`.
pub fn only_for_the_loader(home: &Path) -> Result<PathBuf> {
    let folder = home.join("driver");
    if !folder.exists() {
        fs::create_dir(&folder)?;
        symlink(tools::stub_driver()?.join("libcuda.so"), folder.join("libcuda.so.1"))?;
    }
    Ok(folder)
}

/// Without the README's setting, `build` says what to add. That leaves it stale, so this comes last.
pub fn require_advice(mut build: Command) -> Result {
    let mut others = ["/opt", "/usr/local"].into_iter().flat_map(fs::read_dir).flatten().flatten();
    if others.any(|it| it.file_name().to_string_lossy().starts_with("cuda")) {
        eprintln!(
            "skipped the advice on CUDA_LIBRARY_PATH: a toolkit is installed, and needs none"
        );
        return Ok(());
    }
    let outcome = build.env("CUDA_LIBRARY_PATH", "").capture();
    let error = outcome.err().map(|error| error.to_string()).unwrap_or_default();
    if !["[env]", "CUDA_LIBRARY_PATH = ", "WSL2"].iter().all(|it| error.contains(it)) {
        return Err(format!("a build with no CUDA_LIBRARY_PATH gave: {error}").into());
    }
    Ok(())
}
