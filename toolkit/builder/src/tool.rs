//! Talks to rustc, cargo and the file system.

use std::path::Path;
use std::process::{Command, Output};
use std::{env, fmt, fs};

use crate::error::{At, Error, Result};

/// What the outer build sets for its own target, which must not reach the GPU's.
const OUTER_SETTINGS: [&str; 11] = [
    "RUSTFLAGS",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_BUILD_",
    "CARGO_CFG_",
    "CARGO_FEATURE_",
    "CARGO_PROFILE_",
    "CARGO_TARGET_",
    "CARGO_INCREMENTAL",
    "RUSTC_WORKSPACE_WRAPPER",
    "WARPMAT_BUILD_SHARE",
    "WARPMAT_ONLY_KERNELS",
];

/// Macros and build scripts are linked for the host here too.
fn is_for_outer_build(variable: &str) -> bool {
    !variable.ends_with("_LINKER")
        && OUTER_SETTINGS.iter().any(|prefix| variable.starts_with(prefix))
}

/// The outer build's `rustc` or `cargo`, with unstable options allowed for this one call.
pub fn command(name: &str) -> Command {
    let mut command = Command::new(env::var_os(name.to_uppercase()).unwrap_or_else(|| name.into()));
    for (variable, _) in env::vars_os() {
        if is_for_outer_build(&variable.to_string_lossy()) {
            command.env_remove(variable);
        }
    }
    command.env("RUSTC_BOOTSTRAP", "1");
    command
}

/// Runs `command`, and returns what it printed.
pub fn run(command: &mut Command, task: impl Into<String>) -> Result<String> {
    printed(command.output().at(command.get_program())?, task.into())
}

/// What a command that has ended printed, unless it failed.
pub fn printed(output: Output, task: String) -> Result<String> {
    if !output.status.success() {
        return Err(Error::Tool {
            task,
            output: String::from_utf8_lossy(&output.stderr).into_owned(),
        });
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Leaves a file that is already right untouched, so that nothing is rebuilt for it.
pub fn write_if_changed(path: &Path, text: &(impl AsRef<[u8]> + ?Sized)) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == text.as_ref()) {
        return Ok(());
    }
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text)).at(path)
}

/// Prints an instruction for cargo, if this is a build script.
pub fn tell_cargo(instruction: fmt::Arguments<'_>) {
    if env::var_os("OPT_LEVEL").is_some() {
        println!("cargo::{instruction}");
    }
}

#[cfg(test)]
mod tests {
    use super::is_for_outer_build;

    #[test]
    fn a_users_linker_is_kept_and_their_flags_are_not() {
        assert!(!is_for_outer_build("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER"));
        assert!(is_for_outer_build("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUSTFLAGS"));
    }
}
